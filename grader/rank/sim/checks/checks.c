#include "rank/sim/checks/checkers.h"

#include "rank/host/costs.h"
#include "rank/host/probe.h"
#include "rank/sim/checks/verdict.h"

#include <stdlib.h>

static bool in_trial, spoils;
static uint64_t spoiled_steps;

void checks_install(void) {
    static const Checker *const checkers[] = {
        &line_checker,        &race_checker, &undefined_checker, &fault_checker, &counter_checker,
        &host_memory_checker, NULL};
    static const Checker *const trial_checkers[] = {&spoiler, &counter_checker, NULL};
    const Trial *trial = &probe_settings()->trial;
    in_trial = trial->is_trial;
    spoils = trial->spoil && (trial->spoiled_rank == EVERY_RANK || trial->spoiled_rank == probe_rank());
    sim_checkers = in_trial ? trial_checkers + !spoils : checkers + !costs_by_line();
    probe_listen(PROBE_CASE_END, counters_report);
    probe_listen(PROBE_STOPPING, counters_report);
    atexit(counters_report);
}

/* Spoiled values may keep a lock shut or a flag raised. Kernels then stop having any effect, so that the host
 * still gets to its answer. */
static void run_spoiled(Launch *launch) {
    uint64_t allowed = (uint64_t)probe_settings()->trial.spoiled_steps;
    if (spoiled_steps >= allowed) return;
    launch->most_steps = allowed - spoiled_steps;
    sim_run(launch);
    spoiled_steps += launch->steps;
}

void checks_run(Launch *launch) {
    if (spoils)
        run_spoiled(launch);
    else
        sim_run(launch);
    NOTIFY(release, &launch->parameters);
    if (!in_trial) verdict_deliver(launch->failed);
}

void checks_copy(const Work *work, Span to, Span from, uint32_t size) {
    if (in_trial) return;
    if (from.region) races_copy(work, from, size, false);
    if (to.region) races_copy(work, to, size, true);
    undefined_copy(work, to, from, size);
    verdict_deliver(false);
}
