/* The instructor's list of the class: an export from Canvas or Moodle, or any sheet with a column of ids. It
 * says who is enrolled and who has an extension, and it goes back with the grades in it. */
#ifndef CLINIC_CLASS_BOOK_ROSTER_H
#define CLINIC_CLASS_BOOK_ROSTER_H

#include "class/basics/sheet.h"
#include "class/intake/student.h"

typedef struct {
    size_t row;
    const char *id, *name;
    time_t due;             /* the student's own deadline, or 0 */
    double more_days;       /* or an extension of the common one */
    time_t submitted;       /* 0 if the roster does not say */
    const Student *student; /* NULL for one who sent nothing */
} Enrolled;

typedef struct {
    Sheet sheet;
    LIST(Enrolled) people;
    size_t points_row; /* Canvas's "Points Possible", or 0 */
} Roster;

Roster roster_open(const char *path);
/* Gives each student to their row. One who fits two rows, or shares one, gets none. */
void roster_match(Roster *roster, const Download *download);
/* Whether a column says something about the student, and so cannot take a grade. */
bool roster_describes(const Roster *roster, int column);

#endif
