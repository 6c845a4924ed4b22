/* Writes grades.csv: this run's marks, those of labs that earlier runs graded, and all that was typed there.
 */
#ifndef CLINIC_CLASS_BOOK_GRADES_H
#define CLINIC_CLASS_BOOK_GRADES_H

#include "class/book/amendments.h"

void write_grades(const Book *book, const Amendments *amendments, const char *out);

#endif
