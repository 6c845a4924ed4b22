/* Gives each window a communicator of its own in the match table, so that a fence is a collective like any
 * other.
 */
#include "rank/mpi/window.h"

#include "rank/mpi/meeting.h"

typedef struct {
    MPI_Win handle;
    Comm *comm;
} Window;

static LIST(Window) windows;

bool windows_exist(void) { return windows.count > 0; }

// NOLINTNEXTLINE(readability-non-const-parameter): the type is MPI's
static void on_window_error(MPI_Win *window, int *code, ...) {
    (void)window;
    report_mpich_error(*code);
}

static int adopt(int error, const MPI_Win *window, MPI_Comm comm) {
    static MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    if (error) return error;
    if (handler == MPI_ERRHANDLER_NULL) PMPI_Win_create_errhandler(on_window_error, &handler);
    Comm *own = comm_new(comm);
    LIST_ADD(windows, (Window){*window, own});
    return PMPI_Win_set_errhandler(*window, handler);
}

#define MAKES_WINDOW(name, parameters, arguments)                                                            \
    ENTRY(name, SPREAD parameters, MPI_Win *win) {                                                           \
        CALL(name);                                                                                          \
        return meet(&call, comm) ? adopt(UNLOCKED(name, (SPREAD arguments, win)), win, comm) : call.error;   \
    }

MAKES_WINDOW(Win_create, (void *base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm),
             (base, size, unit, info, comm))
MAKES_WINDOW(Win_allocate, (MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base),
             (size, unit, info, comm, base))
MAKES_WINDOW(Win_allocate_shared, (MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base),
             (size, unit, info, comm, base))
MAKES_WINDOW(Win_create_dynamic, (MPI_Info info, MPI_Comm comm), (info, comm))

static void meet_at(Call *call, MPI_Win handle) {
    for (size_t i = 0; i < windows.count; i++)
        if (windows.items[i].handle == handle) meet_in(call, windows.items[i].comm);
}

ENTRY(Win_fence, int assertions, MPI_Win win) {
    CALL(Win_fence);
    meet_at(&call, win);
    return UNLOCKED(Win_fence, (assertions, win));
}

ENTRY(Win_free, MPI_Win *win) {
    CALL(Win_free);
    if (win) meet_at(&call, *win);
    for (size_t i = 0; win && i < windows.count; i++) {
        if (windows.items[i].handle != *win) continue;
        comm_release(windows.items[i].comm);
        windows.items[i] = windows.items[--windows.count];
    }
    return UNLOCKED(Win_free, (win));
}
