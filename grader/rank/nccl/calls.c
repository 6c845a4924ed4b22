/* NCCL's collectives, sends, receives and groups: checking their arguments, and handing them to their
 * streams. */
#include "rank/host/probe.h"
#include "rank/nccl/exchange.h"
#include "rank/sim/runtime/arguments.h"

#include <stdarg.h>
#include <stdlib.h>

typedef struct {
    NcclOperation operation;
    Stream *stream; /* NULL for a join, which the host waits for */
    void (*then)(const NcclOperation *operation);
} Issued;

static _Thread_local int group_depth;
static _Thread_local LIST(Issued) issued;
static char last_error[FINDING_TEXT];

ncclResult_t nccl_refuse(ncclResult_t error, const char *why, ...) {
    va_list arguments;
    va_start(arguments, why);
    vsnprintf(last_error, sizeof last_error, why, arguments);
    va_end(arguments);
    Finding finding = refusal(KIND_CUDA_ERROR, "%s", last_error);
    finding_say(finding.idea,
                "An NCCL call that fails does nothing, and says so only in the value that it returns.");
    probe_report(&finding);
    return error;
}

const char *ncclGetLastError(ncclComm_t comm) {
    (void)comm;
    return last_error;
}

const char *ncclGetErrorString(ncclResult_t result) {
    static const char *const texts[] = {"no error",
                                        "unhandled cuda error",
                                        "unhandled system error",
                                        "internal error",
                                        "invalid argument",
                                        "invalid usage",
                                        "remote process exited or there was a network error",
                                        "NCCL operation in progress"};
    return (size_t)result < COUNT_OF(texts) ? texts[result] : "unknown result code";
}

/* How many more of the group's calls send from this rank to itself than receive. */
static int surplus_to_self(ncclComm_t comm) {
    int surplus = 0;
    for (size_t i = 0; i < issued.count; i++) {
        const NcclOperation *operation = &issued.items[i].operation;
        if (operation->comm == comm && operation->terms.root == comm->rank)
            surplus += (operation->terms.kind == NCCL_SEND) - (operation->terms.kind == NCCL_RECEIVE);
    }
    return surplus;
}

/* NCCL can tell at once that these would hang, and returns an error. */
static ncclResult_t check_transfers_to_self(void) {
    for (size_t i = 0; i < issued.count; i++) {
        ncclComm_t comm = issued.items[i].operation.comm;
        int surplus = issued.items[i].stream ? surplus_to_self(comm) : 0;
        if (!surplus) continue;
        issued.count = 0;
        return nccl_refuse(ncclInvalidUsage,
                           "rank %d %s itself, and the matching %s is not in the same group", comm->rank,
                           surplus > 0 ? "sends to" : "receives from", surplus > 0 ? "ncclRecv" : "ncclSend");
    }
    return ncclSuccess;
}

static ncclResult_t end_group(void) {
    if (check_transfers_to_self()) return ncclInvalidUsage;
    Stream *joins = stream_create(&issued, NO_DEVICE, false);
    NcclOperation *together = allocate(issued.count, sizeof *together);
    cudaError_t error = cudaSuccess;
    for (size_t i = 0; i < issued.count; i++) {
        size_t count = 0, earlier = 0;
        while (issued.items[earlier].stream != issued.items[i].stream) earlier++;
        for (size_t j = i; earlier == i && j < issued.count; j++)
            if (issued.items[j].stream == issued.items[i].stream)
                together[count++] = issued.items[j].operation;
        if (count && !error)
            error = nccl_submit(issued.items[i].stream ? issued.items[i].stream : joins, together, count);
    }
    free(together);
    scheduler_finish(&joins->clock);
    host_wait(&joins->clock);
    stream_retire(&issued);
    for (size_t i = 0; i < issued.count; i++)
        if (issued.items[i].then) issued.items[i].then(&issued.items[i].operation);
    issued.count = 0;
    return error ? ncclUnhandledCudaError : ncclSuccess;
}

ncclResult_t nccl_issue(const NcclOperation *operation, Stream *stream,
                        void (*then)(const NcclOperation *operation)) {
    LIST_ADD(issued, (Issued){*operation, stream, then});
    return group_depth ? ncclSuccess : end_group();
}

void nccl_abandon_group(void) {
    if (!--group_depth) issued.count = 0;
}

ncclResult_t ncclGroupStart(void) {
    group_depth++;
    return ncclSuccess;
}

ncclResult_t ncclGroupEnd(void) {
    ENTER;
    if (!group_depth) return nccl_refuse(ncclInvalidUsage, "no group was started");
    return --group_depth ? ncclSuccess : end_group();
}

/* Nothing in a group is queued until it ends. */
__attribute__((destructor)) static void report_open_group(void) {
    if (!issued.count) return;
    Finding finding = {.kind = KIND_LEAK, .place = site_place(&issued.items[0].operation.site)};
    finding_say(finding.message, "%s never ran: its group was never ended", issued.items[0].operation.name);
    finding_say(finding.idea,
                "The calls after ncclGroupStart are only noted. The matching ncclGroupEnd queues them.");
    probe_report(&finding);
}

