/* Order that threads make by hand, with fences, atomics and flags. An access is *strong* if it is atomic,
 * relaxed or volatile. A thread that passes a fence and then makes a strong write *releases* its earlier
 * accesses on that address, which is called a channel. A strong read of the address *acquires* them.
 *
 * Nobody holds a vector clock. A channel records, for each thread that released on it, the time of its fence.
 * A warp records which channels it has read, and when. Wherever this is approximate, it errs towards calling
 * accesses ordered. */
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
