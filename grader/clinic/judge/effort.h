/* What one rank's kernels did in one case. A real GPU counts only launches and threads. */
#ifndef CLINIC_JUDGE_EFFORT_H
#define CLINIC_JUDGE_EFFORT_H

#include "clinic/launch/trace.h"

typedef struct {
    bool counted; /* by the simulator */
    uint64_t launches;
    uint64_t loaded_bytes;                    /* from global memory */
    uint64_t read_bytes;                      /* those less the atomic operations' */
    uint64_t parallel_bytes;                  /* those of the kernels in which several threads loaded */
    uint64_t operations;                      /* of arithmetic on data */
    uint64_t copies;                          /* values stored as they were loaded */
    uint64_t serial_operations;               /* both, by the busiest thread in each launch, added up */
    uint64_t longest_stretch, repeated_bytes; /* see KernelCosts */
    uint64_t steps;
} Effort;

enum { FEWEST_THREADS = 4 };

/* One for each rank. Where bytes are not counted, each kernel is taken to have loaded `assumed_bytes`. */
Effort *efforts_in_case(const Trace *trace, int index, uint64_t assumed_bytes);
Effort efforts_total(const Effort *efforts, int ranks);

/* The names of the kernels that ran in a case, as one text that is the same for the same kernels. */
const char *kernels_in_case(const Trace *trace, int index);
bool kernels_are_among(const char *some, const char *all);

#endif
