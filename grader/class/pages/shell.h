/* What the class page and a student's report share. */
#ifndef CLINIC_CLASS_PAGES_SHELL_H
#define CLINIC_CLASS_PAGES_SHELL_H

#include "class/book/book.h"
#include "clinic/report/markup.h"

/* The style of a check's own page, and then class.css. */
void write_style(FILE *page, const void *subject);
/* Fills a template of this folder into a gap of another. */
void write_section(FILE *page, const char *template, const Gap *gaps, size_t gap_count, const void *subject);
/* The text between two marks, or "". */
const char *text_between(const char *text, const char *start, const char *end);
/* Safe as a file's name and in a link, and different for each id. */
const char *report_name(const Person *person);

#endif
