/* The roster with the grades filled in, scaled to each assignment's points. Every other byte stays as it was.
 */
#ifndef CLINIC_CLASS_BOOK_UPLOAD_H
#define CLINIC_CLASS_BOOK_UPLOAD_H

#include "class/book/roster.h"

/* Where an exam's grades go. */
typedef struct {
    int column;
    const char *points; /* the most, as the roster writes it; NULL where each row has its own */
} Target;

typedef struct {
    Words exams;
    Words all_labs;        /* graded or not, since a heading may name any */
    Words columns, points; /* of --column and --points: each "EXAM=VALUE", or a value for all */
} ColumnWishes;

/* One for each of the exams. New columns are added where that is safe, and any doubt ends the process. */
Target *upload_targets(Roster *roster, const ColumnWishes *wishes);

/* `percent` is out of 100. The result is in the column's points, and written as the roster writes numbers. */
const char *upload_grade(const Roster *roster, const Enrolled *person, Target target, double percent);
void upload_set(Roster *roster, const Enrolled *person, Target target, double percent);

typedef enum { CELL_FREE, CELL_EXCUSED, CELL_MARKED } CellState;

CellState upload_cell_state(const char *text);

#endif
