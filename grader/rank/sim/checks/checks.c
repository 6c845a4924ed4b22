#include "rank/sim/checks/checkers.h"

#include "rank/host/costs.h"
#include "rank/host/probe.h"
#include "rank/sim/checks/short_grid.h"

#include <stdlib.h>

static bool in_trial(void) { return probe_settings()->trial.is_trial; }

static bool spoils_results(void) {
    const Trial *trial = &probe_settings()->trial;
    return trial->spoil && (trial->spoiled_rank == EVERY_RANK || trial->spoiled_rank == probe_rank());
}

void checks_install(void) {

    const Inspection *inspection = &probe_settings()->inspection;
    const Checker *const checkers[] = {
        costs_by_line() ? &line_checker : NULL,
        &race_checker,
        &undefined_checker,
        &fault_checker,
        &counter_checker,
        &host_memory_checker,
        &async_copy_checker,
        inspection->thread_count && inspection->rank == probe_rank() ? &follower : NULL};
    if (spoils_results()) sim_add_checker(&spoiler);
    for (size_t i = 0; i < COUNT_OF(checkers); i++)
        if (checkers[i] && (!in_trial() || checkers[i] == &counter_checker)) sim_add_checker(checkers[i]);

    probe_listen(PROBE_CASE_END, counters_report);
    probe_listen(PROBE_STOPPING, counters_report);
    atexit(counters_report);
}

/* Spoiled values may keep a lock shut or a flag raised. Once the trial's steps are spent, kernels stop having
 * any effect, so that the host still gets to its answer. */
static bool run_spoiled(Launch *launch) {
    static uint64_t spent;
    uint64_t allowed = (uint64_t)probe_settings()->trial.spoiled_steps;
    if (launch->blocks_begun == 0) {
        if (spent >= allowed) return true;
        launch->most_steps = allowed - spent;
    }
    if (!sim_run(launch)) return false;
    spent += launch->steps;
    return true;
}

bool checks_run(Launch *launch) {
    if (!launch->notes.findings) launch->notes.findings = allocate(1, sizeof(PendingFindings));
    if (!(spoils_results() ? run_spoiled(launch) : sim_run(launch))) return false;
    NOTIFY(release, &launch->parameters);
    if (!in_trial()) pending_deliver(launch->notes.findings, launch->failed);
    free(launch->notes.findings);
    return true;
}

void checks_copy(const Work *work, CopyEnd to, CopyEnd from, uint32_t size) {
    if (to.span.region) to.span.region->version++;
    if (in_trial()) return;
    PendingFindings findings = {0};
    if (from.span.region) races_copy(work, &findings, from.span, size, false);
    if (to.span.region) races_copy(work, &findings, to.span, size, true);
    undefined_copy(work, &findings, to, from, size);
    if (from.span.region && (!to.span.region || to.span.region->kind == MEMORY_PINNED))
        short_grid_check_download(from.span, size);
    pending_deliver(&findings, false);
}

void checks_copied(const Work *work, CopyEnd to, CopyEnd from, uint32_t size) {
    if (!in_trial()) undefined_copied(work, to, from, size);
}

void checks_use(const Work *work, RegionSpan span, uint32_t size, bool writes) {
    span.region->version += writes;
    if (in_trial()) return;
    PendingFindings findings = {0};
    races_copy(work, &findings, span, size, writes);
    undefined_use(work, &findings, span, size, writes);
    pending_deliver(&findings, false);
}

void checks_filled(const Work *work, RegionSpan span, uint32_t size) {
    span.region->version++;
    if (!in_trial()) undefined_filled(work, span, size);
}
