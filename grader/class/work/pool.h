/* Does jobs on this machine, each in a process of its own. Several pools may share a store. */
#ifndef CLINIC_CLASS_WORK_POOL_H
#define CLINIC_CLASS_WORK_POOL_H

#include "class/work/plan.h"

/* `jobs` is from plan_pending. If the sandbox cannot start or a proof fails, the process ends with the
 * reason. */
void pool_run(const GradingPlan *plan, const Jobs *jobs, int at_once);
/* One job, ended within `seconds` of the clock. The cases that were finished by then keep their marks. */
void pool_run_timed(const GradingPlan *plan, const Job *job, int seconds);

#endif
