/* What a run spent: in all, and line by line if that was counted. */
#ifndef CLINIC_BASE_PROFILE_H
#define CLINIC_BASE_PROFILE_H

#include "base/counts.h"
#include "base/memory.h"

typedef LIST(LineCosts) CostlyLines;

typedef struct {
    Counts run;        /* RUN_COUNTERS only */
    CostlyLines lines; /* in the order of the source */
} Profile;

void profile_add(Profile *profile, const Profile *more);
/* "counters", and "lines" if there are any. */
json_t *profile_to_json(const Profile *profile);
/* The names of files point into `json`. */
Profile profile_from_json(const json_t *json);

/* Forgets the lines of a file. */
void profile_leave_out(Profile *profile, const char *file);
Counts profile_total(const Profile *profile); /* of its lines */

/* A copy of the lines that spend any of these counters, the costliest first. */
CostlyLines profile_ranked(const Profile *profile, CounterSet counters);

#endif
