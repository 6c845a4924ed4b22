/* Does jobs as a Slurm job array. Each task is a pool on a share of them, and the store is the only channel,
 * so it must be on a file system that the nodes share. */
#ifndef CLINIC_CLASS_WORK_SLURM_H
#define CLINIC_CLASS_WORK_SLURM_H

#include "class/work/plan.h"

#define TASK_COMMAND "slurm-task"

/* Returns when the array has ended. One that an earlier run left going is waited for first. `at_once` may be
 * 0 for as many as Slurm allows. */
void slurm_run(const GradingPlan *plan, const Jobs *wanted, int at_once, const Words *sbatch_options);
int slurm_task_main(const char *plan_path);

#endif
