#include "checks/checkers.h"

#include "checks/verdict.h"
#include "probe/costs.h"
#include "probe/probe.h"

#include <stdlib.h>

static const Work *running;

const Work *current_work(void) { return running; }

void checks_install(void) {
    static const Checker *const checkers[] = {
        &line_checker,        &race_checker, &undefined_checker, &fault_checker, &counter_checker,
        &host_memory_checker, NULL};
    sim_checkers = costs_by_line() ? checkers : checkers + 1;
    probe_listen(PROBE_CASE_END, counters_report);
    probe_listen(PROBE_STOPPING, counters_report);
    atexit(counters_report);
}

void checks_run(Launch *launch, const Work *work) {
    running = work;
    sim_run(launch);
    running = NULL;
    NOTIFY(release, &launch->parameters);
    verdict_deliver(launch->failed);
}

void checks_copy(const Work *work, Span to, Span from, uint32_t size) {
    if (from.region) races_copy(work, from, size, false);
    if (to.region) races_copy(work, to, size, true);
    undefined_copy(work, to, from, size);
    verdict_deliver(false);
}
