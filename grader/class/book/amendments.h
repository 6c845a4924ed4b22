/* What the instructor has typed into grades.csv. It is moved out before that file is written again: marks to
 * marks.csv, and notes and further columns to notes.csv.
 *
 * The store has every version of grades.csv that was written. Amendments are the differences from the version
 * that the file is most like, so an old copy of it brings no old marks back. */
#ifndef CLINIC_CLASS_BOOK_AMENDMENTS_H
#define CLINIC_CLASS_BOOK_AMENDMENTS_H

#include "class/book/book.h"
#include "class/book/table.h"

typedef struct {
    json_t *marks; /* as in by_hand.h */
    Table typed;   /* notes.csv */
    Table last;    /* the latest version of grades.csv */
    Words remarks; /* for the terminal */
} Amendments;

Amendments amendments_take(const Book *book, const char *out);
/* What was typed for a team's row becomes each member's own. Call it just before grades.csv is written. */
void amendments_share_among_teams(Amendments *amendments, const Book *book, const char *out);
/* Writes grades.csv, and keeps it as a version. Call amendments_take first. */
void save_grades_file(const char *out, const char *text);

/* In a version of grades.csv, the columns of marks are those before "name". */
Words exams_in(const Table *version);

#endif
