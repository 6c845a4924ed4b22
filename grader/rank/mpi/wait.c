/* The one loop in which ranks wait. A rank is stuck when it has seen all its news and still cannot go on, and
 * only a rank that is not stuck makes news. So when all are stuck, that is a proof, and no clock is involved.
 */
#include "rank/mpi/wait.h"

#include "rank/host/debugger.h"
#include "rank/host/nap.h"
#include "rank/host/probe.h"
#include "rank/host/sanitizer.h"
#include "rank/mpi/matching.h"
#include "rank/queue/scheduler.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum {
    SPINS = 20,
    FIRST_SPIN_NS = 200000,
    LONGEST_SPIN_NS = 4000000,
    SPIN_GROWTH = 16,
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

bool rank_is_stuck(const RankState *state) { return state->stuck_at == state->news; }

bool rank_is_waiting(const RankState *state) {
    return rank_is_stuck(state) || (state->polls.count > 0 && state->polls.news == state->news);
}

void declare_stuck(const Call *call, Wait *wait, uint32_t news) {
    RankState *state = own_state();
    if (state->stuck_at == news || threads_may_call() || (state->uses_nccl && !rank_has_one_thread())) return;
    wait->call = call->name;
    wait->site = call->site;
    match_table_lock();
    state->wait = *wait;
    state->stuck_at = news;
    state->wildcards.overdue = false;
    bool deadlock = !match_table->stopping;
    for (int rank = 0; rank < match_table->size; rank++)
        deadlock = deadlock && rank_is_stuck(&match_table->ranks[rank]);
    deadlock = deadlock && !choose_now();
    if (deadlock) match_table->stopping = true;
    match_table_unlock();
    if (!deadlock) return;
    Finding finding = describe_deadlock();
    probe_fatal(&finding);
}

void leave_if_over(void) {
    if (!match_table->over) return;
    debugger_stop();
    fflush(NULL);
    _exit(RANK_STOPPED_STATUS);
}

void polling_interrupted(void) {
    if (!match_table || !own_state()->polls.count) return;
    own_state()->polls.count = 0;
    if (rank_is_stuck(own_state())) wake_rank(world_rank);
}

void wait_until(Call *call, TryToFinish attempt, void *subject) {
    RankState *state = own_state();
    Wait wait = {0};
    polling_interrupted();
    for (long round = 0, since_stop = 0;; round++) {
        uint32_t news = state->news;
        scheduler_run(); /* other ranks may wait for what the GPU has queued */
        WaitProgress progress = attempt(call, subject, &wait);
        if (progress == PROGRESS_DONE) return;
        bool blocked = progress == PROGRESS_BLOCKED, spins = !blocked && round < SPINS;
        leave_if_over();
        /* MPICH may be waiting for the rank that stopped, which the match table cannot see. */
        if (match_table->stopping && ++since_stop > NAPS_FOR_A_STOPPED_PEER) blocked = true;
        if (blocked && choose_if_due(news)) continue;
        if (blocked) declare_stuck(call, &wait, news);
        call_pause();
        if (spins)
            sched_yield();
        else
            sleep_until_woken(news, blocked ? NAP_BLOCKED_NS : NAP_WORKING_NS);
        call_resume();
        if (blocked) round = 0;
        if (blocked && state->news == news)
            let_mpich_work(); /* others may need this rank's part in something */
    }
}

static _Thread_local timer_t spin_timer;
static _Thread_local volatile long spin_ns; /* 0 outside such a call */

/* The turns grow, so that a rank gets on even where a signal costs much, as under a debugger. */
static void allow_spin(void) {
    if (spin_ns < LONGEST_SPIN_NS) spin_ns += spin_ns / SPIN_GROWTH;
    timer_settime(spin_timer, 0, &(struct itimerspec){.it_value.tv_nsec = spin_ns}, NULL);
}

/* A yield would not do: Linux may well give the core straight back. */
static void nap(int signal) {
    int error = errno;
    (void)signal;
    if (spin_ns) clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){.tv_nsec = NAP_WORKING_NS}, NULL);
    allow_spin();
    errno = error;
}

void yield_while_spinning(bool spins) {
    static _Thread_local bool has_timer;
    if (!has_timer) {
        struct sigevent event = {
            .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = YIELD_SIGNAL, ._sigev_un._tid = gettid()};
        sigaction(YIELD_SIGNAL, &(struct sigaction){.sa_handler = nap, .sa_flags = SA_RESTART}, NULL);
        has_timer = timer_create(CLOCK_MONOTONIC, &event, &spin_timer) == 0;
    }
    spin_ns = spins ? FIRST_SPIN_NS : 0;
    if (has_timer) allow_spin();
}

static bool all_settled(void) {
    for (int rank = 0; rank < match_table->size; rank++) {
        const RankState *state = &match_table->ranks[rank];
        if (!state->stopped && !state->ended && !rank_is_stuck(state)) return false;
    }
    return true;
}

/* It takes no lock, since it may run in a signal handler; looking twice makes up for that. */
void let_others_settle(void) {
    if (!match_table) return;
    match_table->stopping = true;
    own_state()->stopped = true;
    for (int naps = 0, calm = 0; naps < SETTLE_NAPS && calm < 2 && !match_table->over; naps++) {
        calm = all_settled() ? calm + 1 : 0;
        nap_for(SETTLE_NAP_US);
    }
    match_table->over = true;
}
