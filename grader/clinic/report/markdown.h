/* The handouts, as cmark-gfm reads them. */
#ifndef CLINIC_REPORT_MARKDOWN_H
#define CLINIC_REPORT_MARKDOWN_H

#include <cmark-gfm.h>

cmark_node *markdown_parse(const char *text); /* with tables */

/* The section of a page whose heading is "## NAME" or "## NAME: ...", as it is written there. NULL if there
 * is none.
 */
const char *page_section(const char *page, const char *name);

/* A student's Markdown as HTML in which all that they wrote is text: it has no tags, links or images of
 * theirs. */
char *markdown_as_safe_html(const char *text);

#endif
