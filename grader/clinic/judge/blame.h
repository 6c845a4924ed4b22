/* Whose fault it is when a finding has no line of the student's: theirs, the lab's or the machine's. Only the
 * first may cost marks. */
#ifndef CLINIC_JUDGE_BLAME_H
#define CLINIC_JUDGE_BLAME_H

#include "clinic/judge/verdict.h"

/* For a program that died before its first case. Ends the process by fail() if a sound program dies too.
 * Otherwise the fault is the program's, and `finding` is made to say so. */
void blame_early_death(const Verdict *verdict, const Trace *trace, Finding *finding);

/* A finding that leads a case, or the build, and lies wholly in the lab's given files; or NULL. */
const Finding *finding_in_given_code(const Verdict *verdict);

/* Whether such a finding is the student's, when there is no solution to compare with. */
bool students_code_could_cause(const Finding *finding);

_Noreturn void fail_for_given_code(const Finding *finding);

#endif
