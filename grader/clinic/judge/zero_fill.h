/* Settles what the ranks could only suspect of values that were never set (see rank/host/unset.h). The cases
 * run again with zeros in fresh memory. A value that looked unset, and now does not, was unset. So was
 * something that a wrong answer depends on, if the answer moves. */
#ifndef CLINIC_JUDGE_ZERO_FILL_H
#define CLINIC_JUDGE_ZERO_FILL_H

#include "clinic/judge/case_launch.h"

void settle_unset_values(const Grading *grading);

/* The first of a run's suspicions that a run with zeros did not have, or NULL. */
const Finding *confirmed_suspicion(const Findings *suspicions, const Trace *with_zeros, int index);

#endif
