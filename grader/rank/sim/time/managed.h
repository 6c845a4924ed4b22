/* Where managed memory is. It starts on the host, and a page moves at a kernel's first touch or at a
 * prefetch. The host's own touches are not seen, so only a prefetch moves one back. */
#ifndef CLINIC_RANK_SIM_TIME_MANAGED_H
#define CLINIC_RANK_SIM_TIME_MANAGED_H

#include "rank/sim/machine/memory.h"

/* Returns the bytes that were not there yet. */
size_t managed_move(Region *region, size_t offset, size_t size, bool to_device);
void managed_forget(Region *region);

#endif
