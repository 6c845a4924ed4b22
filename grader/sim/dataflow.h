/* Tells a function's arithmetic on data from its bookkeeping, and a stored result from a plain copy. */
#ifndef CLINIC_SIM_DATAFLOW_H
#define CLINIC_SIM_DATAFLOW_H

#include "sim/code.h"

/* Sets `operations` and `stores_copy` in each decoded instruction. */
void trace_dataflow(Function *function);

#endif
