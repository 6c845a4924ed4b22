/* The warning that a grid was rounded down, where the array's last elements keep their old values. Nothing is
 * unset then, so only the shape of the launch shows it. */
#ifndef CLINIC_RANK_SIM_CHECKS_SHORT_GRID_H
#define CLINIC_RANK_SIM_CHECKS_SHORT_GRID_H

#include "rank/sim/checks/checks.h"
#include "rank/sim/machine/hooks.h"

void short_grid_launch_begin(Launch *launch);
void short_grid_note_store(const Access *access); /* while launch->notes.short_grid is set */
void short_grid_launch_end(Launch *launch);
/* The warning waits for this, since a second launch may do the rest. */
void short_grid_check_download(RegionSpan from, uint32_t size);

#endif
