/* Keeps ranks in step by the work that their GPUs have done. With more ranks than cores, one worker of a task
 * farm could otherwise take every task while the others wait for a core, and the judge would find the work
 * unshared on a busy machine only. */
#include "rank/host/probe.h"
#include "rank/mpi/wait.h"

/* The match table cannot see a rank that waits inside MPICH, or sleeps, so patience has an end in each case.
 */
enum { NAP_NS = 200000, NAPS_IN_A_CASE = 5000 };

static int naps;

static bool someone_lags(uint64_t steps) {
    for (const RankState *state = match_table->ranks; state < match_table->ranks + match_table->size; state++)
        if (state->steps + state->steps / 2 < steps && !rank_is_waiting(state)) return true;
    return false;
}

/* After a kernel: waits for the ranks that are well behind and could catch up. */
static void keep_pace(uint64_t steps_in_case) {
    if (mpi_stage != STAGE_RUNNING || !probe_settings()->pace) return;
    own_state()->steps = steps_in_case;
    /* Looking twice catches a rank that is woken just after the first look has passed it. */
    for (int calm = 0; calm < 2 && naps < NAPS_IN_A_CASE && !match_table->stopping;) {
        calm = someone_lags(steps_in_case) ? 0 : calm + 1;
        if (calm) continue;
        naps++;
        if (rank_has_one_thread()) let_mpich_work(); /* a rank that lags may wait for this one's window */
        sleep_until_woken(own_state()->news, NAP_NS);
    }
}

static void end_case(void) {
    naps = 0;
    if (match_table) own_state()->steps = 0;
}

__attribute__((constructor)) static void listen_to_probe(void) {
    probe_listen(PROBE_CASE_END, end_case);
    probe_listen_to_steps(keep_pace);
}
