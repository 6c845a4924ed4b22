/* MPICH's mpi.h, and macros that tell the checks what type each buffer was declared with. A macro changes
 * only what is plainly a call with the right number of arguments. Anything else is left as it was written: a
 * declaration, a compound literal or template with commas in it, a call with an argument missing. */
#ifndef CLINIC_MPI_H
#define CLINIC_MPI_H
#pragma GCC system_header
// clang-format off

#include_next <mpi.h>

#include "clinic_buffer_types.h"

/* CLINIC_TYPE(buffer) is the code of its element type, and does not evaluate it. */
#ifdef __cplusplus
extern "C++" {
template <int code> struct clinic_type;
#define CLINIC_OVERLOAD(code, type) \
    inline clinic_type<code> *clinic_type_of(const type *) { return 0; } \
    template <unsigned long N> clinic_type<code> *clinic_type_of(type(*)[N]) { return 0; }
CLINIC_NUMBER_TYPES(CLINIC_OVERLOAD)
CLINIC_OVERLOAD(CLINIC_BOOL_TYPE, bool)
inline clinic_type<CLINIC_UNKNOWN_TYPE> *clinic_type_of(...) { return 0; }
inline clinic_type<CLINIC_UNKNOWN_TYPE> *clinic_type_of(int) { return 0; }
inline clinic_type<CLINIC_UNKNOWN_TYPE> *clinic_type_of(long) { return 0; }
inline clinic_type<CLINIC_UNKNOWN_TYPE> *clinic_type_of(decltype(nullptr)) { return 0; }
template <class T> clinic_type<CLINIC_POINTER_TYPE> *clinic_type_of(T *const *) { return 0; }
template <int code> int clinic_code_of(clinic_type<code> *) { return code; }
}
/* A branch that is never taken, since sizeof and decltype may not hold a lambda. */
#define CLINIC_TYPE(buffer) clinic_code_of(true ? 0 : clinic_type_of(buffer))
#else
#define CLINIC_ASSOCIATE(code, type)                                                                         \
    type * : code, const type * : code, type(*)[] : code, type ** : CLINIC_POINTER_TYPE,                     \
    type *(*)[] : CLINIC_POINTER_TYPE,
#define CLINIC_TYPE(buffer)                                                                                  \
    __extension__ _Generic((buffer), CLINIC_NUMBER_TYPES(CLINIC_ASSOCIATE) CLINIC_ASSOCIATE(CLINIC_BOOL_TYPE, _Bool) \
                           char **: CLINIC_POINTER_TYPE, unsigned char **: CLINIC_POINTER_TYPE,              \
                           void **: CLINIC_POINTER_TYPE, default: CLINIC_UNKNOWN_TYPE)
#endif

/* A declaration is told from a call by its parameter of type MPI_Datatype. That name stands for itself, except
 * inside CLINIC_SCAN, which cannot expand within itself: there it yields a comma, and so one argument too many.
 * Pasting keeps the arguments from being expanded any earlier. */
#define CLINIC_SCAN(nothing, ...) nothing##__VA_ARGS__
#define CLINIC_SECOND(first, second, ...) CLINIC_SPREAD second
#define CLINIC_SPREAD(...) __VA_ARGS__
#define CLINIC_SECOND_OF(...) CLINIC_SECOND(__VA_ARGS__)
#define MPI_Datatype CLINIC_SECOND_OF(CLINIC_SCAN(, ~, (MPI_Datatype)), (~, ~), ~)

