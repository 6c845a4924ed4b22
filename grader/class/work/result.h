/* A check's result, as the store keeps it. Only result.c knows its keys. */
#ifndef CLINIC_CLASS_WORK_RESULT_H
#define CLINIC_CLASS_WORK_RESULT_H

#include "base/finding.h"
#include "class/work/plan.h"

/* What some points were for: a case or, in a tune stage, a budget. */
typedef struct {
    const char *name, *message;
    int ranks; /* 0 for a budget */
    bool passed;
    double score, max_score;
} ScoredPart;

typedef LIST(ScoredPart) ScoredParts;

typedef struct {
    bool exists;
    Ending ending; /* a fault, if there is no result */
    uint32_t seed;
    double score;
    ScoredParts cases, budgets;
    Findings findings;
    json_t *json; /* which holds the texts */
} Result;

void result_save(const GradingPlan *plan, const Job *job, const Ending *ending);
Result result_read(const GradingPlan *plan, const char *key);
void result_free(Result *result);
/* Removes a result that is not there to stay: a fault, which may have passed. */
void result_drop_fault(const GradingPlan *plan, const char *key);

bool result_is_settled(const Result *result);
const ScoredParts *result_parts(const Result *result); /* its budgets if it has any, or else its cases */
bool case_passed(const Result *result, size_t index);

#endif