/* How many pieces of `count` elements this rank gives and takes. */
static void count_pieces(const NcclTerms *terms, ncclComm_t comm, size_t *from, size_t *to) {
    NcclKind kind = terms->kind;
    bool is_root = terms->root == comm->rank;
    *from = kind == NCCL_SCATTER || kind == NCCL_ALL_TO_ALL || kind == NCCL_REDUCE_SCATTER
                ? (size_t)comm->count
                : 1;
    *to = kind == NCCL_GATHER || kind == NCCL_ALL_GATHER || kind == NCCL_ALL_TO_ALL ? (size_t)comm->count : 1;
    if (kind == NCCL_RECEIVE || ((kind == NCCL_BROADCAST || kind == NCCL_SCATTER) && !is_root)) *from = 0;
    if (kind == NCCL_SEND || ((kind == NCCL_GATHER || kind == NCCL_REDUCE) && !is_root)) *to = 0;
}

static bool locate(const char *argument, const void *pointer, size_t size, ncclComm_t comm,
                   RegionSpan *span) {
    if (!locate_argument(argument, pointer, size, span)) return false;
    if (!size || span->region->device == EVERY_DEVICE ||
        reachable_devices(comm->device) >> span->region->device & 1)
        return true;
    nccl_refuse(ncclInvalidArgument, "%s is on device %d, and the communicator is on device %d", argument,
                span->region->device, comm->device);
    return false;
}

static ncclResult_t operate(NcclTerms terms, const void *from, void *to, ncclComm_t comm,
                            cudaStream_t handle) {
    if (nccl_check_comm(comm)) return ncclInvalidArgument;
    Stream *stream = stream_named(handle, comm->device);
    if (!stream)
        return nccl_refuse(ncclUnhandledCudaError, "the stream was never created, or has been destroyed");
    if (stream->device != comm->device)
        return nccl_refuse(ncclUnhandledCudaError,
                           "the stream is device %d's, and the communicator is on device %d", stream->device,
                           comm->device);
    if (!nccl_type_bytes(terms.type) || terms.op >= ncclNumOps)
        return nccl_refuse(ncclInvalidArgument, "its datatype or its operation is not one of NCCL's own");
    if (terms.root < 0 || terms.root >= comm->count)
        return nccl_refuse(ncclInvalidArgument, "there is no rank %d in a communicator of %d", terms.root,
                           comm->count);
    if (terms.count > UINT32_MAX)
        return nccl_refuse(ncclInvalidArgument, "its count is %zd", (ssize_t)terms.count);
    NcclOperation operation = {.terms = terms, .comm = comm, .name = runtime_call(), .site = site_here()};
    count_pieces(&terms, comm, &operation.from_bytes, &operation.to_bytes);
    operation.from_bytes *= terms.count * nccl_type_bytes(terms.type);
    operation.to_bytes *= terms.count * nccl_type_bytes(terms.type);
    if (!locate("its send buffer", from, operation.from_bytes, comm, &operation.from) ||
        !locate("its receive buffer", to, operation.to_bytes, comm, &operation.to))
        return ncclInvalidArgument;
    return terms.count ? nccl_issue(&operation, stream, NULL) : ncclSuccess;
}

ncclResult_t ncclSend(const void *from, size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
                      cudaStream_t stream) {
    ENTER;
    return operate((NcclTerms){NCCL_SEND, count, type, ncclSum, peer}, from, NULL, comm, stream);
}

ncclResult_t ncclRecv(void *to, size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
                      cudaStream_t stream) {
    ENTER;
    return operate((NcclTerms){NCCL_RECEIVE, count, type, ncclSum, peer}, NULL, to, comm, stream);
}

ncclResult_t ncclBcast(void *buffer, size_t count, ncclDataType_t type, int root, ncclComm_t comm,
                       cudaStream_t stream) {
    ENTER;
    return ncclBroadcast(buffer, buffer, count, type, root, comm, stream);
}

#define COLLECTIVE(name, kind, op, root, ...)                                                                \
    ncclResult_t name(const void *from, void *to, size_t count, __VA_ARGS__, ncclComm_t comm,                \
                      cudaStream_t stream) {                                                                 \
        ENTER;                                                                                               \
        return operate((NcclTerms){kind, count, type, op, root}, from, to, comm, stream);                    \
    }
COLLECTIVE(ncclBroadcast, NCCL_BROADCAST, ncclSum, root, ncclDataType_t type, int root)
COLLECTIVE(ncclScatter, NCCL_SCATTER, ncclSum, root, ncclDataType_t type, int root)
COLLECTIVE(ncclGather, NCCL_GATHER, ncclSum, root, ncclDataType_t type, int root)
COLLECTIVE(ncclAllGather, NCCL_ALL_GATHER, ncclSum, 0, ncclDataType_t type)
COLLECTIVE(ncclAlltoAll, NCCL_ALL_TO_ALL, ncclSum, 0, ncclDataType_t type)
COLLECTIVE(ncclReduce, NCCL_REDUCE, op, root, ncclDataType_t type, ncclRedOp_t op, int root)
COLLECTIVE(ncclAllReduce, NCCL_ALL_REDUCE, op, 0, ncclDataType_t type, ncclRedOp_t op)
COLLECTIVE(ncclReduceScatter, NCCL_REDUCE_SCATTER, op, 0, ncclDataType_t type, ncclRedOp_t op)
