/* Judges a program that has no suite, for `clinic run`. Whatever must be tried again runs unseen, and with no
 * stdin. */
#ifndef CLINIC_JUDGE_PROGRAM_H
#define CLINIC_JUDGE_PROGRAM_H

#include "clinic/build/build.h"
#include "clinic/launch/launch.h"

/* The run that the user sees. On a GPU, a program that reads a clock is shown without those slow checks that
 * found nothing in a run before. compute-sanitizer also runs kernels one at a time, so that some right
 * programs never end, and NCCL takes minutes to start under it. */
Trace run_shown(RankLaunch *launch, ProgramUses uses);

/* Turns a run's suspicions into findings where a run with zeros confirms them (see zero_fill.h). */
void settle_suspicions(const Build *build, const RankLaunch *launch, const Trace *trace, Findings *findings);

/* Runs the program in that many orders (see orders.h). If two end differently, the race takes the place of
 * `findings`. Printed lines that differ, but may only be a log, give a warning. Returns the order that
 * failed, or the first. */
int try_program_orders(const RankLaunch *launch, int orders, Findings *findings, Findings *warnings);

/* With the limits of `run` and `exec`. 0 gives the usual one. */
RankLaunch plan_program_launch(int ranks, int seconds, int mebibytes);

#endif
