/* Causes of compiler errors that the compiler's message does not give away: a character pasted from a page,
 * and a name that older books use and CUDA 13 no longer has. */
#ifndef CLINIC_BUILD_MISSPELLINGS_H
#define CLINIC_BUILD_MISSPELLINGS_H

#include "base/finding.h"

/* Rewords the error if one of them is its cause. */
void explain_misspelling(Finding *error);

#endif
