/* Tells a volatile flag from volatile data. `volatile` orders nothing, and is rightly used for one thing
 * only: a value that one side writes and the other tests. So in a kernel in which no such value decides
 * anything, and no atomic's result does either, volatile accesses race as plain ones do. */
#ifndef CLINIC_RANK_SIM_CHECKS_FLAGS_H
#define CLINIC_RANK_SIM_CHECKS_FLAGS_H

#include "rank/sim/machine/code.h"

/* Whether the kernel, or a function that it calls, may order its threads by flags or locks. Errs towards yes.
 */
bool kernel_uses_flags(Function *kernel);

#endif
