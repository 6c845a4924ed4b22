/* Ranks that use one GPU take turns at each of its engines, as processes do on a real one. They book their
 * work in a list that they share. Whoever books first goes first, which may differ from run to run; the time
 * that they all take together does not. In a lab, whose times must be the same on every run, nothing is
 * shared. */
#ifndef CLINIC_RANK_QUEUE_SHARING_H
#define CLINIC_RANK_QUEUE_SHARING_H

#include "rank/queue/engines.h"

#include <stdbool.h>

/* The earliest start, from the one that is wanted, at which no other rank has the engine. */
double sharing_first_gap(int device, Engine engine, Booking wanted);
void sharing_book(int device, Engine engine, Booking booking);

/* Around the two calls above. The first returns false, and nothing need follow, for a rank alone on its node.
 */
bool sharing_lock(void);
void sharing_unlock(void);

/* Until this is called, a device's number in the process is taken for its number in the node. */
void sharing_name_device(int device, int in_node);

#endif
