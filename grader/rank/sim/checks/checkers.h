/* What the checkers share. Each one is a set of hooks, and has its own note on regions, blocks and frames. */
#ifndef CLINIC_RANK_SIM_CHECKS_CHECKERS_H
#define CLINIC_RANK_SIM_CHECKS_CHECKERS_H

#include "rank/sim/checks/checks.h"
#include "rank/sim/machine/hooks.h"

enum {
    NOTE_RACES,
    NOTE_UNDEFINED,
    NOTE_COUNTERS,
    NOTE_HOST_MEMORY,
    NOTE_REGISTER_USES,
    NOTE_LINES,
    NOTES_IN_USE
};
_Static_assert((int)NOTES_IN_USE <= (int)CHECKER_NOTES, "each checker needs a note of its own");

enum { TRACE_UNDEFINED = 1, TRACE_SPECULATION = 2, TRACE_LINES = 4 };

extern const Checker race_checker, undefined_checker, fault_checker, counter_checker, host_memory_checker,
    line_checker, spoiler;

static inline const Work *work_of(const Path *path) { return path->warp->launch->work; }

void races_copy(const Work *work, Span span, uint32_t size, bool writes);
void undefined_copy(const Work *work, Span to, Span from, uint32_t size);
void counters_report(void);

static inline void raise_to(uint64_t *most, uint64_t value) {
    if (value > *most) *most = value;
}

static inline uint32_t thread_index(const Warp *warp, unsigned lane) { return warp->index * LANES + lane; }

#endif
