/* What hint and skip both begin with: a student's work, its verdict, and the bug that is likely behind that.
 */
#ifndef CLINIC_CLI_PATIENT_H
#define CLINIC_CLI_PATIENT_H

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
} Patient;

Patient patient_examine(const char *command, const Options *options);
int patient_bug_number(const Patient *patient, const Bug *bug);
/* Names the other planted bugs that give the same finding, or may be half cured, since the guess may be
 * wrong. */
void patient_offer_other_bugs(const Patient *patient, const char *command);

#endif
