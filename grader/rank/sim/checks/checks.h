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

/* One end of a copy: `bytes` is where it is on this machine. */
typedef struct {
    RegionSpan span;
    const uint8_t *bytes; /* NULL for the source of a fill */
} CopyEnd;

/* Call the first before the bytes move, and the second after. */
void checks_copy(const Work *work, CopyEnd to, CopyEnd from, uint32_t size);
void checks_copied(const Work *work, CopyEnd to, CopyEnd from, uint32_t size);

/* For new pinned or managed memory. */
void watch_fresh_host_region(const Region *region);

/* Adds notes on where a region was allocated and freed. */
void relate_region(Finding *finding, const Region *region);

/* For MPI and the libraries, which work on a region's bytes themselves. Call the first before they do, and
 * the second after they have written. Bytes that were never written hold the pattern of rank/host/unset.h in
 * between. */
void checks_use(const Work *work, RegionSpan span, uint32_t size, bool writes);
void checks_filled(const Work *work, RegionSpan span, uint32_t size);
/* The offset in its region of the span's first byte that holds no value, or -1. */
int64_t first_unwritten_byte(RegionSpan span, uint32_t size);

#endif
