/* The roster with the grades filled in, scaled to each assignment's points. Every other byte stays as it was.
 */
#ifndef CLINIC_CLASS_BOOK_UPLOAD_H
#define CLINIC_CLASS_BOOK_UPLOAD_H

#include "class/book/roster.h"

/* The roster's column for each of `exams`. `choices` are the values of --column: "EXAM=HEADING", or a heading
 * for all. New columns are added where that is safe, and any doubt ends the process. */
int *upload_columns(Roster *roster, const Words *exams, const Words *choices);

/* `percent` is out of 100. */
void upload_set(Roster *roster, const Enrolled *person, int column, double percent);

#endif
