/* The kit's own short waits. usleep would count as the program's, on its modelled clock. */
#ifndef CLINIC_RANK_HOST_NAP_H
#define CLINIC_RANK_HOST_NAP_H

#include <time.h>

static inline void nap_for(long microseconds) {
    clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){.tv_nsec = 1000 * microseconds}, NULL);
}

#endif
