/* The entry points of the collectives, as a table. Blocking or not, MPICH's nonblocking form does the work,
 * since its blocking forms spin, and ranks usually outnumber cores here. */
#include "rank/host/sanitizer.h"
#include "rank/mpi/collective.h"
#include "rank/mpi/persistent.h"
#include "rank/mpi/window.h"

#define RUN_COLLECTIVE(immediate, arguments, handle, ...)                                                    \
    Request state;                                                                                           \
    if (!collective_begin(&call, &state, comm, &(Collective){__VA_ARGS__}, handle)) return call.error;       \
    sanitizer_trusts_caller++;                                                                               \
    int error = REAL(immediate)(SPREAD arguments, &state.real);                                              \
    sanitizer_trusts_caller--;                                                                               \
    return collective_end(&call, &state, error, handle)

#define IMMEDIATE(immediate, parameters, arguments, ...)                                                     \
    ENTRY(immediate, SPREAD parameters, MPI_Request *request) {                                              \
        CALL(immediate);                                                                                     \
        if (!check_pointer(&call, request, 1, sizeof(MPI_Request), "request")) return call.error;            \
        RUN_COLLECTIVE(immediate, arguments, request, __VA_ARGS__);                                          \
    }

#define COLLECTIVE(name, immediate, parameters, arguments, ...)                                              \
    ENTRY(name, SPREAD parameters) {                                                                         \
        CALL(name);                                                                                          \
        RUN_COLLECTIVE(immediate, arguments, NULL, __VA_ARGS__);                                             \
    }                                                                                                        \
    ENTRY(name##_init, SPREAD parameters, MPI_Info info, MPI_Request *request) {                             \
        CALL(name##_init);                                                                                   \
        int error = UNLOCKED(name##_init, (SPREAD arguments, info, request));                                \
        return error ? error : persistent_adopt(&call, *request, comm, &(Collective){__VA_ARGS__});          \
    }                                                                                                        \
    IMMEDIATE(immediate, parameters, arguments, __VA_ARGS__)

/* A side's parameters, its arguments and its description, where `x` is send or recv. */
#define EVEN(x) void *x##buf, int x##count, MPI_Datatype x##type
#define EVEN_ARGUMENTS(x) host_view(x##buf), x##count, x##type
#define EVEN_SIDE(x, ranks, shape)                                                                           \
    { ranks, shape, x##buf, x##type, .count = x##count }
#define UNEVEN(x) void *x##buf, const int x##counts[], const int x##displs[], MPI_Datatype x##type
#define UNEVEN_ARGUMENTS(x) host_view(x##buf), x##counts, x##displs, x##type
#define UNEVEN_SIDE(x, ranks, shape)                                                                         \
    { ranks, SHAPE_PLACED, x##buf, x##type, .counts = x##counts, .displacements = x##displs }
#define TYPED(x) void *x##buf, const int x##counts[], const int x##displs[], const MPI_Datatype x##types[]
#define TYPED_ARGUMENTS(x) host_view(x##buf), x##counts, x##displs, x##types
#define TYPED_SIDE(x, ranks, shape)                                                                          \
    { ranks, SHAPE_TYPED, x##buf, .counts = x##counts, .displacements = x##displs, .types = x##types }
#define WIDE(x) void *x##buf, const int x##counts[], const MPI_Aint x##displs[], const MPI_Datatype x##types[]
#define WIDE_ARGUMENTS TYPED_ARGUMENTS
#define WIDE_SIDE(x, ranks, shape)                                                                           \
    {                                                                                                        \
        ranks, SHAPE_TYPED, x##buf, .counts = x##counts, .wide_displacements = x##displs, .is_wide = true,   \
                                    .types = x##types                                                        \
    }

#define ROOTED(name, immediate, OUT, senders, out_shape, IN, receivers, in_shape)                            \
    COLLECTIVE(name, immediate, (const OUT(send), IN(recv), int root, MPI_Comm comm),                        \
               (OUT##_ARGUMENTS(send), IN##_ARGUMENTS(recv), root, comm),                                    \
               OUT##_SIDE(send, senders, out_shape), IN##_SIDE(recv, receivers, in_shape), .root = root)

#define AMONG_ALL(name, immediate, OUT, out_shape, IN)                                                       \
    COLLECTIVE(name, immediate, (const OUT(send), IN(recv), MPI_Comm comm),                                  \
               (OUT##_ARGUMENTS(send), IN##_ARGUMENTS(recv), comm), OUT##_SIDE(send, ON_ALL, out_shape),     \
               IN##_SIDE(recv, ON_ALL, SHAPE_EQUAL), .reduces = false)

#define AMONG_NEIGHBORS(name, immediate, OUT, out_shape, IN)                                                 \
    COLLECTIVE(name, immediate, (const OUT(send), IN(recv), MPI_Comm comm),                                  \
               (OUT##_ARGUMENTS(send), IN##_ARGUMENTS(recv), comm), OUT##_SIDE(send, ON_ALL, out_shape),     \
               IN##_SIDE(recv, ON_ALL, SHAPE_EQUAL), .among_neighbors = true)

#define REDUCED(out_shape, receivers, in_shape, amount)                                                      \
    {ON_ALL, out_shape, sendbuf, datatype, amount}, {receivers, in_shape, recvbuf, datatype, amount},        \
        .reduces = true, .op = op

#define REDUCTION(name, immediate, out_shape, receivers)                                                     \
    COLLECTIVE(                                                                                              \
        name, immediate,                                                                                     \
        (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm),    \
        (host_view(sendbuf), host_view(recvbuf), count, datatype, sound_operation(op, datatype), comm),      \
        REDUCED(out_shape, receivers, SHAPE_ONE, .count = count))

ROOTED(Gather, Igather, EVEN, ON_ALL, SHAPE_ONE, EVEN, ON_ROOT, SHAPE_EQUAL)
ROOTED(Gatherv, Igatherv, EVEN, ON_ALL, SHAPE_ONE, UNEVEN, ON_ROOT, SHAPE_PLACED)
ROOTED(Scatter, Iscatter, EVEN, ON_ROOT, SHAPE_EQUAL, EVEN, ON_ALL, SHAPE_ONE)
ROOTED(Scatterv, Iscatterv, UNEVEN, ON_ROOT, SHAPE_PLACED, EVEN, ON_ALL, SHAPE_ONE)
AMONG_ALL(Allgather, Iallgather, EVEN, SHAPE_ONE, EVEN)
AMONG_ALL(Allgatherv, Iallgatherv, EVEN, SHAPE_ONE, UNEVEN)
AMONG_ALL(Alltoall, Ialltoall, EVEN, SHAPE_EQUAL, EVEN)
AMONG_ALL(Alltoallv, Ialltoallv, UNEVEN, SHAPE_PLACED, UNEVEN)
AMONG_ALL(Alltoallw, Ialltoallw, TYPED, SHAPE_TYPED, TYPED)
AMONG_NEIGHBORS(Neighbor_allgather, Ineighbor_allgather, EVEN, SHAPE_ONE, EVEN)
AMONG_NEIGHBORS(Neighbor_allgatherv, Ineighbor_allgatherv, EVEN, SHAPE_ONE, UNEVEN)
AMONG_NEIGHBORS(Neighbor_alltoall, Ineighbor_alltoall, EVEN, SHAPE_EQUAL, EVEN)
AMONG_NEIGHBORS(Neighbor_alltoallv, Ineighbor_alltoallv, UNEVEN, SHAPE_PLACED, UNEVEN)
AMONG_NEIGHBORS(Neighbor_alltoallw, Ineighbor_alltoallw, WIDE, SHAPE_TYPED, WIDE)
REDUCTION(Allreduce, Iallreduce, SHAPE_ONE, ON_ALL)
REDUCTION(Scan, Iscan, SHAPE_ONE, ON_ALL)
REDUCTION(Exscan, Iexscan, SHAPE_ONE, ON_ALL_BUT_FIRST)
REDUCTION(Reduce_scatter_block, Ireduce_scatter_block, SHAPE_EQUAL, ON_ALL)

COLLECTIVE(Reduce, Ireduce,
           (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, int root,
            MPI_Comm comm),
           (host_view(sendbuf), host_view(recvbuf), count, datatype, sound_operation(op, datatype), root,
            comm),
           REDUCED(SHAPE_ONE, ON_ROOT, SHAPE_ONE, .count = count), .root = root)

COLLECTIVE(Reduce_scatter, Ireduce_scatter,
           (const void *sendbuf, void *recvbuf, const int counts[], MPI_Datatype datatype, MPI_Op op,
            MPI_Comm comm),
           (host_view(sendbuf), host_view(recvbuf), counts, datatype, sound_operation(op, datatype), comm),
           REDUCED(SHAPE_PACKED, ON_ALL, SHAPE_OWN_COUNT, .counts = counts))

COLLECTIVE(Bcast, Ibcast, (EVEN(), int root, MPI_Comm comm), (EVEN_ARGUMENTS(), root, comm),
           EVEN_SIDE(, ON_ROOT, SHAPE_ONE), EVEN_SIDE(, ON_OTHERS, SHAPE_ONE), .root = root)

IMMEDIATE(Ibarrier, (MPI_Comm comm), (comm), .reduces = false)

/* The meeting is itself a barrier. */
ENTRY(Barrier, MPI_Comm comm) {
    CALL(Barrier);
    sync_device_windows();
    meet(&call, comm);
    sync_device_windows();
    return call.error;
}
