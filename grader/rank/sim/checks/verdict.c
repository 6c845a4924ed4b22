#include "rank/sim/checks/verdict.h"

#include "rank/host/probe.h"

#include <stdlib.h>

/* One missing barrier can upset many lines. Past this many, more would only bury the first. */
enum { MOST_OF_A_KIND = 4 };

typedef struct {
    Finding *finding;
    const Instruction *unless_raced;
} Pending;

static LIST(Pending) pending;
static Map raced;
static const Instruction *explained;

Finding *verdict_add(const Finding *finding, const Instruction *unless_raced) {
    unsigned same_kind = 0;
    for (size_t i = 0; i < pending.count; i++) {
        const Finding *earlier = pending.items[i].finding;
        if (earlier->kind != finding->kind) continue;
        if (++same_kind == MOST_OF_A_KIND || place_same_line(earlier->place, finding->place)) return NULL;
    }
    Finding *kept = allocate(1, sizeof *kept);
    *kept = *finding;
    LIST_ADD(pending, (Pending){kept, unless_raced});
    return kept;
}

void verdict_note_race(const Instruction *party) {
    if (party) map_slot(&raced, (uintptr_t)party)->number = 1;
}

void verdict_explain(const Instruction *instruction) { explained = instruction; }
bool verdict_explains(const Instruction *instruction) { return instruction == explained; }

void verdict_deliver(bool fatal) {
    const Finding *last = NULL;
    for (size_t i = 0; i < pending.count; i++) {
        if (map_get(&raced, (uintptr_t)pending.items[i].unless_raced).number) continue;
        if (last) probe_report(last);
        last = pending.items[i].finding;
    }
    if (!last && fatal) last = pending.items[0].finding;
    if (last && fatal) probe_fatal(last);
    if (last) probe_report(last);
    while (pending.count) free(pending.items[--pending.count].finding);
    explained = NULL;
}
