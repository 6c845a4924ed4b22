/* Why the linker did not find a function that the program seems to define. */
#ifndef CLINIC_BUILD_LINKAGE_H
#define CLINIC_BUILD_LINKAGE_H

#include "clinic/build/symbols.h"

/* Rewords the undefined references among `errors`. `warnings` may be NULL. */
void explain_linkage(const Objects *objects, const Findings *warnings, Findings *errors);

#endif
