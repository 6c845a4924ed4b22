/* An unrolled loop reads shared memory many times from one register, at fixed distances. Such loads are moved
 * together into a bundle, whose addresses are measured and checked once. */
#ifndef CLINIC_RANK_SIM_MACHINE_BUNDLES_H
#define CLINIC_RANK_SIM_MACHINE_BUNDLES_H

#include "rank/sim/machine/machine.h"

/* Reorders a function's code, and sets `bundle` in the first load of each. */
void find_bundles(Function *function);

/* For all of the frame's lanes. Returns false, having done nothing, if the loads must go one by one. */
bool execute_bundle(Path *path);

#endif
