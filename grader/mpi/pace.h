/* Keeps ranks in step by the work that their GPUs have done. With more ranks than cores, one worker of a task
 * farm could otherwise take every task while the others wait for a core, and the judge would find the work
 * unshared on a busy machine only. */
#ifndef CLINIC_MPI_PACE_H
#define CLINIC_MPI_PACE_H

#include <stdint.h>

/* After a kernel: waits for the ranks that are well behind and could catch up. It does nothing unless the
 * setting "pace" is true. */
void keep_pace(uint64_t steps_in_case);

#endif
