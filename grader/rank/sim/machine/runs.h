/* Prepares decoded code for speed: finds its runs of plain arithmetic, and what is the same all through a
 * launch. */
#ifndef CLINIC_RANK_SIM_MACHINE_RUNS_H
#define CLINIC_RANK_SIM_MACHINE_RUNS_H

#include "rank/sim/machine/code.h"

/* Sets `is_invariant` and `run` in each instruction. */
void find_runs(Function *function);

#endif
