/* Writing HTML safely: text is escaped, and a page is a template file with named gaps. */
#ifndef CLINIC_REPORT_MARKUP_H
#define CLINIC_REPORT_MARKUP_H

#include <stdio.h>

/* Safe between tags and in a quoted attribute. */
char *escaped(const char *text);

/* Writes what `print` prints, escaped. */
void write_escaped(FILE *page, void (*print)(FILE *stream, const void *subject), const void *subject);

/* Fills the gap {{name}}. */
typedef struct {
    const char *name;
    void (*write)(FILE *page, const void *subject);
} Gap;

/* What is written into a gap is never searched for more gaps. */
void fill_template(FILE *page, const char *template_path, const Gap *gaps, size_t gap_count,
                   const void *subject);
/* The same, into a file. */
void write_page(const char *path, const char *template_path, const Gap *gaps, size_t gap_count,
                const void *subject);

#endif
