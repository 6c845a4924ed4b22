/* Between two fences, one-sided operations take effect in any order. So two that touch the same bytes of a
 * window race, unless both only read or both are atomic. Puts of the same value are let pass, as stores in a
 * kernel are. */
#include "rank/host/probe.h"
#include "rank/mpi/meeting.h"
#include "rank/mpi/window.h"

#include <inttypes.h>
#include <stdlib.h>

/* Of the accesses that begin inside one, only this many are compared with it. */
enum { MOST_RIVALS = 256 };

typedef struct {
    int rank;
    LIST(RemoteAccess) accesses;
} TargetAccesses;

static void take_own(int origin, const Payload *bytes, void *context) {
    TargetAccesses *target = context;
    RemoteAccess *all = allocate((size_t)bytes->size + 1, 1);
    (void)origin;
    payload_read(bytes, 0, all, bytes->size);
    for (size_t i = 0; i < (size_t)bytes->size / sizeof *all; i++)
        if (all[i].target == target->rank) LIST_ADD(target->accesses, all[i]);
    free(all);
}

static int by_start(const void *first, const void *second) {
    const RemoteAccess *a = first, *b = second;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start) : a->origin - b->origin;
}

static bool reads(const RemoteAccess *access) {
    return access->kind == REMOTE_GET || access->kind == REMOTE_ATOMIC_READ;
}

static bool conflict(const RemoteAccess *a, const RemoteAccess *b) {
    if ((reads(a) && reads(b)) || (a->kind >= REMOTE_ACCUMULATE && b->kind >= REMOTE_ACCUMULATE))
        return false;
    return !(a->kind == REMOTE_PUT && b->kind == REMOTE_PUT && a->start == b->start && a->end == b->end &&
             a->digest == b->digest);
}

static void report(const RemoteAccess *a, const RemoteAccess *b) {
    Finding finding = call_finding(
        &(Call){.site = b->site}, KIND_RACE,
        "Between two fences, puts and gets happen in any order. Give each rank a place of its own in the "
        "window, put a fence between the two, or combine the values with MPI_Accumulate.");
    finding_say(finding.message, "race on a window between %s and %s", a->call, b->call);
    finding_say(finding.detail, "rank %d %s byte %" PRId64 " of rank %d's window", b->origin,
                reads(b) ? "reads" : "writes", b->start, b->target);
    finding_relate(&finding, site_place(&a->site), "rank %d %s it here, with no fence between the two",
                   a->origin, reads(a) ? "reads" : "writes");
    probe_report(&finding);
}

void meet_at_fence(Call *call, Window *window) {
    TargetAccesses target = {.rank = window->comm->rank};
    meet_and_share(call, window->comm, window->since_fence.items,
                   window->since_fence.count * sizeof(RemoteAccess), take_own, &target);
    window->since_fence.count = 0;
    if (!target.accesses.count) return;
    RemoteAccess *first = target.accesses.items, *end = first + target.accesses.count;
    qsort(first, target.accesses.count, sizeof *first, by_start);
    bool found = false;
    for (const RemoteAccess *a = first; a < end && !found; a++)
        for (const RemoteAccess *b = a + 1; b < end && b - a <= MOST_RIVALS && b->start < a->end && !found;
             b++)
            if ((found = conflict(a, b))) report(a, b);
    free(first);
}
