/* NCCL on the simulator. Every operation is a meeting in MPI's match table: of all the ranks for a
 * collective, and of two for a send and its receive. Each rank leaves its data there when its stream gets to
 * the operation, and takes its result once all have. That is the least that NCCL promises, and it lets one
 * proof cover deadlocks of MPI, of NCCL, and of the two together. */
#ifndef CLINIC_RANK_NCCL_EXCHANGE_H
#define CLINIC_RANK_NCCL_EXCHANGE_H

#include "rank/mpi/match_table.h"
#include "rank/sim/libraries/include/nccl.h"
#include "rank/sim/runtime/runtime.h"

/* What each rank tells the others when a communicator is made. */
typedef struct {
    int world_rank, node, device;
    int color, key; /* of a split */
} NcclMember;

struct ncclComm {
    uint64_t id;
    int rank, count, device;
    bool is_alive;
    NcclMember *members;               /* NULL until all have joined */
    uint64_t turns, *sends, *receives; /* so far: collectives, and transfers by peer */
    Clock queued;                      /* all of its work */
};

typedef enum {
    NCCL_JOIN,
    NCCL_SEND,
    NCCL_RECEIVE,
    NCCL_BROADCAST,
    NCCL_SCATTER,
    NCCL_GATHER,
    NCCL_ALL_GATHER,
    NCCL_ALL_TO_ALL,
    NCCL_REDUCE,
    NCCL_ALL_REDUCE,
    NCCL_REDUCE_SCATTER
} NcclKind;

/* What the ranks must agree on. */
typedef struct {
    NcclKind kind;
    size_t count;
    ncclDataType_t type;
    ncclRedOp_t op;
    int root; /* or the peer */
} NcclTerms;

typedef struct {
    NcclTerms terms;
    ncclComm_t comm;
    const char *name;
    Site site;
    RegionSpan from, to;
    size_t from_bytes, to_bytes;
    NcclMember own;  /* for a join, */
    NcclMember *all; /* which fills these in */
    uint64_t turn;
    EntryId meeting;
    bool is_done;
} NcclOperation;

size_t nccl_type_bytes(ncclDataType_t type);
/* The operations of one group on one stream, which all go on together. */
cudaError_t nccl_submit(Stream *stream, const NcclOperation *operations, size_t count);

/* calls.c: does it now, or at the end of the open group. `then` is called once a join has ended. */
ncclResult_t nccl_issue(const NcclOperation *operation, Stream *stream,
                        void (*then)(const NcclOperation *operation));
void nccl_abandon_group(void);
ncclResult_t nccl_refuse(ncclResult_t error, const char *why, ...) __attribute__((format(printf, 2, 3)));
ncclResult_t nccl_check_comm(ncclComm_t comm); /* communicators.c */

#endif
