/* The one-sided operations. Each only starts: its buffers are lent until a fence, an unlock or a flush. */
#include "rank/host/probe.h"
#include "rank/host/sanitizer.h"
#include "rank/host/shadow.h"
#include "rank/mpi/network.h"
#include "rank/mpi/window.h"

#include <inttypes.h>
#include <math.h>

/* In one epoch. Later ones go unchecked. */
enum { MOST_REMOTE_ACCESSES = 1 << 12, MOST_ORIGIN_BUFFERS = 1 << 16 };

/* One side of an operation. On the target's side, `base` is not used. */
typedef struct {
    const void *base;
    int count;
    MPI_Datatype type;
} TypedItems;

typedef struct {
    RemoteKind kind;
    TypedItems given, fetched, remote;
    int target;
    MPI_Aint displacement;
    Buffer given_buffer, fetched_buffer;
} RemoteOperation;

static _Noreturn void report_outside(const Call *call, const RemoteOperation *operation, int64_t start,
                                     int64_t end, WindowPart part) {
    Finding finding = call_finding(call, KIND_OUT_OF_BOUNDS,
                                   "A displacement counts in the units that the target gave when it made the "
                                   "window, and the window's size is in bytes.");
    finding_say(finding.message, "%s reaches outside the window of rank %d", call->name, operation->target);
    finding_say(finding.detail,
                "rank %d asks for bytes %" PRId64 " to %" PRId64 " of a window of %" PRId64 " bytes",
                world_rank, start, end - 1, part.size);
    probe_fatal(&finding);
}

static bool check_target(Call *call, Window *window, const RemoteOperation *operation, uint64_t digest) {
    WindowPart part = window->parts[operation->target];
    Buffer remote;
    if (!buffer_describe(call, &remote, NULL, operation->remote.count, operation->remote.type, false))
        return false;
    remote.base = (uintptr_t)(operation->displacement * (part.unit ? part.unit : 1));
    for (BufferStretch stretch = {0}; buffer_next(&remote, &stretch);) {
        int64_t start = (intptr_t)stretch.start, end = start + (int64_t)stretch.size;
        if (part.unit && (start < 0 || end > part.size)) report_outside(call, operation, start, end, part);
        if (window->other_epochs || window->since_fence.count == MOST_REMOTE_ACCESSES) continue;
        LIST_ADD(window->since_fence,
                 (RemoteAccess){operation->kind, call->name, call->site, window->comm->rank,
                                operation->target, start, end, digest});
    }
    return true;
}

static bool check_origin(Call *call, Buffer *buffer, TypedItems items, bool written) {
    if (!buffer_describe(call, buffer, items.base, items.count, items.count ? items.type : MPI_BYTE, written))
        return false;
    check_declared_type(call, buffer, call->declared[0]);
    return check_memory(call, buffer);
}

/* MPICH may copy the bytes at once, and the sanitizer takes milliseconds over each copy of lent memory. So
 * the marks of any earlier loan go until it has returned. */
static void lift_marks(const Buffer *buffer) {
    for (BufferStretch stretch = {0}; buffer_next(buffer, &stretch);)
        shadow_unmark((uintptr_t)stretch.start, (uintptr_t)stretch.start + stretch.size, MARK_READ_ONLY);
}

static bool begin(Call *call, Window *window, RemoteOperation *operation) {
    if (!check_rank(call, window->comm, operation->target, "target") ||
        !check_origin(call, &operation->given_buffer, operation->given, false) ||
        !check_origin(call, &operation->fetched_buffer, operation->fetched, true))
        return false;
    lift_marks(&operation->given_buffer);
    const Buffer *given = &operation->given_buffer, *fetched = &operation->fetched_buffer;
    window->busy_until =
        fmax(window->busy_until,
             network_access(window->comm->peers[operation->target], buffer_bytes(given),
                            buffer_bytes(fetched), given->device_allocation || fetched->device_allocation));
    return check_target(call, window, operation, buffer_digest(&operation->given_buffer));
}

