/* Runs a program on its ranks, within limits, and brings back what they wrote to the probe. */
#ifndef CLINIC_LAUNCH_LAUNCH_H
#define CLINIC_LAUNCH_LAUNCH_H

#include "clinic/launch/trace.h"
#include "clinic/system/clock.h"

#include <stdint.h>
#include <stdio.h>

/* None but the last rests on the wall clock, so a loaded machine changes no verdict. */
typedef struct {
    int seconds;          /* of CPU time for a rank in one case */
    double host_seconds;  /* the same for the host code of all ranks together; 0 for no such limit */
    double sleep_seconds; /* in which every rank sleeps; 0 for the same as `seconds` */
    int processes;        /* of each rank; 0 for any number */
    int64_t memory_bytes; /* resident, for each rank */
    int64_t output_bytes;
    double stop_at; /* by seconds_now: the launch is called off then, through no fault of its own; or 0 */
} Limits;

static inline double limits_sleep_seconds(const Limits *limits) {
    return limits->sleep_seconds > 0 ? limits->sleep_seconds : limits->seconds;
}

typedef struct {
    Backend backend;
    Words command;        /* the program and its arguments */
    const char *exchange; /* a scratch folder for the program's inputs and answers, or NULL */
    const char *folder;   /* to run in, if not ours */
    const char *input;    /* a file for the stdin of rank 0, or NULL */
    bool parts_output;    /* each rank's stdout is kept apart, in the trace */
    int ranks;
    Settings settings;
    Limits limits;
    bool skips_memcheck; /* on a GPU */
    bool any_status;     /* the program may exit with any status, and that is no finding */
    bool attached;       /* rank 0 reads our stdin, and the output is passed on in place of being kept */
    FILE *printed;       /* gets all of stdout when the output is not passed on; may be NULL */
    Words debugger; /* the command that runs the inspected rank, which then has our terminal and no limits */
} RankLaunch;

bool launch_has_memcheck(const RankLaunch *launch);

/* Nothing that was started is alive when this returns. A fault of the machine, or a feature that the kit does
 * not support, ends the process by fail(). */
Trace launch_program(const RankLaunch *launch);

#endif
