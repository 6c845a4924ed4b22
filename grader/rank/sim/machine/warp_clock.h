/* What clock64() and %globaltimer tell, and what __nanosleep does. Each warp counts its own cycles, from its
 * instructions and its waits, so the order in which the simulator runs warps does not show. */
#ifndef CLINIC_RANK_SIM_MACHINE_WARP_CLOCK_H
#define CLINIC_RANK_SIM_MACHINE_WARP_CLOCK_H

#include "rank/sim/machine/machine.h"

enum { CYCLES_OF_INSTRUCTION = 6 }; /* typical, for a warp that runs alone */

/* `uncounted` are the instructions that the warp has run and not yet added up. */
uint64_t warp_clock_read(Warp *warp, uint64_t uncounted, bool in_nanoseconds);
void warp_clock_sleep(Warp *warp, uint32_t nanoseconds);
/* At a barrier, every warp waits for the slowest. */
void warp_clocks_meet(Block *block);

#endif
