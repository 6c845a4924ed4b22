/* What hint and skip both begin with: a student's work, its verdict, and the bug that is likely behind that.
 */
#ifndef CLINIC_CLI_CHECKED_WORK_H
#define CLINIC_CLI_CHECKED_WORK_H

#include "clinic/cli/options.h"
#include "clinic/course/triage.h"
#include "clinic/judge/tuning.h"

typedef struct {
    const Lab *lab;
    bool tunes;
    StudentWork work;
    Verdict verdict;
    Suspect suspect;      /* the bug that --bug names, if it does */
    const Budget *budget; /* with --tune, the one that the first finding is about, if it is */
} CheckedWork;

CheckedWork check_work(const char *command, const Options *options);
int bug_number(const CheckedWork *checked, const Bug *bug);
/* Names the other planted bugs that give the same finding, or may be half cured, since the guess may be
 * wrong. */
void offer_other_bugs(const CheckedWork *checked, const char *command);

#endif
