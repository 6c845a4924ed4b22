/* What a run spent, summed over its ranks: in all, and line by line if that was counted. */
#ifndef CLINIC_TUNE_PROFILE_H
#define CLINIC_TUNE_PROFILE_H

#include "base/memory.h"
#include "finding/counts.h"

typedef LIST(LineCosts) Lines;

typedef struct {
    Counts run;  /* RUN_COUNTERS only */
    Lines lines; /* in the order of the source */
} Profile;

/* Adds an array of the probe's "costs" events, which must outlive the profile. It may be NULL. */
void profile_add(Profile *profile, json_t *events);
/* Forgets the lines of a file. */
void profile_leave_out(Profile *profile, const char *file);
Counts profile_total(const Profile *profile); /* of its lines */

/* A copy of the lines that spend any of these counters, the costliest first. */
Lines profile_ranked(const Profile *profile, CounterSet counters);

#endif
