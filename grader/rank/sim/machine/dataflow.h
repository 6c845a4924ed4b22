/* Tells a function's arithmetic on data from its bookkeeping, and a stored result from a plain copy. */
#ifndef CLINIC_RANK_SIM_MACHINE_DATAFLOW_H
#define CLINIC_RANK_SIM_MACHINE_DATAFLOW_H

#include "rank/sim/machine/code.h"

/* Sets `operations` and `stores_copy` in each decoded instruction. */
void trace_dataflow(Function *function);

#endif
