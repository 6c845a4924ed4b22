/* A compiler may read a named variable ahead of the condition that guards the read, so that `t == 0 && x >
 * best` reads `best` in every thread. Such a read is held back from the race checker, and handed over for
 * just the lanes that go on to use its value. */
#ifndef CLINIC_RANK_SIM_CHECKS_SPECULATION_H
#define CLINIC_RANK_SIM_CHECKS_SPECULATION_H

#include "rank/sim/checks/checkers.h"

/* Returns whether it has taken charge of a plain read. */
bool speculation_hold(const Access *access);
/* Passes to `check` the held reads that an instruction uses. */
void speculation_step(const Path *path, Mask lanes, void (*check)(const Access *access));
void speculation_forget(const Block *block);
void speculation_launch_end(Launch *launch);

#endif
