/* The ranks of a collective meet in the match table, and compare their calls, before its result counts. */
#ifndef CLINIC_RANK_MPI_MEETING_H
#define CLINIC_RANK_MPI_MEETING_H

#include "rank/mpi/request.h"

enum { NO_ROOT = -1 };

typedef struct {
    int root;
    const char *operation; /* or NULL */
    const void
        *bytes; /* for a collective that moves data: no Signature, one for all ranks, or one for each */
    size_t size;
    EntryTiming timing;
} Terms;

Request meeting_request(const Call *call, Comm *comm);
void meeting_join(Request *request, const Terms *terms);
/* Waits until every rank has joined and agrees. */
void meeting_await(Call *call, Request *request);

/* The whole of a meeting that moves no data. Returns false with call->error set. */
bool meet(Call *call, MPI_Comm handle);
void meet_in(Call *call, Comm *comm);
/* A meeting at which each rank leaves some bytes, and reads those of every rank. */
typedef void (*ReadBytes)(int rank_in_comm, const Payload *bytes, void *context);
void meet_and_share(Call *call, Comm *comm, const void *bytes, size_t size, ReadBytes read, void *context);

/* How many meetings of all the ranks this one has joined. */
uint64_t meetings_of_all(void);

/* All ranks meet at the end of a case or of the program, apart from every communicator. */
void meet_at_end(Call *call);

/* Adds an arrival to the meeting of its `comm` and `turn`, and returns the entry that stands for that
 * meeting. */
EntryId meeting_enter(EntryId id);

#endif
