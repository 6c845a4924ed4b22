/* Bytes that no thread wrote, on their way to the host (see rank/host/unwritten.h). */
#ifndef CLINIC_RANK_SIM_CHECKS_UNWRITTEN_OUTPUT_H
#define CLINIC_RANK_SIM_CHECKS_UNWRITTEN_OUTPUT_H

#include "rank/queue/scheduler.h"
#include "rank/sim/checks/checks.h"

/* For a run of such bytes that a copy takes from a region to `host`. Returns whether it is watched. */
bool watch_unwritten_download(const Work *copy, RegionSpan from, const void *host, uint32_t size);

#endif
