/* The entry points for sends, receives and probes. Each is a few steps on a request: prepare, start, and then
 * wait or hand out a handle. All of them are here, since a send in the match table can match only a receive
 * there.
 */
#include "rank/mpi/matching.h"
#include "rank/mpi/message.h"

static int finish(Call *call, Request *request, MPI_Status *status) {
    request->ignores_status = status == MPI_STATUS_IGNORE;
    wait_until(call, request_attempt, request);
    entry_release(request->companion);
    status_copy(status, &request->status);
    return request->status.MPI_ERROR;
}

static int hand_out(Call *call, const Request *request, MPI_Request *handle) {
    Request *kept = request_keep(request);
    if (kept->active) request_lend(kept, &kept->buffer, true);
    device_uses_move(&kept->device_uses, &call->device_uses);
    *handle = kept->handle;
    return MPI_SUCCESS;
}

static bool check_handle(Call *call, const MPI_Request *handle) {
    return check_pointer(call, handle, 1, sizeof(MPI_Request), "request");
}

static int blocking(Call *call, RequestMode mode, const MessageTransfer *transfer, MPI_Status *status) {
    Request request;
    if (!message_prepare(call, &request, mode, transfer) || !check_status(call, status, 1) ||
        !message_start(call, &request))
        return call->error;
    return finish(call, &request, status);
}

static int nonblocking(Call *call, RequestMode mode, const MessageTransfer *transfer, MPI_Request *handle,
                       bool persistent) {
    Request request;
    if (!message_prepare(call, &request, mode, transfer) || !check_handle(call, handle) ||
        !(persistent || message_start(call, &request)))
        return call->error;
    request.persistent = persistent;
    return hand_out(call, &request, handle);
}

/* Blocks if `handle` is NULL. With `replace`, the send's data is in the match table before the receive
 * starts. */
static int exchange(Call *call, const MessageTransfer *out, const MessageTransfer *in, bool replace,
                    MPI_Status *status, MPI_Request *handle) {
    Request send, receive;
    if (!message_prepare(call, &send, MODE_STANDARD, out) ||
        !message_prepare(call, &receive, MODE_RECEIVE, in) || !check_status(call, status, 1) ||
        !check_memory(call, &receive.buffer) || !message_start(call, &send))
        return call->error;
    if (!replace) check_apart(call, &send.buffer, &receive.buffer);
    message_start(call, &receive);
    receive.companion = send.entry;
    if (handle && !replace) request_lend(&receive, &send.buffer, true);
    return handle ? hand_out(call, &receive, handle) : finish(call, &receive, status);
}

static int receive_matched(Call *call, MessageTransfer *transfer, MPI_Message *message, MPI_Status *status,
                           MPI_Request *handle) {
    if (!check_pointer(call, message, 1, sizeof(MPI_Message), "message") || !check_status(call, status, 1))
        return call->error;
    Request *probe = request_find(call, *message), request;
    if (!probe && *message != MPI_MESSAGE_NO_PROC) {
        call_refuse(call, MPI_ERR_ARG,
                    "A message handle comes from MPI_Mprobe or MPI_Improbe, and is used once.",
                    "is given an invalid message");
        return call->error;
    }
    transfer->peer = probe ? probe->peer : MPI_PROC_NULL;
    transfer->comm = probe ? probe->comm->handle : MPI_COMM_SELF;
    if (!message_prepare(call, &request, MODE_RECEIVE, transfer)) return call->error;
    request.entry = probe ? probe->entry : 0;
    if (!message_start(call, &request)) return call->error;
    if (probe) {
        probe->entry = 0;
        request_discard(probe);
    }
    *message = MPI_MESSAGE_NULL;
    return handle ? hand_out(call, &request, handle) : finish(call, &request, status);
}

#define TRANSFER(peer) (&(MessageTransfer){buf, count, datatype, peer, tag, comm, call.declared[0]})
#define OUTGOING(Count) const void *buf, Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm
#define INCOMING(Count) void *buf, Count count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm

#define NONBLOCKING(name, mode, parameters, peer, persistent)                                                \
    ENTRY(name, parameters, MPI_Request *request) {                                                          \
        CALL(name);                                                                                          \
        return nonblocking(&call, mode, TRANSFER(peer), request, persistent);                                \
    }

