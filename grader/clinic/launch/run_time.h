/* A launch in modelled time: what each rank did when, and the chain of it that decided when the run ended. */
#ifndef CLINIC_LAUNCH_RUN_TIME_H
#define CLINIC_LAUNCH_RUN_TIME_H

#include "clinic/launch/trace.h"

typedef struct {
    TimeSpan span;
    double critical_from, critical_until; /* its part of the critical path; equal if it has none */
} PlacedSpan;

typedef LIST(PlacedSpan) PlacedSpans;

typedef struct {
    int ranks;
    PlacedSpans of_rank[MOST_RANKS];
    double end;
    double critical[SPAN_KINDS]; /* how much of that path is of each kind */
    bool is_cut_short;           /* a rank had more than MOST_SPANS */
    bool waits_for_shared_gpu;   /* somewhere on that path */
} Timeline;

Timeline trace_timeline(const Trace *trace);

/* The longest total and the longest time in kernels of any rank, and the mean time in communication. */
Elapsed trace_elapsed(const Trace *trace, int index);

#endif
