/* The simulator's checkers, as the CUDA runtime sees them. */
#ifndef CLINIC_RANK_SIM_CHECKS_CHECKS_H
#define CLINIC_RANK_SIM_CHECKS_CHECKS_H

#include "rank/queue/scheduler.h"
#include "rank/sim/machine/machine.h"

void checks_install(void);

/* Runs a kernel under the checkers, as sim_run does. If the kernel faults, this ends the rank, unless the run
 * is one of the judge's trials (see clinic/judge/trials.h). */
bool checks_run(Launch *launch);

/* Part of a region, or of plain host memory if `region` is NULL. */
typedef struct {
    Region *region;
    uint32_t offset;
} RegionSpan;

/* Call before the bytes move. A fill is a copy from plain host memory. */
void checks_copy(const Work *work, RegionSpan to, RegionSpan from, uint32_t size);

/* Adds notes on where a region was allocated and freed. */
void relate_region(Finding *finding, const Region *region);

#endif
