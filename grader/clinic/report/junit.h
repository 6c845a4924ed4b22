/* A verdict as JUnit XML, for a CI system: a test for each case, and in a tune stage for each budget. */
#ifndef CLINIC_REPORT_JUNIT_H
#define CLINIC_REPORT_JUNIT_H

#include "clinic/judge/tuning.h"

/* `tuning` is NULL unless speed was graded. */
void report_write_junit(const char *path, const Verdict *verdict, const Tuning *tuning);

#endif
