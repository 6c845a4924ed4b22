
#include "rank/mpi/window.h"

#include "rank/host/model_clock.h"
#include "rank/host/probe.h"
#include "rank/host/sanitizer.h"
#include "rank/mpi/meeting.h"

#include <stdlib.h>

static LIST(Window) windows;

void sync_device_windows(void) {
    for (const Window *window = windows.items; window < windows.items + windows.count; window++)
        if (window->device_base)
            device_window_sync(window->device_base, (size_t)window->parts[window->comm->rank].size);
}

bool windows_exist(void) { return windows.count > 0; }

Window *window_find(MPI_Win handle) {
    for (size_t i = 0; i < windows.count; i++)
        if (windows.items[i].handle == handle) return &windows.items[i];
    return NULL;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is MPI's
static void on_window_error(MPI_Win *window, int *code, ...) {
    (void)window;
    report_mpich_error(*code);
}

static void read_part(int rank, const Payload *bytes, void *parts) {
    payload_read(bytes, 0, (WindowPart *)parts + rank, sizeof(WindowPart));
}

static int adopt(Call *call, int error, const MPI_Win *handle, MPI_Comm comm, WindowPart own) {
    static MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    if (error) return error;
    if (handler == MPI_ERRHANDLER_NULL) PMPI_Win_create_errhandler(on_window_error, &handler);
    Window window = {.handle = *handle, .comm = comm_new(comm)};
    window.parts = allocate((size_t)window.comm->members, sizeof(WindowPart));
    meet_and_share(call, window.comm, &own, sizeof own, read_part, window.parts);
    LIST_ADD(windows, window);
    own_state()->wildcards.unseen = true;
    return PMPI_Win_set_errhandler(*handle, handler);
}

#define MAKES_WINDOW(name, parameters, arguments, ...)                                                       \
    ENTRY(name, SPREAD parameters, MPI_Win *win) {                                                           \
        CALL(name);                                                                                          \
        if (!meet(&call, comm)) return call.error;                                                           \
        return adopt(&call, UNLOCKED(name, (SPREAD arguments, win)), win, comm, (WindowPart){__VA_ARGS__});  \
    }

ENTRY(Win_create, void *base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, MPI_Win *win) {
    CALL(Win_create);
    Buffer own;
    bool on_device = size > 0 && pointer_info(base).kind == MEMORY_DEVICE;
    call.only_describes = true;
    if (on_device && !(buffer_describe(&call, &own, base, size, MPI_BYTE, true) && check_memory(&call, &own)))
        return call.error;
    if (on_device) device_window_sync((uintptr_t)base, (size_t)size);
    if (!meet(&call, comm)) return call.error;
    int made = UNLOCKED(Win_create, (host_view(base), size, unit, info, comm, win));
    made = adopt(&call, made, win, comm, (WindowPart){size, unit});
    if (!made && on_device) window_find(*win)->device_base = (uintptr_t)base;
    return made;
}

/* MPICH 4.0 puts data in the wrong place unless each rank's size is a multiple of 16. */
MAKES_WINDOW(Win_allocate, (MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base),
             (size > 0 ? (size + 15) / 16 * 16 : size, unit, info, comm, base), size, unit)
MAKES_WINDOW(Win_allocate_shared, (MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base),
             (size, unit, info, comm, base), size, unit)
MAKES_WINDOW(Win_create_dynamic, (MPI_Info info, MPI_Comm comm), (info, comm), 0, 0)

/* `waiter` is NULL if nothing has completed them. */
static void end_leases(Window *window, int target, Call *waiter) {
    size_t kept = 0;
    for (OriginBuffer *buffer = window->lent.items; buffer < window->lent.items + window->lent.count;
         buffer++) {
        if (target != EVERY_TARGET && buffer->target != target) {
            window->lent.items[kept++] = *buffer;
            continue;
        }
        lease_end(&buffer->lease, &buffer->origin, waiter);
        if (waiter) device_uses_move(&waiter->device_uses, &buffer->device_uses);
        device_uses_end(&buffer->device_uses);
    }
    window->lent.count = kept;
}

static void await_in_time(const Call *call, const Window *window) {
    model_wait_until(
        window->busy_until,
        (Awaited){SPAN_COMMUNICATION, call->name, &call->site, {world_rank, false, model_now()}});
}

/* The leases end first, since MPICH may only now fill the buffers. */
#define SYNCHRONIZES(name, parameters, arguments, before)                                                    \
    ENTRY(name, SPREAD parameters) {                                                                         \
        CALL(name);                                                                                          \
        Window *window = window_find(win);                                                                   \
        sync_device_windows();                                                                               \
        if (window) before;                                                                                  \
        yield_while_spinning(true);                                                                          \
        sanitizer_trusts_caller++;                                                                           \
        int result = UNLOCKED(name, arguments);                                                              \
        sanitizer_trusts_caller--;                                                                           \
        yield_while_spinning(false);                                                                         \
        sync_device_windows();                                                                               \
        return result;                                                                                       \
    }
#define OPENS_EPOCH window->other_epochs++
#define COMPLETES(target) await_in_time(&call, window), end_leases(window, target, &call)
#define CLOSES_EPOCH(target) window->other_epochs--, COMPLETES(target)

SYNCHRONIZES(Win_fence, (int assertions, MPI_Win win), (assertions, win),
             (await_in_time(&call, window), meet_at_fence(&call, window),
              end_leases(window, EVERY_TARGET, &call)))
SYNCHRONIZES(Win_lock, (int type, int rank, int assertions, MPI_Win win), (type, rank, assertions, win),
             OPENS_EPOCH)
SYNCHRONIZES(Win_lock_all, (int assertions, MPI_Win win), (assertions, win), OPENS_EPOCH)
SYNCHRONIZES(Win_start, (MPI_Group group, int assertions, MPI_Win win), (group, assertions, win), OPENS_EPOCH)
SYNCHRONIZES(Win_unlock, (int rank, MPI_Win win), (rank, win), CLOSES_EPOCH(rank))
SYNCHRONIZES(Win_unlock_all, (MPI_Win win), (win), CLOSES_EPOCH(EVERY_TARGET))
SYNCHRONIZES(Win_complete, (MPI_Win win), (win), CLOSES_EPOCH(EVERY_TARGET))
SYNCHRONIZES(Win_flush, (int rank, MPI_Win win), (rank, win), COMPLETES(rank))
SYNCHRONIZES(Win_flush_local, (int rank, MPI_Win win), (rank, win), COMPLETES(rank))
SYNCHRONIZES(Win_flush_all, (MPI_Win win), (win), COMPLETES(EVERY_TARGET))
SYNCHRONIZES(Win_flush_local_all, (MPI_Win win), (win), COMPLETES(EVERY_TARGET))
SYNCHRONIZES(Win_wait, (MPI_Win win), (win), (void)0)

ENTRY(Win_free, MPI_Win *win) {
    CALL(Win_free);
    Window *window = win ? window_find(*win) : NULL;
    if (window) {
        meet_in(&call, window->comm);
        sync_device_windows();
        end_leases(window, EVERY_TARGET, NULL);
        comm_release(window->comm);
        free(window->parts);
        free(window->lent.items);
        free(window->since_fence.items);
        *window = windows.items[--windows.count];
    }
    return UNLOCKED(Win_free, (win));
}

/* What one case leaves lent must not fail the next. */
static void end_case(void) {
    for (size_t i = 0; i < windows.count; i++) end_leases(&windows.items[i], EVERY_TARGET, NULL);
}

__attribute__((constructor)) static void listen_to_probe(void) { probe_listen(PROBE_CASE_END, end_case); }