/* A buffer may lie in this rank's own part of the window, where others can change it. So it is never sealed.
 */
static void lend(Call *call, Window *window, const Buffer *buffer, int target) {
    if (!buffer->count || window->lent.count == MOST_ORIGIN_BUFFERS) return;
    OriginBuffer origin = {lease_begin(call, buffer, false, BORROWER_WINDOW), *call, target, {0}};
    device_uses_move(&origin.device_uses, &call->device_uses);
    LIST_ADD(window->lent, origin);
}

static void *viewed_item(Call *call, const void *base, MPI_Datatype type) {
    Buffer buffer;
    if (mirrored_allocation(base)) check_origin(call, &buffer, (TypedItems){base, 1, type}, false);
    return host_view(base);
}

#define ONE_SIDED(name, parameters, arguments, ...)                                                          \
    ENTRY(name, SPREAD parameters, MPI_Win win) {                                                            \
        CALL(name);                                                                                          \
        Window *window = target == MPI_PROC_NULL ? NULL : window_find(win);                                  \
        RemoteOperation operation = {__VA_ARGS__, .target = target, .displacement = displacement};           \
        if (window && !begin(&call, window, &operation)) return call.error;                                  \
        sanitizer_trusts_caller++;                                                                           \
        int result = UNLOCKED(name, (SPREAD arguments, win));                                                \
        sanitizer_trusts_caller--;                                                                           \
        if (window) lend(&call, window, &operation.given_buffer, target);                                    \
        if (window) lend(&call, window, &operation.fetched_buffer, target);                                  \
        return result;                                                                                       \
    }
#define TARGET int target, MPI_Aint displacement, int target_count, MPI_Datatype target_type
#define TARGET_ARGUMENTS target, displacement, target_count, target_type
#define REMOTE .remote = {NULL, target_count, target_type}

ONE_SIDED(Put, (const void *base, int count, MPI_Datatype type, TARGET),
          (host_view(base), count, type, TARGET_ARGUMENTS), REMOTE_PUT, .given = {base, count, type}, REMOTE)
ONE_SIDED(Get, (void *base, int count, MPI_Datatype type, TARGET),
          (host_view(base), count, type, TARGET_ARGUMENTS), REMOTE_GET, .fetched = {base, count, type},
          REMOTE)
ONE_SIDED(Accumulate, (const void *base, int count, MPI_Datatype type, TARGET, MPI_Op op),
          (host_view(base), count, type, TARGET_ARGUMENTS, op), REMOTE_ACCUMULATE,
          .given = {base, count, type}, REMOTE)
ONE_SIDED(Get_accumulate,
          (const void *base, int count, MPI_Datatype type, void *old, int old_count, MPI_Datatype old_type,
           TARGET, MPI_Op op),
          (host_view(base), count, type, host_view(old), old_count, old_type, TARGET_ARGUMENTS, op),
          op == MPI_NO_OP ? REMOTE_ATOMIC_READ : REMOTE_ACCUMULATE,
          .given = {base, op == MPI_NO_OP ? 0 : count, type}, .fetched = {old, old_count, old_type}, REMOTE)
ONE_SIDED(Fetch_and_op,
          (const void *base, void *old, MPI_Datatype type, int target, MPI_Aint displacement, MPI_Op op),
          (host_view(base), host_view(old), type, target, displacement, op),
          op == MPI_NO_OP ? REMOTE_ATOMIC_READ : REMOTE_ACCUMULATE, .given = {base, op != MPI_NO_OP, type},
          .fetched = {old, 1, type}, .remote = {NULL, 1, type})
ONE_SIDED(Compare_and_swap,
          (const void *base, const void *expected, void *old, MPI_Datatype type, int target,
           MPI_Aint displacement),
          (host_view(base), viewed_item(&call, expected, type), host_view(old), type, target, displacement),
          REMOTE_ACCUMULATE, .given = {base, 1, type}, .fetched = {old, 1, type}, .remote = {NULL, 1, type})
