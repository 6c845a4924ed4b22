/* The collective calls whose arguments are left to MPICH: making communicators, and opening files. The ranks
 * meet in the match table first, so they wait there, asleep and in sight, and not spinning inside MPICH. */
#include "rank/mpi/meeting.h"
#include "rank/mpi/wait.h"

#include <limits.h>

/* Even after the meeting, MPICH spins through several rounds of messages. */
#define TOGETHER(name, arguments)                                                                            \
    __extension__({                                                                                          \
        yield_while_spinning(true);                                                                          \
        int result = UNLOCKED(name, arguments);                                                              \
        yield_while_spinning(false);                                                                         \
        result;                                                                                              \
    })

static int adopt(int error, const MPI_Comm *made) {
    if (!error && *made != MPI_COMM_NULL) comm_add(*made, *made);
    return error;
}

#define MAKES_COMM(name, parameters, arguments)                                                              \
    ENTRY(name, MPI_Comm comm, SPREAD parameters MPI_Comm *made) {                                           \
        CALL(name);                                                                                          \
        return meet(&call, comm) ? adopt(TOGETHER(name, (comm, SPREAD arguments made)), made) : call.error;  \
    }

MAKES_COMM(Comm_dup, (), ())
MAKES_COMM(Comm_dup_with_info, (MPI_Info info, ), (info, ))
MAKES_COMM(Comm_create, (MPI_Group group, ), (group, ))
MAKES_COMM(Comm_split_type, (int type, int key, MPI_Info info, ), (type, key, info, ))
MAKES_COMM(Intercomm_create, (int leader, MPI_Comm bridge, int remote_leader, int tag, ),
           (leader, bridge, remote_leader, tag, ))
MAKES_COMM(Intercomm_merge, (int high, ), (high, ))
MAKES_COMM(Cart_sub, (const int kept[], ), (kept, ))
MAKES_COMM(Dist_graph_create,
           (int count, const int sources[], const int degrees[], const int targets[], const int weights[],
            MPI_Info info, int reorder, ),
           (count, sources, degrees, targets, weights, info, reorder, ))
MAKES_COMM(Dist_graph_create_adjacent,
           (int in, const int sources[], const int in_weights[], int out, const int targets[],
            const int out_weights[], MPI_Info info, int reorder, ),
           (in, sources, in_weights, out, targets, out_weights, info, reorder, ))

/* MPICH 5.0 gives a topology that leaves ranks out the group of all of them. So such a topology is made from
 * a communicator of its members alone, which is MPI_COMM_NULL in the others. */
static MPI_Comm first_ranks(MPI_Comm comm, int64_t count) {
    int rank = 0, size = 0;
    REAL(Comm_rank)(comm, &rank);
    REAL(Comm_size)(comm, &size);
    MPI_Comm members = comm;
    if (count > 0 && count < size)
        TOGETHER(Comm_split, (comm, rank < count ? 0 : MPI_UNDEFINED, rank, &members));
    return members;
}

static int64_t grid_places(int dimensions, const int sizes[]) {
    int64_t places = 1;
    for (int i = 0; i < dimensions && places > 0 && places <= INT_MAX; i++) places *= sizes ? sizes[i] : 0;
    return places;
}

#define MAKES_TOPOLOGY(name, places, parameters, arguments)                                                  \
    ENTRY(name, MPI_Comm comm, SPREAD parameters MPI_Comm *made) {                                           \
        CALL(name);                                                                                          \
        if (!check_pointer(&call, made, 1, sizeof *made, "communicator") || !meet(&call, comm))              \
            return call.error;                                                                               \
        MPI_Comm members = first_ranks(comm, places);                                                        \
        if (members == MPI_COMM_NULL) {                                                                      \
            *made = MPI_COMM_NULL;                                                                           \
            return MPI_SUCCESS;                                                                              \
        }                                                                                                    \
        int error = TOGETHER(name, (members, SPREAD arguments made));                                        \
        if (members != comm) REAL(Comm_free)(&members);                                                      \
        return adopt(error, made);                                                                           \
    }

MAKES_TOPOLOGY(Cart_create, grid_places(count, sizes),
               (int count, const int sizes[], const int periods[], int reorder, ),
               (count, sizes, periods, reorder, ))
MAKES_TOPOLOGY(Graph_create, count, (int count, const int ends[], const int edges[], int reorder, ),
               (count, ends, edges, reorder, ))

ENTRY(Comm_split, MPI_Comm comm, int color, int key, MPI_Comm *made) {
    CALL(Comm_split);
    if (color < 0 && color != MPI_UNDEFINED)
        call_refuse(&call, MPI_ERR_ARG, "A color is zero or more, or MPI_UNDEFINED.", "is given the color %d",
                    color);
    if (call.error || !meet(&call, comm)) return call.error;
    return adopt(TOGETHER(Comm_split, (comm, color, key, made)), made);
}

/* Only the group's members call it, so there is no meeting. */
ENTRY(Comm_create_group, MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *made) {
    CALL(Comm_create_group);
    return adopt(TOGETHER(Comm_create_group, (comm, group, tag, made)), made);
}

ENTRY(Comm_idup, MPI_Comm comm, MPI_Comm *made, MPI_Request *request) {
    CALL(Comm_idup);
    int error = REAL(Comm_idup)(comm, made, request);
    if (!error) comm_add(*made, comm);
    return error;
}

/* Collective by the standard, but local in practice, and programs count on that. */
ENTRY(Comm_free, MPI_Comm *comm) {
    CALL(Comm_free);
    if (comm && *comm != MPI_COMM_WORLD && *comm != MPI_COMM_SELF) comm_forget(*comm);
    return UNLOCKED(Comm_free, (comm));
}

ENTRY(File_open, MPI_Comm comm, const char *name, int mode, MPI_Info info, MPI_File *file) {
    CALL(File_open);
    return meet(&call, comm) ? UNLOCKED(File_open, (comm, name, mode, info, file)) : call.error;
}
