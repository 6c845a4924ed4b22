/* A run's modelled time: in words, as a page with a timeline, and as a trace for Perfetto. */
#ifndef CLINIC_REPORT_TIMELINE_H
#define CLINIC_REPORT_TIMELINE_H

#include "clinic/launch/run_time.h"

#include <stdio.h>

typedef struct {
    const char *card;
    Elapsed elapsed;
    bool is_of_lab; /* so that `elapsed` is of the student's function alone */
    Timeline timeline;
    const Kernels *kernels;
    const Profile *profile;
} TimedRun;

void print_kernel_times(FILE *stream, const Kernels *kernels);
void print_timed_run(FILE *stream, const TimedRun *run);
void write_timeline_page(const char *path, const TimedRun *run);
/* In the Chrome trace format. */
json_t *timeline_as_trace(const Timeline *timeline);

void write_time_style(FILE *page, const void *unused); /* a template's gap */

#endif
