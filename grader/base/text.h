/* Comparing text, joining it, and cutting it into lines. */
#ifndef CLINIC_BASE_TEXT_H
#define CLINIC_BASE_TEXT_H

#include "base/words.h"

#include <stdbool.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

bool starts_with(const char *text, const char *start);
bool ends_with(const char *text, const char *end);
bool same_text(const char *a, const char *b);      /* false if either is NULL */
bool has_word(const char *text, const char *word); /* between spaces or equals signs */

/* `text` may be NULL or empty, and then no separator is added. */
const char *joined(const char *text, const char *separator, const char *more);

const char *after_byte_order_mark(const char *text);

/* Cuts the next line, less its line end, off the front of `*text`. NULL when none is left. */
char *next_line(char **text);
Words text_lines(const char *text); /* less any byte-order mark */
char *join_lines(const Words *lines, const char *line_end);

#endif
