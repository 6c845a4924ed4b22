/* Cuts one section out of a Markdown page, so that a text which is printed too stands only once. */
#ifndef CLINIC_REPORT_SECTIONS_H
#define CLINIC_REPORT_SECTIONS_H

/* The section headed "## NAME" or "## NAME: title", with no line end after it. NULL if there is none. */
const char *page_section(const char *page, const char *name);

#endif
