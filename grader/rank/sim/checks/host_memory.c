/* The host can reach managed and pinned memory while a kernel is still at work on it. What a kernel touches
 * there is therefore lent to it until the host waits. */
#include "rank/sim/checks/checkers.h"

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
    Map numbers; /* by region, from 1 */
} HostUses;

static HostUse *use_of(const Access *access) {
    LaunchNotes *notes = &access->launch->notes;
    if (!notes->host_uses) notes->host_uses = allocate(1, sizeof(HostUses));
    HostUses *uses = notes->host_uses;
    MapValue *number = map_slot(&uses->numbers, (uintptr_t)access->region);
    if (!number->number) {
        LIST_ADD(uses->all, (HostUse){.region = access->region});
        number->number = uses->all.count;
    }
    return &uses->all.items[number->number - 1];
}

static void on_access(const Access *access) {
    if (access->region->kind == MEMORY_DEVICE) return;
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
    FunctionNotes *kernel = &launch->plan.kernel->notes;
    if (!kernel->borrower_name) kernel->borrower_name = format_text("kernel %.60s", launch->work->name);
    for (const HostUse *use = uses->all.items; use < uses->all.items + uses->all.count; use++)
        for (unsigned writes = 0; writes < 2; writes++) {
            HostRange range = use->ranges[writes];
            stream_lend(launch->work->ticket,
                        &(LoanTerms){use->region->bytes + range.start, range.end - range.start, writes,
                                     BORROWER_GPU, kernel->borrower_name, launch->plan.site});
        }
    map_free(&uses->numbers);
    free(uses->all.items);
    free(uses);
}

const Checker host_memory_checker = {.access = on_access, .launch_end = on_launch_end};
