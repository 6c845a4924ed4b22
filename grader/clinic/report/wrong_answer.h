/* A wrong answer as plain text: the smallest input that fails, expected beside actual, and the pattern. */
#ifndef CLINIC_REPORT_WRONG_ANSWER_H
#define CLINIC_REPORT_WRONG_ANSWER_H

#include "clinic/judge/judge.h"

/* At most eight lines, or none if no answer was wrong. */
const char *describe_wrong_answer(const Verdict *verdict);

const char *describe_sizes(const LabCase *lab_case); /* "n = 257, on 1 rank" */

#endif
