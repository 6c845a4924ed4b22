/* What the judge has found, for each case and for the lab. */
#ifndef CLINIC_JUDGE_VERDICT_H
#define CLINIC_JUDGE_VERDICT_H

#include "clinic/judge/effort.h"
#include "clinic/judge/lab.h"
#include "clinic/judge/suite_run.h"
#include "clinic/launch/trace.h"

#include <stdint.h>

typedef struct {
    bool ran, passed;
    Findings findings;        /* the first is why it failed */
    json_t *evidence;         /* of a wrong answer: see clinic/judge/evidence.h */
    const LabCase *judged_in; /* for a fault of method: the case that showed it, which may be a larger one */
    Profile profile;
    Elapsed elapsed;
    const Effort *efforts;              /* one for each rank */
    const char *kernels;                /* see kernels_in_case */
    double host_seconds, sleep_seconds; /* the most that a case of its launch took */
    Trace trace;                        /* of its launch */
    int order;                          /* in which it failed */
} CaseVerdict;

/* The simplest case that shows the first finding. It may be one of the lab's, shrunk. Zeroed if there is
 * none. */
typedef struct {
    const SuiteRun *suite; /* which has the case, among those of its lab */
    size_t index;
    const CaseVerdict *result;
    const char *choice; /* what `--case` takes to run it again: "7", or "7,n=33" */
    bool is_shrunk;
} Lead;

typedef LIST(ThreadStep) Steps;

typedef struct {
    const Lab *lab;
    Backend backend;
    uint32_t seed;
    bool built;
    int score;
    CaseVerdict *cases; /* one for each of the lab's */
    Findings findings;  /* of all cases, with the first thing to fix first */
    Findings warnings;
    Kernels kernels;
    const char *program;
    Lead lead;
    Steps last_steps[FINDING_MOST_THREADS]; /* of the first finding's threads, once follow_lead has run */
} Verdict;

#endif
