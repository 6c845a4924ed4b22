/* A barrier that lies in eight bytes of shared memory, as cuda::barrier and cuda::pipeline use. A phase ends
 * when all the expected arrivals have come, and all the expected bytes of copies. Arriving is an atomic
 * operation that releases, and waiting is a load that acquires, so the race checker sees them as it does any
 * flag. */
#ifndef CLINIC_RANK_SIM_MACHINE_MBARRIER_H
#define CLINIC_RANK_SIM_MACHINE_MBARRIER_H

#include "rank/sim/machine/alu.h"

/* The sources are the barrier, the arrivals, the bytes newly expected, and the arrivals that later phases no
 * longer expect. */
uint64_t mbarrier_updated(Lane *lane);

#endif
