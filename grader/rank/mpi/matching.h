/* Which send each receive gets. With a named source, MPI's rules leave no choice, and the match is made at
 * once.
 *
 * A receive from MPI_ANY_SOURCE is matched only when no more sends can come: when every other rank has sent
 * one, or all ranks are waiting. The sends to choose from are then the same on every run, and the launch's
 * order (base/protocol.h) picks one. So a run replays, and another order shows what else might have happened.
 */
#ifndef CLINIC_RANK_MPI_MATCHING_H
#define CLINIC_RANK_MPI_MATCHING_H

#include "rank/mpi/match_table.h"

void post_receive(EntryId receive);
/* Returns whether a receive was already posted for it. */
bool post_send(EntryId send, int destination);
/* Returns false if it has been matched. */
bool withdraw_receive(EntryId receive);
bool withdraw_send(EntryId send, int destination);

/* The send that a receive like `wanted` would get, or 0. It is matched to `take`, unless that is 0. A probe
 * that finds nothing stays known to the other ranks until stop_looking. */
EntryId look_for_send(const Entry *wanted, EntryId take);
void stop_looking(void);

/* For a rank that cannot go on with `news`. Matches a wildcard if its time has come, and says whether it did.
 */
bool choose_if_due(uint32_t news);
/* With the lock, when every rank is stuck. */
bool choose_now(void);
/* Matches all of this rank's wildcards that have a send, without waiting. */
void choose_own_wildcards(void);
bool own_wildcard_awaits_choice(void);

/* Writes an event if a wildcard chose this send over others, or puts it in the next slot of an array. */
void log_choice(Entry *send, const Site *wildcard, bool places_by_arrival);

#endif
