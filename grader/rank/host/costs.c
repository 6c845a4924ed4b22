#include "rank/host/costs.h"

#include "base/memory.h"
#include "rank/host/probe.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static Counts run;
static LIST(LineCosts *) lines;

bool costs_by_line(void) { return probe_settings()->profile; }

LineCosts *costs_at(Place place) {
    pthread_mutex_lock(&lock);
    size_t i = 0;
    while (i < lines.count && !place_same_line(lines.items[i]->place, place)) i++;
    if (i == lines.count) {
        LIST_ADD(lines, allocate(1, sizeof(LineCosts)));
        lines.items[i]->place = (Place){place.file, place.line, 0};
    }
    LineCosts *line = lines.items[i];
    pthread_mutex_unlock(&lock);
    return line;
}

void costs_charge(const Site *site, Counter counter, uint64_t amount) {
    LineCosts *line = costs_by_line() ? costs_at(site_place(site)) : NULL;
    pthread_mutex_lock(&lock);
    run.of[counter] += amount;
    if (line) line->counts.of[counter] += amount;
    pthread_mutex_unlock(&lock);
}

static void report(void) {
    if (!probe_run_folder() || !counts_sum(&run, RUN_COUNTERS)) return;
    Profile spent = {.run = run};
    for (size_t i = 0; i < lines.count; i++) {
        LineCosts *line = lines.items[i];
        if (counts_sum(&line->counts, ~(CounterSet)0)) LIST_ADD(spent.lines, *line);
        *line = (LineCosts){.place = line->place};
    }
    probe_event((RankEvent){.kind = EVENT_PROFILE, .profile = spent});
    free(spent.lines.items);
    run = (Counts){0};
}

__attribute__((constructor)) static void listen_to_probe(void) {
    probe_listen(PROBE_CASE_END, report);
    probe_listen(PROBE_STOPPING, report);
    atexit(report);
}
