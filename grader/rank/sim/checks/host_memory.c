/* The host can reach managed and pinned memory while a kernel is still at work on it. What a kernel touches
 * there is therefore lent to it until the host waits. */
#include "rank/sim/checks/checkers.h"

#include <stdlib.h>

typedef struct {
    uint32_t start, end;
} HostRange;

/* Each has a note of two ranges: what was read, and what was written. */
static LIST(Region *) touched;

static void on_access(const Access *access) {
    Region *region = access->region;
    if (region->home == HOME_DEVICE) return;
    /* Volatile and acquire or release accesses are how a running kernel talks to the host on purpose. */
    if (access->op != OP_ATOMIC && mode_has(&access->instruction->mode, MOD_STRONG)) return;
    if (!region->notes[NOTE_HOST_MEMORY]) {
        region->notes[NOTE_HOST_MEMORY] = allocate(2, sizeof(HostRange));
        LIST_ADD(touched, region);
    }
    HostRange *range = (HostRange *)region->notes[NOTE_HOST_MEMORY] + (access->op != OP_LOAD);
    if (!range->end || access->lowest < range->start) range->start = access->lowest;
    if (access->highest + access->size > range->end) range->end = access->highest + access->size;
}

static const char *operation_name(const Launch *launch) {
    Function *kernel = launch->plan.kernel;
    if (!kernel->notes[NOTE_HOST_MEMORY])
        kernel->notes[NOTE_HOST_MEMORY] = format_text("kernel %.60s", launch->work->name);
    return kernel->notes[NOTE_HOST_MEMORY];
}

static void on_launch_end(Launch *launch) {
    for (size_t i = 0; i < touched.count; i++) {
        Region *region = touched.items[i];
        HostRange *ranges = region->notes[NOTE_HOST_MEMORY];
        for (unsigned writes = 0; writes < 2; writes++)
            stream_lend(launch->work->ticket,
                        &(LoanTerms){region->bytes + ranges[writes].start,
                                     ranges[writes].end - ranges[writes].start, writes, BORROWER_GPU,
                                     operation_name(launch), launch->plan.site});
        free(ranges);
        region->notes[NOTE_HOST_MEMORY] = NULL;
    }
    touched.count = 0;
}

const Checker host_memory_checker = {.access = on_access, .launch_end = on_launch_end};
