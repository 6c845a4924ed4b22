/* Does for a whole program what a suite does for a driver: prepares each case, and judges its output. The
 * output is kept as answer-N in the suite's folder, which the program never sees. */
#ifndef CLINIC_JUDGE_PROGRAM_SUITE_H
#define CLINIC_JUDGE_PROGRAM_SUITE_H

#include "clinic/judge/suite_run.h"
#include "clinic/launch/launch.h"

/* Where a case has no file of expected output, this runs the reference program, or else the solution. */
SuiteRun program_suite_open(const Lab *lab);

/* Gives the launch its arguments, its stdin, and a new working folder with the case's files. */
void program_suite_prepare(const SuiteRun *suite, size_t index, RankLaunch *launch);
void program_suite_keep_answer(const SuiteRun *suite, size_t index, const RankLaunch *launch,
                               const Trace *trace);

json_t *program_suite_judge(const SuiteRun *suite, size_t index); /* null, or evidence */
Words program_suite_describe(const SuiteRun *suite, size_t index);
int64_t program_suite_input_bytes(const SuiteRun *suite, size_t index);

#endif
