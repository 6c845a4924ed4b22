/* The tune stage's verdict for the terminal: the first thing to mend, each budget, and what to do next. */
#ifndef CLINIC_REPORT_BUDGETS_H
#define CLINIC_REPORT_BUDGETS_H

#include "clinic/judge/tuning.h"

#include <stdio.h>

/* `in_full` asks for every finding, and for the profile. */
void print_tuning(FILE *stream, const Tuning *tuning, bool in_full);

/* "40 / 40", or "guard" for a budget that has no points. */
const char *spending_points(const Spending *spending);
/* Where the work stands, in a sentence. */
const char *tuning_standing(const Tuning *tuning);

/* A line for each large case, beside the tuned solution's. */
const char *tuning_times(const Tuning *tuning);

#endif
