/* The wall clock, for waiting and for deadlines. No mark may rest on it unless the user asks. */
#ifndef CLINIC_SYSTEM_CLOCK_H
#define CLINIC_SYSTEM_CLOCK_H

#include <stdbool.h>
#include <time.h>

static inline double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* A deadline of 0 never passes. */
static inline bool is_past(double deadline) { return deadline > 0 && seconds_now() > deadline; }

#endif
