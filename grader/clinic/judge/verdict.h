/* What the judge has found, for each case and for the lab. */
#ifndef CLINIC_JUDGE_VERDICT_H
#define CLINIC_JUDGE_VERDICT_H

#include "clinic/judge/effort.h"
#include "clinic/judge/lab.h"

#include <stdint.h>

typedef struct {
    bool ran, passed;
    Findings findings;        /* the first is why it failed */
    json_t *evidence;         /* of a wrong answer: see clinic/judge/evidence.h */
    const LabCase *judged_in; /* for a fault of method: the case that showed it, which may be a larger one */
    Profile profile;
    const Effort *efforts;              /* one for each rank */
    const char *kernels;                /* see kernels_in_case */
    double host_seconds, sleep_seconds; /* the most that a case of its launch took */
} CaseVerdict;

typedef struct {
    const Lab *lab;
    Backend backend;
    uint32_t seed;
    bool built;
    int score;
    CaseVerdict *cases; /* one for each of the lab's */
    Findings findings;  /* of all cases, with the first thing to fix first */
    Kernels kernels;
} Verdict;

#endif
