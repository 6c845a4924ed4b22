/* Programs time a kernel by launching it hundreds of times. A launch is decided by its configuration, its
 * arguments and the memory that it touches. So when those come round again, the launch is not simulated: what
 * it left in memory last time is put back. A footprint is what that takes, and is recorded only once a launch
 * has been seen twice. */
#ifndef CLINIC_RANK_SIM_CHECKS_FOOTPRINT_H
#define CLINIC_RANK_SIM_CHECKS_FOOTPRINT_H

#include "rank/sim/machine/hooks.h"

/* Does all that the launch would, and returns true; or returns false, and may have it recorded as it runs.
 * The launch must come after all other work, since nothing checks it for races. */
bool footprint_replay(Launch *launch);
void footprint_note(const Access *access); /* while launch->notes.footprint is set */
void footprint_end(Launch *launch);        /* after any launch that ran */

#endif
