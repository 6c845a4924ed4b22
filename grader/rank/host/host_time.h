/* Host code has a far lower limit on its CPU time than a whole rank has, so that an endless loop in it is
 * found soon. The command measures that time from outside. A rank only tells it which time does not count. */
#ifndef CLINIC_RANK_HOST_HOST_TIME_H
#define CLINIC_RANK_HOST_HOST_TIME_H

/* Around time that is the kit's or MPI's own: simulating a kernel, starting MPI. They may nest. */
void host_time_pause(void);
void host_time_resume(void);

/* Writes an event, if there are samples. */
void report_sampled_loop(void);

#endif
