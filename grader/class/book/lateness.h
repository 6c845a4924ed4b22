/* Deadlines, extensions and penalties. Work is late only where something shows that it is. */
#ifndef CLINIC_CLASS_BOOK_LATENESS_H
#define CLINIC_CLASS_BOOK_LATENESS_H

#include "class/book/owners.h"

typedef struct {
    time_t deadline; /* 0 for none */
    double penalty;
    bool in_percent, daily; /* of the score, or else in points; for each day begun, or else once */
    bool file_times;        /* a file's own time says when it came */
} LatePolicy;

typedef struct {
    int days;         /* 0 if it is not late */
    bool unknown;     /* there is a deadline, and nothing says when the work came */
    const char *note; /* or NULL */
} Lateness;

/* Either text may be NULL. A bad one ends the process. */
LatePolicy late_policy(const char *deadline, const char *penalty, bool file_times);
/* What the download says, filled in from the roster or the file. */
Arrival arrival_of(const LatePolicy *policy, const Claim *claim, const Sent *sent);
/* `person` may be NULL. */
Lateness lateness_of(const LatePolicy *policy, const Enrolled *person, Arrival arrival);
double after_penalty(const LatePolicy *policy, Lateness lateness, double score);

#endif
