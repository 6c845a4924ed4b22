/* Grades one lab: builds it, runs its cases, and has its suite judge the answers. A case passes when it has
 * no finding, its answer is right, and the method holds. */
#ifndef CLINIC_JUDGE_JUDGE_H
#define CLINIC_JUDGE_JUDGE_H

#include "clinic/judge/verdict.h"

Verdict judge_lab(const Lab *lab, Backend backend, uint32_t seed);

/* For a student who looks into one case. What the program prints is passed on, after the input has been
 * shown. */
typedef struct {
    Inspection inspection;
    void (*show_input)(const LabCase *lab_case, Words arrays);
} CaseView;

Verdict judge_in_view(const Lab *lab, Backend backend, uint32_t seed, const CaseView *view);

/* Ends the process if the lab's suite refuses a case's input. The error begins with the case's `where`. */
void judge_validate_inputs(const Lab *lab);

/* Why a case failed, in a line; empty if it passed. */
const char *verdict_reason(const Verdict *verdict, size_t index);

#endif
