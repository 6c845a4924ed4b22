#include "rank/sim/checks/pending_findings.h"

#include "rank/host/probe.h"

#include <stdlib.h>

/* One missing barrier can upset many lines. Past this many, more would only bury the first. */
enum { MOST_OF_A_KIND = 4 };

static Map raced;

Finding *pending_add(PendingFindings *pending, const Finding *finding, const Instruction *unless_raced) {
    unsigned same_kind = 0;
    for (size_t i = 0; i < pending->all.count; i++) {
        const Finding *earlier = pending->all.items[i].finding;
        if (earlier->kind != finding->kind) continue;
        if (++same_kind == MOST_OF_A_KIND || place_same_line(earlier->place, finding->place)) return NULL;
    }
    Finding *kept = allocate(1, sizeof *kept);
    *kept = *finding;
    LIST_ADD(pending->all, (PendingFinding){kept, unless_raced});
    return kept;
}

void pending_note_race(const Instruction *party) {
    if (party) map_slot(&raced, (uintptr_t)party)->number = 1;
}

void pending_deliver(PendingFindings *pending, bool fatal) {
    const Finding *last = NULL;
    for (size_t i = 0; i < pending->all.count; i++) {
        if (map_get(&raced, (uintptr_t)pending->all.items[i].unless_raced).number) continue;
        if (last) probe_report(last);
        last = pending->all.items[i].finding;
    }
    if (!last && fatal) last = pending->all.items[0].finding;
    if (last && fatal) probe_fatal(last);
    if (last) probe_report(last);
    for (size_t i = 0; i < pending->all.count; i++) free(pending->all.items[i].finding);
    free(pending->all.items);
    map_free(&pending->worded_races);
    map_free(&pending->worded_divisions);
}
