/* What the checkers share. Each one is a set of hooks, and keeps its state in the notes of machine/notes.h.
 */
#ifndef CLINIC_RANK_SIM_CHECKS_CHECKERS_H
#define CLINIC_RANK_SIM_CHECKS_CHECKERS_H

#include "base/counts.h"
#include "rank/sim/checks/checks.h"
#include "rank/sim/checks/pending_findings.h"
#include "rank/sim/machine/hooks.h"

enum { TRACE_UNDEFINED = 1, TRACE_SPECULATION = 2, TRACE_LINES = 4, TRACE_FOLLOWED = 8 };

extern const Checker race_checker, undefined_checker, fault_checker, counter_checker, host_memory_checker,
    async_copy_checker, line_checker, follower, spoiler;

static inline const Work *work_of(const Path *path) { return path->warp->launch->work; }
static inline PendingFindings *findings_of(const Path *path) { return path->warp->launch->notes.findings; }

void races_take_access(const Access *access);
void races_copy(const Work *work, PendingFindings *findings, RegionSpan span, uint32_t size, bool writes);
void undefined_copy(const Work *work, PendingFindings *findings, CopyEnd to, CopyEnd from, uint32_t size);
void undefined_copied(const Work *work, CopyEnd to, CopyEnd from, uint32_t size);
void undefined_use(const Work *work, PendingFindings *findings, RegionSpan span, uint32_t size, bool writes);
void undefined_filled(const Work *work, RegionSpan span, uint32_t size);
void lend_to_kernel(const Launch *launch, const uint8_t *start, uint32_t size, bool writes);
void counters_report(void);
/* Counts a launch again, which took the kernel's totals from `before` to `after`. */
void counters_repeat(const LaunchPlan *plan, const KernelCosts *before, const KernelCosts *after);

static inline void raise_to(uint64_t *most, uint64_t value) {
    if (value > *most) *most = value;
}

static inline uint32_t thread_index(const Warp *warp, unsigned lane) { return warp->index * LANES + lane; }

#endif
