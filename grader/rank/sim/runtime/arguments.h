/* The device memory that a library is given, which it uses without a kernel. */
#ifndef CLINIC_RANK_SIM_RUNTIME_ARGUMENTS_H
#define CLINIC_RANK_SIM_RUNTIME_ARGUMENTS_H

#include "rank/sim/runtime/runtime.h"

/* Finds `size` bytes that the GPU can reach. `argument` is what a message calls them. Returns false after a
 * finding. */
bool locate_argument(const char *argument, const void *pointer, size_t size, RegionSpan *span);
/* Checks queued work's use of them, and returns where they are. Ends the rank if they have been freed
 * meanwhile. */
uint8_t *use_span(const Work *work, RegionSpan span, size_t size, bool writes);
void refuse_freed(const Work *work, const Region *region);

#endif
