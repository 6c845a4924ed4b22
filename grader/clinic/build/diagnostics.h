/* Reads what a compiler or the linker said. The program's faults become build-error findings; the faults of
 * the machine and the limits of the kit end the process by fail(), so that they never cost a mark. */
#ifndef CLINIC_BUILD_DIAGNOSTICS_H
#define CLINIC_BUILD_DIAGNOSTICS_H

#include "clinic/build/build.h"

/* A source in UTF-16 may be right, and no compiler can tell. */
void refuse_wide_text(const char *path);
void diagnose_compiler(const char *log, const char *source, Findings *errors);
void diagnose_linker(const char *log, const Build *build, Findings *errors);

#endif