/* CLINIC_CHOOSE is `shape` if `scanned` holds `count` arguments, and otherwise CLINIC_PLAIN. */
#define CLINIC_COUNT(...) CLINIC_COUNTED(__VA_ARGS__, 0, 0, 0, 0, 12, 11, 10, 9, 8, 7, 6, 5, 0, 0, 0, 0, ~)
#define CLINIC_COUNTED(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, count, ...) count
#define CLINIC_SAME_5_5(shape) ~, shape
#define CLINIC_SAME_6_6(shape) ~, shape
#define CLINIC_SAME_7_7(shape) ~, shape
#define CLINIC_SAME_8_8(shape) ~, shape
#define CLINIC_SAME_9_9(shape) ~, shape
#define CLINIC_SAME_10_10(shape) ~, shape
#define CLINIC_SAME_12_12(shape) ~, shape
#define CLINIC_PICK(first, second, ...) second
#define CLINIC_PICK_OF(...) CLINIC_PICK(__VA_ARGS__)
#define CLINIC_COMPARE(count, found, shape) CLINIC_PICK_OF(CLINIC_SAME_##count##_##found(shape), CLINIC_PLAIN, ~)
#define CLINIC_COMPARE_OF(...) CLINIC_COMPARE(__VA_ARGS__)
#define CLINIC_CHOOSE(count, shape, scanned) CLINIC_COMPARE_OF(count, CLINIC_COUNT scanned, shape)
#define CLINIC_CALL(name, count, shape, scanned, ...) name(CLINIC_CHOOSE(count, shape, scanned)(#name, __VA_ARGS__))

/* The shapes of argument list. The types are declared while an argument of the datatype is evaluated. */
#define CLINIC_PLAIN(name, ...) __VA_ARGS__
#define CLINIC_DECLARE(name, first, second, type) (clinic_declare_buffers(name, CLINIC_TYPE(first), #first, CLINIC_TYPE(second), #second), type)
#define CLINIC_ONE(name, buffer, count, type, ...) buffer, count, CLINIC_DECLARE(name, buffer, 0, type), __VA_ARGS__
#define CLINIC_REDUCE(name, out, in, count, type, ...) out, in, count, CLINIC_DECLARE(name, out, in, type), __VA_ARGS__
#define CLINIC_EVEN(name, out, count, type, in, ...) out, count, CLINIC_DECLARE(name, out, in, type), in, __VA_ARGS__
#define CLINIC_UNEVEN(name, out, counts, places, type, in, ...)                                              \
    out, counts, places, CLINIC_DECLARE(name, out, in, type), in, __VA_ARGS__
#define CLINIC_SENDRECV(name, out, count, type, peer, tag, in, ...)                                          \
    out, count, CLINIC_DECLARE(name, out, in, type), peer, tag, in, __VA_ARGS__

