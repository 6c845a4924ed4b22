/* The modelled time of messages and collectives. A message takes a latency and its bytes over a bandwidth,
 * and each rank sends one at a time and receives one at a time. A collective starts when its last rank
 * arrives, and takes what the best of the usual algorithms would. But in a small one with a root, a rank
 * waits only for those that it hears from. Collectives that overlap take turns to move their bytes. Links are
 * never shared between ranks. */
#ifndef CLINIC_RANK_MPI_NETWORK_H
#define CLINIC_RANK_MPI_NETWORK_H

#include "rank/host/model_clock.h"
#include "rank/mpi/match_table.h"

typedef struct {
    double latency, gb_per_s; /* the first in milliseconds */
} Link;

Link link_between(bool same_node, bool on_devices);

/* For `bytes` in one rank's piece. */
double pattern_time(Pattern pattern, int ranks, double bytes, Link link);

/* Call the first before a send or a receive is posted, and the others when it has completed. */
void network_post(Entry *entry, bool is_send, int to_rank);
void network_sent(const Entry *send, int to_rank, bool is_synchronous, Awaited awaited);
void network_received(const Entry *send, const Entry *receive, Awaited awaited);

/* Starts a one-sided operation on a world rank, and returns when it will end. */
double network_access(int target, int64_t put_bytes, int64_t got_bytes, bool on_device);

/* The last of a meeting's ranks to arrive. */
const Entry *last_arrival(EntryId meeting, bool *spans_nodes);
void network_meet(EntryId meeting, Awaited awaited);

#endif
