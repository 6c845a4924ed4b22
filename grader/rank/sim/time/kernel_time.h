/* Predicts a kernel's time on the card, from what the simulator has seen it do. Each part of the card gives a
 * time that the kernel cannot beat: the pipes of a multiprocessor, the caches, memory, the queues of atomic
 * operations, and the chain of waits in each block. The prediction is a little more than the largest. */
#ifndef CLINIC_RANK_SIM_TIME_KERNEL_TIME_H
#define CLINIC_RANK_SIM_TIME_KERNEL_TIME_H

#include "rank/sim/machine/machine.h"

/* Call the first before a launch runs, and the second when it has ended. Then `launch->time` is set. */
void kernel_time_prepare(void);
void kernel_time_settle(Launch *launch);

/* For a call of one of NVIDIA's libraries, which is taken to come near the card's peak. */
double library_time(double bytes, double operations, unsigned element_bits);

#endif
