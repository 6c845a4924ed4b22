#include "checks/checkers.h"

#include "checks/verdict.h"
#include "probe/costs.h"
#include "probe/probe.h"

#include <stdlib.h>

static const Work *running;
static bool in_trial, spoils;
static uint64_t spoiled_steps;

const Work *current_work(void) { return running; }

void checks_install(void) {
    static const Checker *const checkers[] = {
        &line_checker,        &race_checker, &undefined_checker, &fault_checker, &counter_checker,
        &host_memory_checker, NULL};
    static const Checker *const trial_checkers[] = {&spoiler, &counter_checker, NULL};
    in_trial = json_is_true(probe_setting("trial"));
    spoils = spoiler_install();
    sim_checkers = in_trial ? trial_checkers + !spoils : checkers + !costs_by_line();
    probe_listen(PROBE_CASE_END, counters_report);
    probe_listen(PROBE_STOPPING, counters_report);
    atexit(counters_report);
}

/* Spoiled values may keep a lock shut or a flag raised. Kernels then stop having any effect, so that the host
 * still gets to its answer. */
static void run_spoiled(Launch *launch) {
    uint64_t allowed = (uint64_t)probe_number_setting("spoiled_steps", 0);
    if (spoiled_steps >= allowed) return;
    launch->most_steps = allowed - spoiled_steps;
    sim_run(launch);
    spoiled_steps += launch->steps;
}

void checks_run(Launch *launch, const Work *work) {
    running = work;
    if (spoils)
        run_spoiled(launch);
    else
        sim_run(launch);
    running = NULL;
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
