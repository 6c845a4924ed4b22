/* Order made by hand, with fences, atomics and flags. A strong write after a fence *releases* the thread's
 * past on the address it writes, called a channel; a strong read of that address *acquires* it. Nobody holds
 * a vector clock: a channel records whom it covers until when, and a warp only which channels it has read,
 * and when. Wherever this is approximate, it errs towards calling accesses ordered. */
#ifndef CLINIC_RANK_SIM_CHECKS_HANDOFFS_H
#define CLINIC_RANK_SIM_CHECKS_HANDOFFS_H

#include "rank/sim/checks/order.h"

void handoffs_launch_begin(Launch *launch);
void handoffs_launch_end(Launch *launch);
void handoffs_fence(const Path *path, Mask lanes);
void handoffs_access(const Access *access); /* a strong or atomic one */
void handoffs_meeting(const Warp *warp);
void handoffs_barrier(const Block *block);

bool handoffs_precede(Stamp earlier, uint64_t earlier_block, const Access *access, unsigned lane,
                      AccessKind kind);

#endif
