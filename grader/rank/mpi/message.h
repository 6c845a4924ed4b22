/* Point-to-point messages in the match table. */
#ifndef CLINIC_RANK_MPI_MESSAGE_H
#define CLINIC_RANK_MPI_MESSAGE_H

#include "rank/mpi/request.h"

typedef struct {
    const void *base;
    int64_t count;
    MPI_Datatype type;
    int peer, tag;
    MPI_Comm comm;
    DeclaredBuffer declared;
} MessageTransfer;

/* Checks the arguments and fills the request. These return false with call->error set. */
bool message_prepare(Call *call, Request *request, RequestMode mode, const MessageTransfer *transfer);
bool message_start(Call *call, Request *request);

void message_cancel(Request *request);

/* Looks for a send that a prepared receive would match, and sets the receive's status. With `take` the send
 * is matched, and becomes the receive's. */
WaitProgress message_probe(Request *request, bool take, Wait *wait);

/* When every rank is at the end of a case or of the program. */
void report_unreceived_messages(const Call *end);

#endif
