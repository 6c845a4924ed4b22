/* The method check, by what the answer depends on. A trial runs a case that has passed once more, with one
 * thing changed:
 *
 *   - The kernels' results are spoiled. An answer that is still right did not come from them.
 *   - Only one rank's are. If the answer is still right, that rank's work was not used.
 *   - There is only one rank. That shows how large the job is, done in the student's own way, and so whether
 *     each of several ranks did a part of it or all of it.
 *
 * A trial that crashes or hangs proves nothing, and costs no marks. */
#ifndef CLINIC_JUDGE_TRIALS_H
#define CLINIC_JUDGE_TRIALS_H

#include "clinic/judge/case_launch.h"
#include "clinic/judge/method.h"

/* Whether this case stands for all that run the same kernels, or is one on which sharing is judged. */
bool case_needs_trials(const Verdict *verdict, size_t index);

/* Unless the method holds, fills in all of `finding` but its place. */
MethodVerdict judge_by_trials(const Grading *grading, size_t index, Finding *finding);

#endif
