/* What a budget can be set on: a sum of counters, with the words that explain it. */
#ifndef CLINIC_JUDGE_MEASURES_H
#define CLINIC_JUDGE_MEASURES_H

#include "base/counts.h"

typedef struct {
    const char *name;    /* in a manifest */
    const char *words;   /* "warp instructions" */
    CounterSet counters; /* none for a measure of time */
    PictureKind picture;
    const char *(*remark)(const LineCosts *line);
    const char *idea;   /* why it costs time */
    const char *advice; /* the usual cure, for a budget that has no hints of its own */
} Measure;

uint64_t measure_spent(const Measure *measure, const Counts *counts, Elapsed elapsed);
const Measure *measure_named(const char *name); /* or NULL */
const char *measure_names(void);

/* The line's most wasteful access of that kind; empty if it has none. */
Picture picture_of_line(const LineCosts *line, PictureKind kind);

#endif
