/* A lab's tune stage, as the "tune" key of its manifest gives it: large cases, each with budgets.
 * handouts/tuning.md describes the format. */
#ifndef CLINIC_JUDGE_STAGE_H
#define CLINIC_JUDGE_STAGE_H

#include "clinic/judge/lab.h"
#include "clinic/judge/measures.h"

enum { BUDGET_HINTS = 3 };

typedef struct {
    const Measure *measure;
    size_t case_index; /* among the stage's */
    json_int_t limit;
    int points;                      /* 0 for a guard, without which no points count */
    const char *hints[BUDGET_HINTS]; /* NULL if it has none of its own */
} Budget;

typedef struct {
    Lab lab;                           /* with the stage's cases in place of its own */
    LIST(json_int_t) float_operations; /* the least that honest kernels do in each case */
    LIST(Budget) budgets;
} Stage;

/* Ends the process if the lab has none, or if its manifest is at fault. */
Stage stage_open(const Lab *lab);

#endif
