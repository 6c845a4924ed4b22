/* The warning that every thread does the whole job. Threads that store the same values do not race, so the
 * answer is right, and only the time shows it. */
#ifndef CLINIC_RANK_SIM_CHECKS_REPEATS_H
#define CLINIC_RANK_SIM_CHECKS_REPEATS_H

#include "rank/sim/machine/hooks.h"

/* For a store to global memory in which all lanes have one address. */
void repeats_note_store(const Access *access);
void repeats_launch_end(Launch *launch);

#endif
