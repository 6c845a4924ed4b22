/* The events of one launch's ranks, and the one story that they tell. */
#ifndef CLINIC_LAUNCH_TRACE_H
#define CLINIC_LAUNCH_TRACE_H

#include "base/protocol.h"
#include "clinic/build/build.h"

enum { EVERY_CASE = -2 };

/* How much a finding explains. Only the best standing that a launch has is reported. */
typedef enum {
    STANDING_CAUSE,
    STANDING_CRASH, /* these three may follow from a cause, and each from the one before */
    STANDING_TIMEOUT,
    STANDING_DEATH, /* seen from outside the rank, so with no line */
    STANDING_DEADLOCK,
    STANDING_LAST_RESORT,
} Standing;

typedef struct {
    RankEvent event;
    Standing standing;           /* of a finding */
    bool is_refusal, is_handled; /* the program fetched that error, or looked at the result */
} LogEntry;

typedef LIST(LogEntry) RankLog;

typedef struct {
    int ranks;
    RankLog *logs;
    json_t *texts;      /* which the events point into */
    const char *output; /* the end of what a detached launch printed */
    Words printed;      /* by each rank, if the launch asked for that */
    bool ran_out_of_time, was_called_off, memcheck_found_errors;
    Loop stuck_in;                      /* if it ran out of time */
    double host_seconds, sleep_seconds; /* the most that one case took, as Limits counts them */
    int status;                         /* that every rank exited with, or -1 */
} Trace;

Trace trace_read(const char *folder, int ranks);
void trace_free(const Trace *trace);
/* Adds a finding at the end of a rank's log, in the case that the rank had reached. */
void trace_add(Trace *trace, int rank, const Finding *finding, Standing standing);
/* Puts its cause in the place of the finding that stopped a rank. Returns false if there is none. */
bool trace_replace_fatal(Trace *trace, int rank, const Finding *cause);

/* A whole program knows nothing of cases. This puts all of its events into one, which ends if every rank did.
 */
void trace_as_case(Trace *trace, int index);

int trace_open_case(const Trace *trace, int rank);    /* begun and not ended, or NO_CASE */
bool trace_case_begun(const Trace *trace, int index); /* by any rank */
bool trace_case_ended(const Trace *trace, int index); /* by every rank */
bool trace_spent_budget(const Trace *trace);          /* of simulator steps */
bool trace_used_device(const Trace *trace, int rank, int index, int device);
/* Where a rank was when it was made to abort. Returns false if it has not said so yet. */
bool trace_stuck_in(const Trace *trace, int rank, Loop *loop);
const RankEvent *trace_first(const Trace *trace, RankEventKind kind); /* or NULL */

/* Adds the findings of a case, root cause first, in an order that does not depend on timing. */
void trace_findings(const Trace *trace, int index, Findings *findings);
/* Adds what the ranks reported of a case as warnings, as suspicions or as clues. */
void trace_collect(const Trace *trace, RankEventKind kind, int index, Findings *findings);
typedef LIST(RankEvent) RankEvents;
RankEvents trace_events(const Trace *trace, int rank, RankEventKind kind, int index);
bool findings_have_kind(const Findings *findings, FindingKind kind);
/* Adds one, unless there is already one of its kind at its line. */
void findings_merge(Findings *findings, const Finding *finding);

void trace_add_rank_kernels(const Trace *trace, int rank, int index, Kernels *kernels);
/* Adds every rank's kernels in a case, so that there is one for each name. */
void trace_sum_kernels(const Trace *trace, int index, Kernels *kernels);
Profile trace_profile(const Trace *trace, int index); /* of all ranks together */

#endif
