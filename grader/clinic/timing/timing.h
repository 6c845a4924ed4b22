/* One run of a benchmark program. common/bench/main.c is the other end, and explains the order's fields. */
#ifndef CLINIC_TIMING_TIMING_H
#define CLINIC_TIMING_TIMING_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

enum { LARGEST_THAT_FITS = -1 };

typedef struct {
    bool peaks, trial;
    int workload, shrink, limit, ranks;
    uint32_t seed;
} TimingOrder;

typedef struct {
    json_t *result;      /* or NULL, and then */
    const char *problem; /* says why, in words that can follow "it" */
    bool too_slow;
} Timing;

Timing time_program(const char *program, TimingOrder order);

#endif
