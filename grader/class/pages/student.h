/* A student's report: one page that needs no other file, and holds nothing of anybody else's. */
#ifndef CLINIC_CLASS_PAGES_STUDENT_H
#define CLINIC_CLASS_PAGES_STUDENT_H

#include "class/book/book.h"
#include "class/book/lineage.h"

/* `lineages` has those of each exam. */
void write_report(const Book *book, const Person *person, const Lineages *lineages, const char *out);
char *report_path(const Person *person, const char *out);

#endif
