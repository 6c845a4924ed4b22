/* The probe is the checkers' one way in and out of a rank: it reads the launch's settings and writes the
 * rank's events, as base/protocol.h defines them. Outside the command, events go to stderr. */
#ifndef CLINIC_RANK_HOST_PROBE_H
#define CLINIC_RANK_HOST_PROBE_H

#include "base/protocol.h"

int probe_rank(void);
const char *probe_run_folder(void); /* NULL outside the command */
const Settings *probe_settings(void);

/* Writes an event, in the case that is running. */
void probe_event(RankEvent event);

/* Within a case, only the first finding of a kind at a line is written. */
void probe_report(const Finding *finding);
/* The same, for any kind of event that holds a finding. */
void probe_report_as(RankEventKind kind, const Finding *finding);
/* A likely mistake, which costs no marks. It is dropped unless its place is the student's. */
void probe_warn(Finding *warning);
/* Only a case's first few hundred are written. */
void probe_choice(OrderChoice choice);
bool probe_in_case(void);

/* For a fault after which going on would only mislead. */
_Noreturn void probe_fatal(const Finding *finding);
_Noreturn void probe_unsupported(Place place, const char *format, ...) __attribute__((format(printf, 2, 3)));

_Noreturn void probe_machine_trouble(const char *what);

typedef enum {
    PROBE_CASE_BEGIN,
    PROBE_CASE_END,
    PROBE_STOPPING, /* after a fatal finding is written, before the rank exits */
    PROBE_MOMENTS
} ProbeMoment;

void probe_listen(ProbeMoment moment, void (*listener)(void));

/* After each simulated kernel, with the steps that the case has taken so far. There is one listener. */
void probe_announce_steps(uint64_t steps);
void probe_listen_to_steps(void (*listener)(uint64_t steps));

/* Called by lab drivers, which declare them weak so that they also link without the grader. */
void clinic_case_begin(int index);
void clinic_case_end(void);
void clinic_machine_trouble(const char *what);

#endif
