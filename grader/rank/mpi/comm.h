/* Communicators, as the match table knows them. */
#ifndef CLINIC_RANK_MPI_COMM_H
#define CLINIC_RANK_MPI_COMM_H

#include "rank/mpi/call.h"

typedef struct {
    MPI_Comm handle;
    uint64_t id; /* the same in every member */
    int rank, members;
    uint64_t member_bits; /* for the first 64 world ranks */
    bool inter;
    int peer_count;
    int *peers;     /* world ranks, of the remote group if there is one */
    uint64_t turns; /* collectives so far */
    int holders;
} Comm;

/* NULL, with call->error set, if the handle is invalid. Errors now go to this communicator's handler. */
Comm *comm_find(Call *call, MPI_Comm handle);
/* Every member must add a new communicator before it creates another with the same members. */
Comm *comm_new(MPI_Comm same_members);
Comm *comm_add(MPI_Comm handle, MPI_Comm same_members);
void comm_forget(MPI_Comm handle);
void comm_release(Comm *comm);

/* `role` is "destination", "source", "target" or "root". */
bool check_rank(Call *call, const Comm *comm, int rank, const char *role);

#endif
