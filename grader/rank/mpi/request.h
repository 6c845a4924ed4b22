/* An operation in flight. A blocking call is a request on its own stack that is waited for at once. */
#ifndef CLINIC_RANK_MPI_REQUEST_H
#define CLINIC_RANK_MPI_REQUEST_H

#include "rank/mpi/buffer.h"
#include "rank/mpi/comm.h"
#include "rank/mpi/wait.h"

typedef enum {
    MODE_RECEIVE,
    MODE_STANDARD,
    MODE_SYNCHRONOUS,
    MODE_READY,
    MODE_BUFFERED,
    MODE_COLLECTIVE
} RequestMode;

typedef struct Request Request;

/* What differs between a message and a collective. */
typedef struct {
    WaitProgress (*attempt)(Call *call, Request *request, Wait *wait);
    void (*drop)(Call *call, Request *request); /* when the program has left it open */
} RequestType;

struct Request {
    const RequestType *type;
    RequestMode mode;
    Call origin;
    Comm *comm;
    bool persistent, active, finished, cancelled, abandoned;
    EntryId entry;
    LIST(Lease) leases;
    DeviceUses device_uses;
    MPI_Status status;
    MPI_Request handle;
    /* Point to point */
    Buffer buffer;
    int peer, tag;
    bool ignores_status;
    EntryId companion; /* the send of an MPI_Isendrecv */
    /* Collective */
    MPI_Request real;
    Signature *expected; /* from each rank, if this one receives */
    bool agreed;
};

/* Tries to finish a request. When it is done the data is delivered, and the status set. */
WaitProgress request_attempt(Call *call, void *subject, Wait *wait);
void request_lend(Request *request, const Buffer *buffer, bool sealed);
void request_end_leases(Request *request, const Call *waiter);
void status_set(MPI_Status *status, int source, int tag, int64_t bytes);
bool check_status(Call *call, const MPI_Status *status, int count);
void status_copy(MPI_Status *to, const MPI_Status *from);

/* Moves the request to the heap, and gives it a handle. */
Request *request_keep(const Request *request);
/* NULL for a handle that is MPICH's own, or null. Refuses one of ours that is no longer valid. */
Request *request_find(Call *call, MPI_Request handle);
void request_discard(Request *request);
/* Takes its handle away, and lets it finish by itself. */
void request_abandon(Request *request);
void finish_abandoned_requests(Call *call);

/* At the end of a case or of the program: before all ranks meet there, and after. */
void report_open_requests(const Call *end);
void drop_open_requests(Call *call);

#endif
