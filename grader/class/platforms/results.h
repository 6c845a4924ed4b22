/* Scores as Gradescope's results.json: a test for each case, and the diagnosis as plain text. The other
 * platforms' results are made from these. */
#ifndef CLINIC_CLASS_PLATFORMS_RESULTS_H
#define CLINIC_CLASS_PLATFORMS_RESULTS_H

#include "class/work/exam.h"

/* Gradescope refuses results that have no score, and shows nothing of them. So a fault of the grader scores
 * 0, says that this is no mark, and has "graded": false in its extra_data. */
json_t *results_of_fault(const char *why);
/* The student sees this at once, and can send the right files. */
json_t *results_without_work(const char *why);

/* Either may be NULL. */
json_t *results_start(const char *note, const char *diagnosis);
/* A check that was not graded adds a test that says so, and costs the others nothing. */
void results_add(json_t *results, const Exam *exam, const Score *score, const Parcel *files);

#endif
