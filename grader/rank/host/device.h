/* What the host-side checkers need to know about GPU memory. Each back end implements it. */
#ifndef CLINIC_RANK_HOST_DEVICE_H
#define CLINIC_RANK_HOST_DEVICE_H

#include "base/finding.h"

/* Whether `address` is in device memory that the host cannot reach (managed and pinned memory are not).
 * If so, `finding` gains a note on where it was allocated, where that is known. */
bool device_owns(const void *address, Finding *finding);

#endif