#define SENDS(name, immediate, mode, suffix, Count)                                                          \
    ENTRY(name##suffix, OUTGOING(Count)) {                                                                   \
        CALL(name##suffix);                                                                                  \
        return blocking(&call, mode, TRANSFER(dest), MPI_STATUS_IGNORE);                                     \
    }                                                                                                        \
    NONBLOCKING(immediate##suffix, mode, OUTGOING(Count), dest, false)                                       \
    NONBLOCKING(name##_init##suffix, mode, OUTGOING(Count), dest, true)

/* The calls that end in either a status or a request. */
#define EXCHANGES(sendrecv, replace, mrecv, Count, last, status, request)                                    \
    ENTRY(sendrecv, const void *sendbuf, Count sendcount, MPI_Datatype sendtype, int dest, int sendtag,      \
          void *recvbuf, Count recvcount, MPI_Datatype recvtype, int source, int recvtag, MPI_Comm comm,     \
          last) {                                                                                            \
        CALL(sendrecv);                                                                                      \
        return exchange(                                                                                     \
            &call, &(MessageTransfer){sendbuf, sendcount, sendtype, dest, sendtag, comm, call.declared[0]},  \
            &(MessageTransfer){recvbuf, recvcount, recvtype, source, recvtag, comm, call.declared[1]},       \
            false, status, request);                                                                         \
    }                                                                                                        \
    ENTRY(replace, void *buf, Count count, MPI_Datatype datatype, int dest, int sendtag, int source,         \
          int recvtag, MPI_Comm comm, last) {                                                                \
        CALL(replace);                                                                                       \
        return exchange(&call,                                                                               \
                        &(MessageTransfer){buf, count, datatype, dest, sendtag, comm, call.declared[0]},     \
                        &(MessageTransfer){buf, count, datatype, source, recvtag, comm, call.declared[0]},   \
                        true, status, request);                                                              \
    }                                                                                                        \
    ENTRY(mrecv, void *buf, Count count, MPI_Datatype datatype, MPI_Message *message, last) {                \
        CALL(mrecv);                                                                                         \
        MessageTransfer transfer = {                                                                         \
            .base = buf, .count = count, .type = datatype, .declared = call.declared[0]};                    \
        return receive_matched(&call, &transfer, message, status, request);                                  \
    }

#define TRANSFERS(suffix, Count)                                                                             \
    SENDS(Send, Isend, MODE_STANDARD, suffix, Count)                                                         \
    SENDS(Ssend, Issend, MODE_SYNCHRONOUS, suffix, Count)                                                    \
    SENDS(Rsend, Irsend, MODE_READY, suffix, Count)                                                          \
    SENDS(Bsend, Ibsend, MODE_BUFFERED, suffix, Count)                                                       \
    ENTRY(Recv##suffix, INCOMING(Count), MPI_Status *status) {                                               \
        CALL(Recv##suffix);                                                                                  \
        return blocking(&call, MODE_RECEIVE, TRANSFER(source), status);                                      \
    }                                                                                                        \
    NONBLOCKING(Irecv##suffix, MODE_RECEIVE, INCOMING(Count), source, false)                                 \
    NONBLOCKING(Recv_init##suffix, MODE_RECEIVE, INCOMING(Count), source, true)                              \
    EXCHANGES(Sendrecv##suffix, Sendrecv_replace##suffix, Mrecv##suffix, Count, MPI_Status *status, status,  \
              NULL)                                                                                          \
    EXCHANGES(Isendrecv##suffix, Isendrecv_replace##suffix, Imrecv##suffix, Count, MPI_Request *request,     \
              MPI_STATUS_IGNORE, request)

TRANSFERS(, int)
TRANSFERS(_c, MPI_Count)

static WaitProgress attempt_look(Call *call, void *request, Wait *wait) {
    (void)call;
    return message_probe(request, false, wait);
}

static WaitProgress attempt_take(Call *call, void *request, Wait *wait) {
    (void)call;
    return message_probe(request, true, wait);
}

/* Blocks if `flag` is NULL, and takes the message unless `message` is. */
static int probe(Call *call, int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                 MPI_Status *status) {
    Request request;
    MessageTransfer transfer = {.type = MPI_BYTE, .peer = source, .tag = tag, .comm = comm};
    if (!message_prepare(call, &request, MODE_RECEIVE, &transfer) || !check_status(call, status, 1))
        return call->error;
    TryToFinish attempt = message ? attempt_take : attempt_look;
    if (flag)
        *flag = poll_once(call, attempt, &request);
    else
        wait_until(call, attempt, &request);
    stop_looking();
    if (flag && !*flag) return MPI_SUCCESS;
    polling_interrupted();
    status_copy(status, &request.status);
    request.active = true;
    if (message) *message = request.entry ? request_keep(&request)->handle : MPI_MESSAGE_NO_PROC;
    return MPI_SUCCESS;
}

ENTRY(Probe, int source, int tag, MPI_Comm comm, MPI_Status *status) {
    CALL(Probe);
    return probe(&call, source, tag, comm, NULL, NULL, status);
}

ENTRY(Iprobe, int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status) {
    CALL(Iprobe);
    if (!check_pointer(&call, flag, 1, sizeof(int), "flag")) return call.error;
    return probe(&call, source, tag, comm, flag, NULL, status);
}

ENTRY(Mprobe, int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status) {
    CALL(Mprobe);
    return probe(&call, source, tag, comm, NULL, message, status);
}

ENTRY(Improbe, int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message, MPI_Status *status) {
    CALL(Improbe);
    return probe(&call, source, tag, comm, flag, message, status);
}
