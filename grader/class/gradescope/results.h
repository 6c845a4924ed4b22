/* Scores as Gradescope's results.json: a test for each case, and the diagnosis as plain text. */
#ifndef CLINIC_CLASS_GRADESCOPE_RESULTS_H
#define CLINIC_CLASS_GRADESCOPE_RESULTS_H

#include "class/work/exam.h"

/* For a fault of the grader. With no score, Gradescope shows the run as failed and not as a zero. */
json_t *results_without_score(const char *why);
/* The student sees this at once, and can send the right files. */
json_t *results_without_work(const char *why);

/* Either may be NULL. */
json_t *results_start(const char *note, const char *diagnosis);
void results_add(json_t *results, const Exam *exam, const Score *score, const Parcel *files);

#endif
