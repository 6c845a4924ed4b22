/* A program must be right in whatever order its wildcard receives are matched and its locks are taken. So a
 * run that had such a choice is made again in other orders, and two that end differently are a race. */
#ifndef CLINIC_JUDGE_ORDERS_H
#define CLINIC_JUDGE_ORDERS_H

#include "clinic/judge/case_launch.h"

bool had_choice(const Trace *trace, int index);

/* Whether a run's first finding could come from its order. A timeout proves nothing, since an order may be
 * unfair. */
bool counts_against_order(const Findings *findings);

/* The race between two runs of a case, at the first choice that they made differently. `outcome` is what went
 * wrong in the second. Returns false if they chose alike, as far as their logs go. */
bool describe_order_race(const Trace *good, const Trace *bad, int index, const Finding *outcome,
                         Finding *race);

void try_other_orders(const Grading *grading);

#endif
