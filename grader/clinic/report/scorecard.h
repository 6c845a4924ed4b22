/* A lab's verdict for the terminal: the first thing to fix, the cases, the score, and what to do next. */
#ifndef CLINIC_REPORT_SCORECARD_H
#define CLINIC_REPORT_SCORECARD_H

#include "clinic/judge/judge.h"

#include <stdio.h>

/* It fits a screen, unless `in_full` asks for every finding and a line for each case. */
void print_scorecard(FILE *stream, const Verdict *verdict, bool in_full);
/* The same, less the score and the next step. */
void print_diagnosis(FILE *stream, const Verdict *verdict, bool in_full);

/* The end of a check of one case. */
void print_case_verdict(FILE *stream, const Verdict *verdict, bool says_next);

#endif
