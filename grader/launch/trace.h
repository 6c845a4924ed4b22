/* What the ranks of one launch wrote to the probe (see probe/probe.h), and the one story that it tells. */
#ifndef CLINIC_LAUNCH_TRACE_H
#define CLINIC_LAUNCH_TRACE_H

#include "toolchain/build.h"

enum { NO_CASE = -1, EVERY_CASE = -2 };

/* The lines of one function among which a rank was found. */
typedef struct {
    Place place;
    int last_line;
} Loop;

typedef struct {
    int ranks;
    json_t *logs;       /* an array of events for each rank */
    const char *output; /* the end of what a detached launch printed */
    bool ran_out_of_time, was_called_off;
    Loop stuck_in;                      /* if it ran out of time */
    double host_seconds, sleep_seconds; /* the most that one case took, as Limits counts them */
    int status;                         /* that every rank exited with, or -1 */
} Trace;

/* How much a finding explains. Only the best standing that a launch has is reported. */
typedef enum {
    STANDING_CAUSE,
    STANDING_CRASH, /* these three may follow from a cause, and each from the one before */
    STANDING_TIMEOUT,
    STANDING_DEATH, /* seen from outside the rank, so with no line */
    STANDING_DEADLOCK,
    STANDING_LAST_RESORT,
} Standing;

char *trace_log_path(const char *folder, int rank);
Trace trace_read(const char *folder, int ranks);
/* Adds a finding at the end of a rank's log, in the case that the rank had reached. */
void trace_add(Trace *trace, int rank, const Finding *finding, Standing standing);

int trace_open_case(const Trace *trace, int rank);    /* begun and not ended, or NO_CASE */
bool trace_case_begun(const Trace *trace, int index); /* by any rank */
bool trace_case_ended(const Trace *trace, int index); /* by every rank */
bool trace_spent_budget(const Trace *trace);          /* of simulator steps */
bool trace_used_device(const Trace *trace, int rank, int index, int device);
/* Where a rank was when it was made to abort. Returns false if it has not said so yet. */
bool trace_stuck_in(const Trace *trace, int rank, Loop *loop);
const json_t *trace_unsupported(const Trace *trace);

/* Adds the findings of a case, root cause first, in an order that does not depend on timing. */
void trace_findings(const Trace *trace, int index, Findings *findings);
/* Adds one, unless there is already one of its kind at its line. */
void findings_merge(Findings *findings, const Finding *finding);

/* One rank's kernel events in a case, as a new array. */
json_t *trace_kernel_events(const Trace *trace, int rank, int index);
/* Adds every rank's kernel events to the array `kernels`, which has one entry for each name. */
void trace_sum_kernels(const Trace *trace, int index, json_t *kernels);
/* Every rank's "costs" events in a case, as a new array. */
json_t *trace_costs(const Trace *trace, int index);

#endif
