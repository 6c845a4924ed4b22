/* The compilers' warnings. Only those that point at a likely bug are asked for and shown, and none about
 * style. */
#ifndef CLINIC_BUILD_WARNINGS_H
#define CLINIC_BUILD_WARNINGS_H

#include "clinic/build/build.h"

void add_warning_flags(Words *host_flags, bool is_cuda);
/* Adds those of a compiler's log that are at the student's lines. */
void read_warnings(const char *log, const Build *build, Findings *warnings);

#endif
