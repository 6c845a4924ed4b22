/* The one loop in which ranks wait. A rank is stuck when it has seen all its news and still cannot go on, and
 * only a rank that is not stuck makes news. So when all are stuck, that is a proof, and no clock is involved.
 */
#include "rank/mpi/wait.h"

#include "rank/host/probe.h"
#include "rank/host/sanitizer.h"

#include <sched.h>
#include <stdio.h>
#include <unistd.h>

enum {
    SPINS = 20,
    NAP_WORKING_NS = 50000,
    NAP_BLOCKED_NS = 2000000,
    NAPS_FOR_A_STOPPED_PEER = 4000,
    SETTLE_NAP_US = 1000,
    SETTLE_NAPS = 3000
};

void let_mpich_work(void) {
    int found = 0;
    sanitizer_trusts_caller++;
    REAL(Iprobe)(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    sanitizer_trusts_caller--;
}

bool seat_is_stuck(const Seat *seat) { return seat->stuck_at == seat->news; }

void declare_stuck(const Call *call, Wait *wait, uint32_t news) {
    Seat *seat = own_seat();
    if (seat->stuck_at == news || threads_may_call()) return;
    wait->call = call->name;
    wait->site = call->site;
    board_lock();
    seat->wait = *wait;
    seat->stuck_at = news;
    bool deadlock = !board->stopping;
    for (int rank = 0; rank < board->size; rank++) deadlock = deadlock && seat_is_stuck(&board->seats[rank]);
    if (deadlock) board->stopping = true;
    board_unlock();
    if (!deadlock) return;
    Finding finding = describe_deadlock();
    probe_fatal(&finding);
}

void leave_if_over(void) {
    if (!board->over) return;
    fflush(NULL);
    _exit(RANK_STOPPED_STATUS);
}

void polling_interrupted(void) {
    if (!board || !own_seat()->polls.count) return;
    own_seat()->polls.count = 0;
    if (seat_is_stuck(own_seat())) board_tell(world_rank);
}

void wait_until(Call *call, Attempt attempt, void *subject) {
    Seat *seat = own_seat();
    Wait wait = {0};
    polling_interrupted();
    for (long round = 0, since_stop = 0;; round++) {
        uint32_t news = seat->news;
        WaitProgress progress = attempt(call, subject, &wait);
        if (progress == PROGRESS_DONE) return;
        bool blocked = progress == PROGRESS_BLOCKED, spins = !blocked && round < SPINS;
        leave_if_over();
        /* MPICH may be waiting for the rank that stopped, which the board cannot see. */
        if (board->stopping && ++since_stop > NAPS_FOR_A_STOPPED_PEER) blocked = true;
        if (blocked) declare_stuck(call, &wait, news);
        call_pause();
        if (spins)
            sched_yield();
        else
            board_sleep(news, blocked ? NAP_BLOCKED_NS : NAP_WORKING_NS);
        call_resume();
        if (blocked) round = 0;
        if (blocked && seat->news == news)
            let_mpich_work(); /* others may need this rank's part in something */
    }
}

static bool all_settled(void) {
    for (int rank = 0; rank < board->size; rank++) {
        const Seat *seat = &board->seats[rank];
        if (!seat->stopped && !seat->ended && !seat_is_stuck(seat)) return false;
    }
    return true;
}

/* It takes no lock, since it may run in a signal handler; looking twice makes up for that. */
void let_others_settle(void) {
    if (!board) return;
    board->stopping = true;
    own_seat()->stopped = true;
    for (int naps = 0, calm = 0; naps < SETTLE_NAPS && calm < 2 && !board->over; naps++) {
        calm = all_settled() ? calm + 1 : 0;
        usleep(SETTLE_NAP_US);
    }
    board->over = true;
}
