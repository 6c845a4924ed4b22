/* What each instruction of a function costs a multiprocessor, worked out once from its PTX. The card's own
 * code is not read, so this guesses at what ptxas does: which instructions it folds away, which loads it
 * starts together, and which loops it unrolls. */
#ifndef CLINIC_RANK_SIM_TIME_SCHEDULE_H
#define CLINIC_RANK_SIM_TIME_SCHEDULE_H

#include "rank/sim/machine/code.h"

/* For one warp, in cycles of a multiprocessor. */
typedef enum { PIPE_ISSUE, PIPE_INTEGER, PIPE_DOUBLE, PIPE_SPECIAL, PIPE_TENSOR, PIPE_L1, PIPES } Pipe;

typedef struct {
    float pipes[PIPES];
    float delay;    /* of the basic block that it starts, for a warp alone, if all loads hit in L1 */
    float exposure; /* the part of a miss's latency that the warp waits for; 0 if nothing uses the result */
    bool starts_flight; /* of loads that are on their way together */
    bool is_combined;   /* an atomic operation that one lane makes for its whole warp */
} InstructionCost;

typedef struct Schedule {
    uint64_t tallied_for; /* the serial of a launch */
    InstructionCost costs[];
} Schedule;

Schedule *schedule_of(Function *function);

#endif
