/* Waiting, and what can be proved from it. */
#ifndef CLINIC_RANK_MPI_WAIT_H
#define CLINIC_RANK_MPI_WAIT_H

#include "rank/mpi/call.h"
#include "rank/mpi/match_table.h"

typedef enum {
    PROGRESS_BLOCKED, /* only news in the match table can change this */
    PROGRESS_WORKING, /* MPICH is at work, and may finish by itself */
    PROGRESS_DONE
} WaitProgress;

/* Tries to finish something. If blocked, it says what for in `wait`. */
typedef WaitProgress (*TryToFinish)(Call *call, void *subject, Wait *wait);

void wait_until(Call *call, TryToFinish attempt, void *subject);
/* One attempt, for the calls that do not block. */
bool poll_once(Call *call, TryToFinish attempt, void *subject);
/* The rank did something other than poll, so it is not in a loop that only polls. */
void polling_interrupted(void);

void let_mpich_work(void);
/* Around a call of MPICH's that spins until other ranks have done their part, which they cannot without a
 * core. */
void yield_while_spinning(bool spins);
bool rank_is_stuck(const RankState *state);
bool rank_is_waiting(const RankState *state); /* stuck, or polling in vain */
/* Publishes that nothing up to `news` lets this rank go on, and ends it if that completes a deadlock. */
void declare_stuck(const Call *call, Wait *wait, uint32_t news);
/* Ends this rank quietly if another has stopped the run. */
void leave_if_over(void);
/* After a fatal finding: waits a while for the other ranks to block or stop too. */
void let_others_settle(void);

/* From the ranks' states, when every rank is stuck. */
Finding describe_deadlock(void);
/* For a message between two ranks that one of them did not send, or did not receive: adds a note if that rank
 * named -1 where it meant the other. */
void relate_call_with_nobody(Finding *finding, int waiting, int absent, bool absent_sends, int tag);

#endif
