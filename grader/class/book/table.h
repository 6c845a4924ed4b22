/* One of our own sheets, such as grades.csv, as cells by student and heading. Its text is UTF-8,
 * whatever a spreadsheet saved it in. */
#ifndef CLINIC_CLASS_BOOK_TABLE_H
#define CLINIC_CLASS_BOOK_TABLE_H

#include "class/basics/sheet.h"

#include <jansson.h>

typedef struct {
    Words headings;   /* all but "student" */
    json_t *rows;     /* {student: {heading: text}} */
    json_t *lines;    /* {student: line in the file} */
    bool has_strays;  /* text that is in no student's row */
    bool was_recoded; /* it was not all UTF-8 */
} Table;

/* Ids as they should be: one that a spreadsheet has changed is mended, and an earlier one is brought up to
 * date. */
typedef struct {
    json_t *known;   /* {id: anything} */
    json_t *aliases; /* {earlier id: id} */
    json_t
        *teams; /* {id: name} of the teams that sent work. Until a roster came, each had a row of its own */
} Ids;

Sheet own_sheet_open(const char *path, bool *was_recoded);
const char *student_in(const Sheet *sheet, size_t row, const Ids *ids);
/* The one key of `object` that a person or a spreadsheet may have turned into `typed`, or else that itself.
 */
const char *as_written(json_t *object, const char *typed);

Table table_read(const char *path, const Ids *ids); /* empty if there is no such file */
const char *table_cell(const Table *table, const char *student,
                       const char *heading); /* NULL if it has none */
void table_set(Table *table, const char *student, const char *heading, const char *text);

#endif
