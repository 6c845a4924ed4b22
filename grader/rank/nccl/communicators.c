/* Making and ending NCCL's communicators. One's memory is never freed, so that a destroyed handle stays
 * invalid. */
#include "rank/host/probe.h"
#include "rank/mpi/buffer.h"
#include "rank/nccl/exchange.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t magic, id;
} UniqueId;

static const uint64_t magic = 0x6c63636e63696e69;
static Map communicators, splits; /* the second gives, by a split's list of members, where its result goes */

ncclResult_t nccl_check_comm(ncclComm_t comm) {
    if (!map_get(&communicators, (uintptr_t)comm).number || !comm->is_alive)
        return nccl_refuse(ncclInvalidArgument, "the communicator was never made, or has been destroyed");
    return comm->members
               ? ncclSuccess
               : nccl_refuse(ncclInvalidUsage, "the communicator is not ready until its group has ended");
}

ncclResult_t ncclGetVersion(int *version) {
    *version = NCCL_VERSION_CODE;
    return ncclSuccess;
}

ncclResult_t ncclGetUniqueId(ncclUniqueId *id) {
    ENTER;
    static uint32_t made;
    *id = (ncclUniqueId){0};
    memcpy(id, &(UniqueId){magic, (uint64_t)probe_rank() << 32 | ++made}, sizeof(UniqueId));
    return ncclSuccess;
}

static ncclComm_t new_comm(uint64_t id, int rank, int count, int device) {
    ncclComm_t comm = allocate(1, sizeof *comm);
    *comm = (struct ncclComm){.id = digest_bytes(1, &id, sizeof id),
                              .rank = rank,
                              .count = count,
                              .device = device,
                              .is_alive = true,
                              .sends = allocate((size_t)count, sizeof(uint64_t)),
                              .receives = allocate((size_t)count, sizeof(uint64_t))};
    map_slot(&communicators, (uintptr_t)comm)->number = true;
    return comm;
}

static NcclOperation join(ncclComm_t comm, int color, int key) {
    if (!match_table) match_table_open_alone();
    own_state()->uses_nccl = true;
    return (NcclOperation){.terms = {.kind = NCCL_JOIN, .count = (size_t)comm->count},
                           .comm = comm,
                           .name = runtime_call(),
                           .site = site_here(),
                           .own = {world_rank, probe_settings()->conditions.nodes[probe_rank()],
                                   device_in_node(comm->device), color, key},
                           .all = allocate((size_t)comm->count, sizeof(NcclMember))};
}

static void finish_joining(const NcclOperation *operation) {
    const NcclMember *all = operation->comm->members = operation->all;
    for (int a = 0; a < operation->comm->count; a++)
        for (int b = 0; b < a; b++) {
            if (all[a].node != all[b].node || all[a].device != all[b].device) continue;
            Finding finding = {.kind = KIND_CUDA_ERROR, .place = site_place(&operation->site)};
            finding_say(finding.message, "%s failed: two ranks are on one GPU", operation->name);
            finding_say(finding.detail, "NCCL ranks %d and %d both have device %d, of this node's %d", b, a,
                        all[a].device, device_count());
            finding_say(finding.idea,
                        "Each rank of a communicator needs a GPU of its own, chosen with cudaSetDevice "
                        "before this call.%s",
                        probe_settings()->seconds ? " To simulate more, give --devices N." : "");
            probe_fatal(&finding);
        }
}

ncclResult_t ncclCommInitRank(ncclComm_t *comm, int ranks, ncclUniqueId id, int rank) {
    ENTER;
    UniqueId unique;
    memcpy(&unique, &id, sizeof unique);
    if (unique.magic != magic)
        return nccl_refuse(ncclInvalidArgument, "its id is not one from ncclGetUniqueId. One rank makes the "
                                                "id, and sends all of its bytes to the others");
    if (!comm || rank < 0 || rank >= ranks || ranks > MOST_RANKS * MOST_DEVICES)
        return nccl_refuse(ncclInvalidArgument, "there can be no rank %d in a communicator of %d", rank,
                           ranks);
    *comm = new_comm(unique.id, rank, ranks, current_device());
    NcclOperation operation = join(*comm, 0, 0);
    nccl_issue(&operation, NULL, finish_joining);
    return ncclSuccess;
}

ncclResult_t ncclCommInitRankConfig(ncclComm_t *comm, int ranks, ncclUniqueId id, int rank,
                                    __attribute__((unused)) ncclConfig_t *config) {
    ENTER;
    return ncclCommInitRank(comm, ranks, id, rank);
}

