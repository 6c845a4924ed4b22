/* The gradebook as spreadsheets: grades.csv, and upload.csv from the roster. */
#ifndef CLINIC_CLASS_BOOK_TABLES_H
#define CLINIC_CLASS_BOOK_TABLES_H

#include "class/book/book.h"

void write_grades(const Book *book, const char *out);
/* `columns` is from upload_columns. Exams that share a column give it their mean. */
void write_upload(const Book *book, const int *columns, const char *out);

#endif
