/* What one warp's access costs the hardware, by the rules that Nsight Compute's counters follow. */
#ifndef CLINIC_RANK_SIM_CHECKS_TRAFFIC_H
#define CLINIC_RANK_SIM_CHECKS_TRAFFIC_H

#include "base/counts.h"
#include "rank/sim/machine/hooks.h"

/* Sectors of global memory, or wavefronts of shared memory. Each wavefront beyond `least` is a conflict. */
typedef struct {
    unsigned cost, least, group;
} Traffic;

static inline bool spans_each_bank_once(const Access *access) {
    return access->contiguous || access->highest / BANK_BYTES - access->lowest / BANK_BYTES < BANK_COUNT;
}

/* The commonest access of all, which takes one wavefront. */
static inline bool is_plain_shared(const Access *access) {
    return access->region->space == PTX_SHARED && access->size <= BANK_BYTES &&
           access->instruction->op != OP_CALL && access->op != OP_ATOMIC && spans_each_bank_once(access);
}

/* Adds an access to the counters. The cost is 0 for one that is neither a global nor a plain shared one, and
 * for global memory `least` is left for least_sectors to work out. */
Traffic count_access(Counts *counts, const Access *access);
unsigned least_sectors(const Access *access, unsigned touched);

#endif