ncclResult_t ncclCommInitAll(ncclComm_t *comms, int count, const int *devices) {
    ENTER;
    ncclUniqueId id;
    int current = current_device();
    ncclResult_t result = ncclGetUniqueId(&id);
    ncclGroupStart();
    for (int rank = 0; rank < count && !result; rank++)
        result = cudaSetDevice(devices ? devices[rank] : rank)
                     ? ncclUnhandledCudaError
                     : ncclCommInitRank(&comms[rank], count, id, rank);
    cudaSetDevice(current);
    if (result) nccl_abandon_group();
    return result ? result : ncclGroupEnd();
}

static int place_in_split(const NcclOperation *operation, int rank) {
    const NcclMember *all = operation->all;
    int place = 0;
    for (int other = 0; other < operation->comm->count; other++)
        place += all[other].color == all[rank].color &&
                 (all[other].key < all[rank].key || (all[other].key == all[rank].key && other < rank));
    return place;
}

static void finish_split(const NcclOperation *operation) {
    ncclComm_t parent = operation->comm, *made = map_get(&splits, (uintptr_t)operation->all).pointer;
    NcclMember *members = allocate((size_t)parent->count, sizeof *members);
    int color = operation->own.color, count = 0;
    for (int rank = 0; rank < parent->count; rank++)
        if (operation->all[rank].color == color)
            members[place_in_split(operation, rank)] = operation->all[rank], count++;
    const uint64_t lineage[] = {parent->id, parent->turns, (uint64_t)color};
    *made = color == NCCL_SPLIT_NOCOLOR
                ? NULL
                : new_comm(digest_bytes(1, lineage, sizeof lineage), place_in_split(operation, parent->rank),
                           count, parent->device);
    if (*made)
        (*made)->members = members;
    else
        free(members);
}

ncclResult_t ncclCommSplit(ncclComm_t comm, int color, int key, ncclComm_t *made,
                           __attribute__((unused)) ncclConfig_t *config) {
    ENTER;
    if (nccl_check_comm(comm)) return ncclInvalidArgument;
    NcclOperation operation = join(comm, color, key);
    map_slot(&splits, (uintptr_t)operation.all)->pointer = (void *)made;
    nccl_issue(&operation, NULL, finish_split);
    return ncclSuccess;
}

ncclResult_t ncclCommFinalize(ncclComm_t comm) {
    ENTER;
    if (nccl_check_comm(comm)) return ncclInvalidArgument;
    wait_for_clock(&comm->queued);
    return ncclSuccess;
}

ncclResult_t ncclCommDestroy(ncclComm_t comm) {
    ENTER;
    if (comm && ncclCommFinalize(comm)) return ncclInvalidArgument;
    return ncclCommAbort(comm);
}

ncclResult_t ncclCommAbort(ncclComm_t comm) {
    ENTER;
    if (comm && nccl_check_comm(comm)) return ncclInvalidArgument;
    if (comm) comm->is_alive = false;
    return ncclSuccess;
}

#define QUERY(name, Type, result, value)                                                                     \
    ncclResult_t name(ncclComm_t comm,                                                                       \
                      Type *result) { /* NOLINT(bugprone-macro-parentheses): a declaration */                \
        ENTER;                                                                                               \
        if (nccl_check_comm(comm)) return ncclInvalidArgument;                                               \
        *(result) = value;                                                                                   \
        return ncclSuccess;                                                                                  \
    }
QUERY(ncclCommCount, int, count, comm->count)
QUERY(ncclCommCuDevice, int, device, comm->device)
QUERY(ncclCommUserRank, int, rank, comm->rank)
QUERY(ncclCommGetAsyncError, ncclResult_t, error, ncclSuccess)

/* Registering a buffer changes only speed. */
ncclResult_t ncclCommRegister(ncclComm_t comm, void *buffer, size_t size, void **handle) {
    ENTER;
    (void)size;
    *handle = buffer;
    return nccl_check_comm(comm);
}

ncclResult_t ncclCommDeregister(ncclComm_t comm, void *handle) {
    ENTER;
    (void)handle;
    return nccl_check_comm(comm);
}

ncclResult_t ncclMemAlloc(void **pointer, size_t size) {
    ENTER;
    return cudaMalloc(pointer, size) ? ncclUnhandledCudaError : ncclSuccess;
}

ncclResult_t ncclMemFree(void *pointer) {
    ENTER;
    return cudaFree(pointer) ? ncclUnhandledCudaError : ncclSuccess;
}
