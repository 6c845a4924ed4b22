/* A lab's verdict as one page that needs no other file, from the template report/page.html. */
#ifndef CLINIC_REPORT_HTML_H
#define CLINIC_REPORT_HTML_H

#include "clinic/judge/tuning.h"

/* A final report puts its own in the place of this. */
#define FIRST_FINDING_HEADING "<h2>Fix this first</h2>"

void report_write_html(const char *path, const Verdict *verdict);
/* The same, with the budgets, and a warp's accesses to global and to shared memory. */
void report_write_tuning_html(const char *path, const Tuning *tuning);

#endif
