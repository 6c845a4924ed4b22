/* The simulator's checkers, as the CUDA runtime sees them. */
#ifndef CLINIC_RANK_SIM_CHECKS_CHECKS_H
#define CLINIC_RANK_SIM_CHECKS_CHECKS_H

#include "rank/queue/streams.h"
#include "rank/sim/machine/machine.h"

void checks_install(void);

/* A launch, copy or fill in a stream. */
typedef struct Work {
    const char *name; /* "cudaMemcpyAsync", or the kernel's */
    Site site;
    Ticket ticket;
    const Clock *after;
} Work;

/* Runs a kernel under the checkers. Does not return if it faults, but in a trial (see clinic/judge/trials.h).
 */
void checks_run(Launch *launch);

/* Part of a region, or of plain host memory if `region` is NULL. */
typedef struct {
    Region *region;
    uint32_t offset;
} Span;

/* Call before the bytes move. A fill is a copy from plain host memory. */
void checks_copy(const Work *work, Span to, Span from, uint32_t size);

/* Adds notes on where a region was allocated and freed. */
void relate_region(Finding *finding, const Region *region);

#endif
