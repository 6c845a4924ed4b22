/* The case that a report leads with: the one with the least input that shows the first finding, shrunk
 * further if the lab says which of its sizes may shrink. */
#ifndef CLINIC_JUDGE_LEAD_H
#define CLINIC_JUDGE_LEAD_H

#include "clinic/judge/case_launch.h"

/* Of the cases whose findings have one like this, the one with the least input. */
size_t simplest_case_with(const Grading *grading, const Finding *finding);

/* The case at each smaller size that is tried, from the least. */
LabCases shrunk_cases(const Manifest *manifest, const LabCase *lab_case);

/* Fills in the verdict's lead. If a smaller case shows it, the first finding becomes that case's. */
void choose_lead(const Grading *grading);

/* The lab with only the case that `--case` names: by its name or a part of it, by its number, or as a Lead's
 * choice. */
const Lab *lab_with_case(const Lab *lab, const char *choice);

RankLaunch plan_lead_launch(const Verdict *verdict);
/* Runs the lead again, and fills in the last steps of the first finding's threads. */
void follow_lead(Verdict *verdict);

#endif