#define MPI_Send(...) CLINIC_CALL(MPI_Send, 6, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Ssend(...) CLINIC_CALL(MPI_Ssend, 6, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Bsend(...) CLINIC_CALL(MPI_Bsend, 6, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Rsend(...) CLINIC_CALL(MPI_Rsend, 6, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Recv(...) CLINIC_CALL(MPI_Recv, 7, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Isend(...) CLINIC_CALL(MPI_Isend, 7, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Issend(...) CLINIC_CALL(MPI_Issend, 7, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Ibsend(...) CLINIC_CALL(MPI_Ibsend, 7, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Irsend(...) CLINIC_CALL(MPI_Irsend, 7, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Irecv(...) CLINIC_CALL(MPI_Irecv, 7, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Send_init(...) CLINIC_CALL(MPI_Send_init, 7, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Ssend_init(...) CLINIC_CALL(MPI_Ssend_init, 7, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Bsend_init(...) CLINIC_CALL(MPI_Bsend_init, 7, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Rsend_init(...) CLINIC_CALL(MPI_Rsend_init, 7, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Recv_init(...) CLINIC_CALL(MPI_Recv_init, 7, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Mrecv(...) CLINIC_CALL(MPI_Mrecv, 5, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Imrecv(...) CLINIC_CALL(MPI_Imrecv, 5, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Sendrecv_replace(...) CLINIC_CALL(MPI_Sendrecv_replace, 9, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Bcast(...) CLINIC_CALL(MPI_Bcast, 5, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Ibcast(...) CLINIC_CALL(MPI_Ibcast, 6, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Sendrecv(...) CLINIC_CALL(MPI_Sendrecv, 12, CLINIC_SENDRECV, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Reduce(...) CLINIC_CALL(MPI_Reduce, 7, CLINIC_REDUCE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Ireduce(...) CLINIC_CALL(MPI_Ireduce, 8, CLINIC_REDUCE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Allreduce(...) CLINIC_CALL(MPI_Allreduce, 6, CLINIC_REDUCE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Iallreduce(...) CLINIC_CALL(MPI_Iallreduce, 7, CLINIC_REDUCE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Scan(...) CLINIC_CALL(MPI_Scan, 6, CLINIC_REDUCE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Iscan(...) CLINIC_CALL(MPI_Iscan, 7, CLINIC_REDUCE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Exscan(...) CLINIC_CALL(MPI_Exscan, 6, CLINIC_REDUCE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Iexscan(...) CLINIC_CALL(MPI_Iexscan, 7, CLINIC_REDUCE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Reduce_scatter(...) CLINIC_CALL(MPI_Reduce_scatter, 6, CLINIC_REDUCE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Ireduce_scatter(...) CLINIC_CALL(MPI_Ireduce_scatter, 7, CLINIC_REDUCE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Reduce_scatter_block(...) CLINIC_CALL(MPI_Reduce_scatter_block, 6, CLINIC_REDUCE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Ireduce_scatter_block(...) CLINIC_CALL(MPI_Ireduce_scatter_block, 7, CLINIC_REDUCE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Gather(...) CLINIC_CALL(MPI_Gather, 8, CLINIC_EVEN, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Igather(...) CLINIC_CALL(MPI_Igather, 9, CLINIC_EVEN, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Gatherv(...) CLINIC_CALL(MPI_Gatherv, 9, CLINIC_EVEN, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Igatherv(...) CLINIC_CALL(MPI_Igatherv, 10, CLINIC_EVEN, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Scatter(...) CLINIC_CALL(MPI_Scatter, 8, CLINIC_EVEN, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Iscatter(...) CLINIC_CALL(MPI_Iscatter, 9, CLINIC_EVEN, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Allgather(...) CLINIC_CALL(MPI_Allgather, 7, CLINIC_EVEN, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Iallgather(...) CLINIC_CALL(MPI_Iallgather, 8, CLINIC_EVEN, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Allgatherv(...) CLINIC_CALL(MPI_Allgatherv, 8, CLINIC_EVEN, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Iallgatherv(...) CLINIC_CALL(MPI_Iallgatherv, 9, CLINIC_EVEN, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Alltoall(...) CLINIC_CALL(MPI_Alltoall, 7, CLINIC_EVEN, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Ialltoall(...) CLINIC_CALL(MPI_Ialltoall, 8, CLINIC_EVEN, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Scatterv(...) CLINIC_CALL(MPI_Scatterv, 9, CLINIC_UNEVEN, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Iscatterv(...) CLINIC_CALL(MPI_Iscatterv, 10, CLINIC_UNEVEN, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Neighbor_allgather(...) CLINIC_CALL(MPI_Neighbor_allgather, 7, CLINIC_EVEN, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Neighbor_alltoall(...) CLINIC_CALL(MPI_Neighbor_alltoall, 7, CLINIC_EVEN, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Put(...) CLINIC_CALL(MPI_Put, 8, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Get(...) CLINIC_CALL(MPI_Get, 8, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Accumulate(...) CLINIC_CALL(MPI_Accumulate, 9, CLINIC_ONE, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Alltoallv(...) CLINIC_CALL(MPI_Alltoallv, 9, CLINIC_UNEVEN, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)
#define MPI_Ialltoallv(...) CLINIC_CALL(MPI_Ialltoallv, 10, CLINIC_UNEVEN, (CLINIC_SCAN(, ##__VA_ARGS__)), __VA_ARGS__)

#endif
