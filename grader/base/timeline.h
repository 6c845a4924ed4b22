/* What ranks report of modelled time. All of it is in milliseconds, on one clock that every rank shares. */
#ifndef CLINIC_BASE_TIMELINE_H
#define CLINIC_BASE_TIMELINE_H

#include "base/finding.h"
#include "base/phrase.h"

/* What limits a kernel. */
typedef enum {
    BOUND_LAUNCH,
    BOUND_FEW_WARPS,
    BOUND_LATENCY,
    BOUND_BLOCKS,
    BOUND_ISSUE,
    BOUND_DOUBLES,
    BOUND_SPECIALS,
    BOUND_TENSORS,
    BOUND_L1,
    BOUND_CONSTANTS,
    BOUND_LOCALS,
    BOUND_L2,
    BOUND_MEMORY,
    BOUND_ATOMICS,
    BOUND_BUS,
    BOUND_PEER,
    BOUND_MANAGED,
    BOUNDS
} Bound;

const char *bound_name(Bound bound);  /* in JSON */
const char *bound_words(Bound bound); /* for a student */
Bound bound_named(const char *name);

typedef struct {
    double milliseconds;
    double share; /* of the card that it keeps from other kernels, from 0 to 1 */
    double wave;  /* the time from one round of blocks to the next */
    Bound bound;
    int occupancy;    /* the percentage of the card's room for warps that it fills */
    bool is_modelled; /* or else only guessed, since the program had not looked at a clock */
} KernelTime;

typedef enum {
    SPAN_HOST,
    SPAN_WAIT_FOR_GPU,
    SPAN_COMMUNICATION,
    SPAN_KERNEL,
    SPAN_COPY,
    SPAN_NCCL,
    SPAN_KINDS
} SpanKind;

const char *span_kind_name(SpanKind kind);

/* Where a span's last need was met. */
typedef struct {
    int rank;
    bool on_gpu;
    double at;
} Cause;

/* One stretch of a host's time, or one piece of a stream's work. */
typedef struct {
    SpanKind kind;
    const char *name;
    Place place;
    int device, stream; /* of work */
    double start, end;
    Cause cause; /* of the start of work, or of the end of a wait */
} TimeSpan;

static inline bool span_is_on_gpu(const TimeSpan *span) { return span->kind >= SPAN_KERNEL; }

enum { MOST_SPANS = 5000 }; /* of a rank */

/* One rank's run; or in a lab, the calls of the student's function. */
typedef struct {
    double total, communication, kernels;
} Elapsed;

json_t *span_to_json(const TimeSpan *span);
TimeSpan span_from_json(json_t *json); /* whose texts it points into */
json_t *elapsed_to_json(const Elapsed *elapsed);
Elapsed elapsed_from_json(const json_t *json);

Phrase time_phrase(double milliseconds); /* "41.2 us", "3.10 ms" */

#endif
