/* One column of the gradebook: a lab or its tune stage, with the instructor's private cases if there are any.
 * Private cases are a check of their own, in another sandbox, so nothing of them can reach a student's
 * report. */
#ifndef CLINIC_CLASS_WORK_EXAM_H
#define CLINIC_CLASS_WORK_EXAM_H

#include "class/work/result.h"
#include "clinic/course/bugs.h"

typedef struct {
    const char *name; /* LAB or LAB-tune */
    Starter starter;  /* the common one, from the instructor's own copy of the lab */
    const char *diagnosis_form;
    LabVersion version, private_version;
    LIST(double) private_points; /* of each private case */
} Exam;

/* A source's checks, by their keys. */
typedef struct {
    const char *source, *key, *private_key;
} Checks;

typedef struct {
    bool graded;
    double score;           /* out of 100, with the private cases */
    const char *why;        /* it was not graded, or was stopped; or NULL */
    const char *public_why; /* the same, fit for the student to read */
    Result result, private_result;
} Score;

/* The file holds {"LAB": [case, ...], ...}, with cases as in a manifest. */
json_t *private_cases_read(const char *path);
/* The files that the cases need, if the lab is a whole program: `cases` then names one of expected output for
 * each. Ends the process if the lab would refuse a case. `path` is the file that they are from. */
Parcel private_cases_settle(const char *path, const char *lab_folder, json_t *cases);
bool lab_has_tune_stage(const char *folder);

/* Also plans the proof, where the lab's solution is at hand. */
Exam exam_open(GradingPlan *plan, const char *lab_folder, bool tune);
void exam_add_private_cases(GradingPlan *plan, Exam *exam, const char *path, const json_t *cases);
Checks exam_enter(GradingPlan *plan, const Exam *exam, const char *source);
Score exam_score(const GradingPlan *plan, const Exam *exam, const Checks *checks);
void score_free(Score *score);

#endif
