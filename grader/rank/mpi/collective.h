/* The collectives that move data, all described in one form. */
#ifndef CLINIC_RANK_MPI_COLLECTIVE_H
#define CLINIC_RANK_MPI_COLLECTIVE_H

#include "rank/mpi/meeting.h"

typedef enum { ON_NONE, ON_ALL, ON_ROOT, ON_OTHERS, ON_ALL_BUT_FIRST } Ranks;

typedef enum {
    SHAPE_ONE,       /* one piece */
    SHAPE_OWN_COUNT, /* one piece, of counts[rank] */
    SHAPE_EQUAL,     /* a piece for each rank */
    SHAPE_PACKED,    /* each of its own count, end to end */
    SHAPE_PLACED,    /* each of its own count, at its own displacement */
    SHAPE_TYPED      /* each of its own type too, displaced in bytes */
} CollectiveShape;

typedef struct {
    Ranks significant;
    CollectiveShape shape;
    const void *base;
    MPI_Datatype type;
    int count;
    const int *counts, *displacements;
    const MPI_Aint *wide_displacements; /* in place of `displacements`, if `is_wide` */
    bool is_wide;
    const MPI_Datatype *types;
} CollectiveSide;

typedef struct {
    CollectiveSide send, receive;
    bool reduces;
    MPI_Op op;
    int root;
    bool among_neighbors; /* of the communicator's topology, in place of all its ranks */
} Collective;

/* Checks the call and joins its meeting, which a blocking call (`handle` NULL) also awaits. The caller then
 * starts MPICH's nonblocking form on request->real. Returns false with call->error set. */
bool collective_begin(Call *call, Request *request, MPI_Comm comm, const Collective *collective,
                      MPI_Request *handle);
int collective_end(Call *call, Request *request, int error, MPI_Request *handle);

/* For a persistent collective: checks the arguments, and lends the buffers to `lender`. */
bool collective_lend(Call *call, Request *lender, MPI_Comm comm, const Collective *collective);

/* `op`, or one of ours in the place of one that MPICH gets wrong. */
MPI_Op sound_operation(MPI_Op op, MPI_Datatype type);

#endif
