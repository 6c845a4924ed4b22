/* Runs a lab's cases in as few launches as it can. Cases with the same ranks and settings share one; a case
 * that ends the launch fails alone, and those after it are launched again.
 *
 * An endless loop would cost every case its whole time limit. So cases first run under short limits. Of those
 * that are cut short in one loop, the one with the most input, which is the likeliest to be only slow, runs
 * again under the full limits. If it stays in that loop, they all fail. If not, the next has its turn. */
#ifndef CLINIC_JUDGE_CASES_H
#define CLINIC_JUDGE_CASES_H

#include "clinic/judge/case_launch.h"

/* Fills in all of each case's verdict but `passed` and `evidence`, and the kernels of the lab's. */
void run_cases(const Grading *grading);

#endif
