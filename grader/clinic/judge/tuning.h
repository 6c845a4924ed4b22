/* Grades a lab's speed: its own cases first, then the tune stage's, and then the budgets on those. Wrong code
 * is never measured. */
#ifndef CLINIC_JUDGE_TUNING_H
#define CLINIC_JUDGE_TUNING_H

#include "base/profile.h"
#include "clinic/judge/judge.h"

typedef struct {
    Elapsed elapsed; /* in its case */
    const Budget *budget;
    const LabCase *lab_case;
    uint64_t spent;
    bool met;
    int score;
} Spending;

typedef struct {
    /* Of the lab's cases, followed by the stage's if they ran. Its score is for correctness. Its findings are
     * the faults, or if there are none the budgets that were missed. */
    Verdict verdict;
    LIST(Spending) spendings; /* empty unless every case passed */
    const Budget *leading;    /* the budget of the first finding, or NULL */
    Profile profile;          /* of the stage's cases together */
    int score;
} Tuning;

/* Ends the process if the lab has no tune stage. */
void require_tune_stage(const Lab *lab);

/* The lab's own cases run on `backend`, and the stage's always on the simulator. */
Tuning tune_lab(const Lab *lab, Backend backend, uint32_t seed);

#endif
