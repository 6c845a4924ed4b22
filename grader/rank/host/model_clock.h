/* The rank's modelled time, in milliseconds. Simulating costs none of it. It moves on when the host computes,
 * makes a call that costs time, or waits for its GPU or for another rank. Each host thread has a clock of its
 * own, so that their waits overlap. */
#ifndef CLINIC_RANK_HOST_MODEL_CLOCK_H
#define CLINIC_RANK_HOST_MODEL_CLOCK_H

#include "base/protocol.h"
#include "rank/host/site.h"

const TimeModel *time_model(void);
static inline const CardFigures *card_figures(void) { return &time_model()->card; }
static inline bool time_is_modelled(void) { return card_figures()->gigahertz > 0; }

/* Kernels are modelled in detail only from the moment that the program may see their time. */
bool time_is_used(void);
void time_begin_use(void);
/* Says once, on stderr, that times are modelled. */
void time_label(void);

double model_now(void);
void model_spend(double milliseconds);
double model_spent_by_thread(void); /* in all, without its waits */

/* For a thread that has waited for the others. */
void model_catch_up(void);
/* Around a parallel region, in which the calling thread is one among the others. */
void model_begin_team(void);
void model_end_team(void);

typedef struct {
    SpanKind kind;
    const char *name;
    const Site *site;
    Cause cause;
} Awaited;

void model_wait_until(double end, Awaited awaited);
/* For work on a stream that has ended. */
void model_note_work(TimeSpan span, const Site *site);

/* Around the kit's own code, whose CPU time is not the program's. They may nest. */
void kit_enter(void);
void kit_leave(void);
bool in_kit(void);

/* A lab's driver calls these around the student's function: see TIMED in common/driver.h. */
void bench_start_clock(void);
void bench_stop_clock(void);

#endif
