/* Starts a lab's program on some of its cases, within the limits that suit them. */
#ifndef CLINIC_JUDGE_CASE_LAUNCH_H
#define CLINIC_JUDGE_CASE_LAUNCH_H

#include "clinic/judge/suite_run.h"
#include "clinic/judge/verdict.h"
#include "clinic/launch/launch.h"

/* One check under way. */
typedef struct {
    Verdict *verdict;
    const SuiteRun *suite;
    const char *program;
    int order; /* these three as in Settings */
    bool zero_fill;
    Inspection inspection;
    bool shows_output;     /* what the program prints is passed on */
    bool stops_at_finding; /* the cases after the first that has one are not run */
} Grading;

/* Cases that can share a launch, by their places in the lab. */
typedef LIST(size_t) Batch;

/* The short limits are enough for nearly every correct program, and find an endless loop at once. Only the
 * full ones can fail a case: see clinic/judge/cases.h. */
typedef enum { PATIENCE_SHORT, PATIENCE_FULL } Patience;

RankLaunch plan_launch(const Grading *grading, const Batch *batch, Patience patience);
Trace launch_batch(const Grading *grading, const Batch *batch, const RankLaunch *launch);

#endif
