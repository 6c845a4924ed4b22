/* The host can reach managed and pinned memory while a kernel is still at work on it. What a kernel touches
 * there is therefore lent to it until the host waits. */
#include "rank/sim/checks/checkers.h"
#include "rank/sim/checks/footprint.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t start, end;
} HostRange;

typedef struct {
    Region *region;
    HostRange ranges[2]; /* what was read, and what was written */
} HostUse;

typedef struct HostUses {
    LIST(HostUse) all;
    Map numbers;     /* by region, from 1 */
    bool has_fenced; /* for the whole system */
    bool signals;    /* it raised a flag for the host behind a fence, so the host may use its results without
                        waiting */
} HostUses;

static HostUses *uses_of(Launch *launch) {
    if (!launch->notes.host_uses) launch->notes.host_uses = allocate(1, sizeof(HostUses));
    return launch->notes.host_uses;
}

static void on_fence(const Path *path, Mask lanes) {
    (void)lanes;
    uses_of(path->warp->launch)->has_fenced |= strstr(path->next->ptx->opcode, ".sys") != NULL;
}

static HostUse *use_of(const Access *access) {
    HostUses *uses = uses_of(access->launch);
    MapValue *number = map_slot(&uses->numbers, (uintptr_t)access->region);
    if (!number->number) {
        LIST_ADD(uses->all, (HostUse){.region = access->region});
        number->number = uses->all.count;
    }
    return &uses->all.items[number->number - 1];
}

void lend_to_kernel(const Launch *launch, const uint8_t *start, uint32_t size, bool writes) {
    FunctionNotes *kernel = &launch->plan.kernel->notes;
    if (!kernel->borrower_name) kernel->borrower_name = format_text("kernel %.60s", launch->work->name);
    stream_lend(launch->work->ticket,
                &(LoanTerms){start, size, writes, BORROWER_GPU, kernel->borrower_name, launch->plan.site});
}

static void on_access(const Access *access) {
    if (access->launch->notes.footprint) footprint_note(access);
    if (access->region->kind == MEMORY_DEVICE) return;
    const Mode *mode = &access->instruction->mode;
    HostUses *uses = uses_of(access->launch);
    if (access->op != OP_LOAD && (access->op == OP_ATOMIC || mode_has(mode, MOD_STRONG)))
        uses->signals |= uses->has_fenced || mode_has(mode, MOD(RELEASE) | MOD(ACQ_REL));
    /* Volatile and acquire or release accesses are how a running kernel talks to the host on purpose. */
    if (access->op != OP_ATOMIC && mode_has(&access->instruction->mode, MOD_STRONG)) return;
    /* So are atomics of the whole system, which the host may share. */
    if (access->op == OP_ATOMIC && strstr(access->instruction->ptx->opcode, ".sys")) return;
    HostRange *range = &use_of(access)->ranges[access->op != OP_LOAD];
    if (!range->end || access->lowest < range->start) range->start = access->lowest;
    if (access->highest + access->size > range->end) range->end = access->highest + access->size;
}

static void on_launch_end(Launch *launch) {
    HostUses *uses = launch->notes.host_uses;
    if (!uses) return;
    for (const HostUse *use = uses->all.items; !uses->signals && use < uses->all.items + uses->all.count;
         use++)
        for (unsigned writes = 0; writes < 2; writes++) {
            HostRange range = use->ranges[writes];
            lend_to_kernel(launch, use->region->bytes + range.start, range.end - range.start, writes);
        }
    map_free(&uses->numbers);
    free(uses->all.items);
    free(uses);
}

const Checker host_memory_checker = {.access = on_access, .fence = on_fence, .launch_end = on_launch_end};
