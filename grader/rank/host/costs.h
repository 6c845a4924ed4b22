/* A rank's account of what it spends: in all, and line by line if a profile was asked for. It is written as
 * an event at the end of each case, and at exit. */
#ifndef CLINIC_RANK_HOST_COSTS_H
#define CLINIC_RANK_HOST_COSTS_H

#include "base/counts.h"
#include "rank/host/site.h"

bool costs_by_line(void);

/* Adds to the run's counter, and to the line of a host call. Any thread may call it. */
void costs_charge(const Site *site, Counter counter, uint64_t amount);

/* A line's account, for the simulator to add to. It lasts as long as the process. */
LineCosts *costs_at(Place place);

#endif
