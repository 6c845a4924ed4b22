/* Runs a lab's cases in as few launches as it can. Cases with the same ranks and settings share one; a case
 * that ends the launch fails alone, and those after it are launched again.
 *
 * An endless loop would cost every case its whole time limit. So cases first run under short limits. Of those
 * that are cut short in one loop, the one with the most input, which is the likeliest to be only slow, runs
 * again under the full limits. If it stays in that loop, they all fail. If not, the next has its turn. */
#ifndef CLINIC_JUDGE_CASES_H
#define CLINIC_JUDGE_CASES_H

#include "clinic/judge/case_launch.h"

/* Runs them, has their answers judged, and fills in their verdicts and the lab's kernels. */
void run_cases(const Grading *grading);
/* Runs some of them once more, as `grading` now says, and returns new verdicts. Only those of the chosen
 * count. */
const CaseVerdict *run_cases_again(Grading grading, const bool *chosen);

#endif
