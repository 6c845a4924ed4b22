/* Turns the timed calls of a run into the figures of the report. handouts/benchmarks.md gives their keys. */
#ifndef CLINIC_TIMING_FIGURES_H
#define CLINIC_TIMING_FIGURES_H

#include <jansson.h>

typedef struct {
    double median, least, most;
} Spread;

/* Of one field over the calls of a result, of which there is at least one. */
Spread spread_of(const json_t *result, const char *field);

/* One contestant's entry for a workload. `library` is the library's result on the same input. */
json_t *speed_figures(const char *code, const json_t *result, const json_t *library, const json_t *peak);
/* Where the time of the median call went. */
json_t *time_figures(const char *code, const json_t *result, int ranks);

#endif
