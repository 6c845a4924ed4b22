/* Host code has a far lower limit on its CPU time than a whole rank has, so that an endless loop in it is
 * found soon. The command measures that time from outside. A rank only tells it which time does not count. */
#ifndef CLINIC_PROBE_HOST_TIME_H
#define CLINIC_PROBE_HOST_TIME_H

#include <signal.h>

/* In the launch's folder. Byte N is 1 while rank N runs host code. */
#define HOST_TIME_FILE "on-host"

/* The command sends this to a rank that it means to stop, many times, and then SIGABRT. Each takes a sample
 * of the call stack, and together they show which loop the rank is in. */
#define SAMPLE_SIGNAL (SIGRTMAX - 3)
enum { MOST_SAMPLES = 32 };

/* Around time that is the kit's or MPI's own: simulating a kernel, starting MPI. They may nest. */
void host_time_pause(void);
void host_time_resume(void);

/* Writes a "loop" event, if there are samples. */
void report_sampled_loop(void);

#endif
