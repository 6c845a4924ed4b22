/* Runs a lab's suite: once to draw the cases' inputs, and again to judge the answers. */
#ifndef CLINIC_JUDGE_SUITE_RUN_H
#define CLINIC_JUDGE_SUITE_RUN_H

#include "clinic/judge/lab.h"

#include <stdint.h>

typedef struct {
    const Lab *lab;
    const char *program, *plan;
    const char *folder; /* with input-N for each case; the lab's program adds answer-N */
    json_t
        *judged; /* the verdicts so far, by case and answer, since another order mostly gives the same one */
    Words expected;    /* of a whole program, which has no suite: see program_suite.h */
    Words blind_spots; /* in those: see output.h */
} SuiteRun;

/* Each of these ends the process if the suite fails, or refuses a case's input. */
SuiteRun suite_draw_inputs(const Lab *lab, uint32_t seed);
SuiteRun suite_draw_more(const SuiteRun *built, const Lab *lab,
                         uint32_t seed); /* for other cases of the same lab */
/* For each case, null or the evidence against its answer (see clinic/judge/evidence.h). */
json_t *suite_judge_answers(const SuiteRun *suite);
bool suite_accepts_answer(const SuiteRun *suite, size_t index);

Words suite_describe_input(const SuiteRun *suite, size_t index); /* a line for each array */
char *suite_answer_path(const SuiteRun *suite, size_t index);
const char *suite_answer_hash(const SuiteRun *suite, size_t index);
int64_t suite_input_bytes(const SuiteRun *suite, size_t index);
void suite_forget_answer(const SuiteRun *suite, size_t index);

#endif
