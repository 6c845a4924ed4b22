/* Runs one rank under gdb, which stops at the student's line when the rank has a finding (see
 * rank/host/debugger.h). */
#ifndef CLINIC_LAUNCH_DEBUGGER_H
#define CLINIC_LAUNCH_DEBUGGER_H

#include "clinic/launch/launch.h"

void require_debugger(void);

/* `finding` is what the launch is known to give, or NULL. If no rank will stop for it, gdb stops at the start
 * of each of `functions` instead. Returns when gdb ends. */
void debug_launch(RankLaunch launch, int rank, const Finding *finding, const Words *functions);

#endif
