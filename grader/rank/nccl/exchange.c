#include "rank/nccl/exchange.h"

#include "rank/host/probe.h"
#include "rank/mpi/meeting.h"
#include "rank/mpi/network.h"
#include "rank/mpi/wait.h"
#include "rank/sim/machine/floats.h"
#include "rank/sim/runtime/arguments.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NAP_NS = 2000000 };

static const struct {
    const char *name;
    PtxType type;
} types[] = {{"ncclInt8", {PTX_SIGNED, 8, false}},   {"ncclUint8", {PTX_UNSIGNED, 8, false}},
             {"ncclInt32", {PTX_SIGNED, 32, false}}, {"ncclUint32", {PTX_UNSIGNED, 32, false}},
             {"ncclInt64", {PTX_SIGNED, 64, false}}, {"ncclUint64", {PTX_UNSIGNED, 64, false}},
             {"ncclHalf", {PTX_FLOAT, 16, false}},   {"ncclFloat", {PTX_FLOAT, 32, false}},
             {"ncclDouble", {PTX_FLOAT, 64, false}}, {"ncclBfloat16", {PTX_BFLOAT, 16, false}}};

size_t nccl_type_bytes(ncclDataType_t type) {
    return (size_t)type < COUNT_OF(types) ? types[type].type.bits / 8U : 0;
}

typedef struct {
    GpuTask task;
    size_t count;
    NcclOperation operations[];
} NcclTask;

typedef struct {
    Work work;
    size_t count;
    NcclOperation operations[];
} NcclWork;

static bool is_transfer(const NcclOperation *operation) {
    return operation->terms.kind == NCCL_SEND || operation->terms.kind == NCCL_RECEIVE;
}
static size_t piece_bytes(const NcclTerms *terms) { return terms->count * nccl_type_bytes(terms->type); }

/* The top bit keeps these apart from MPI's communicators. */
static uint64_t meeting_key(const NcclOperation *operation) {
    int own = operation->comm->rank, peer = operation->terms.root;
    const int pair[] = {operation->terms.kind == NCCL_SEND ? own : peer,
                        operation->terms.kind == NCCL_SEND ? peer : own};
    return (is_transfer(operation) ? digest_bytes(operation->comm->id, pair, sizeof pair)
                                   : operation->comm->id) |
           UINT64_C(1) << 63;
}

static Work as_work(const Work *work, const NcclOperation *operation) {
    Work own = *work;
    own.name = operation->name;
    own.site = operation->site;
    return own;
}

static void arrive(const Work *work, NcclOperation *operation) {
    Work own = as_work(work, operation);
    bool joins = operation->terms.kind == NCCL_JOIN;
    size_t size = joins ? sizeof operation->own : operation->from_bytes;
    const void *data = joins ? (void *)&operation->own : use_span(&own, operation->from, size, false);
    use_span(&own, operation->to, operation->to_bytes, true);
    char *bytes = allocate(sizeof(NcclTerms) + size, 1);
    memcpy(bytes, &operation->terms, sizeof(NcclTerms));
    unchecked_copy(bytes + sizeof(NcclTerms), data, size);

    EntryId id = entry_new();
    Entry *entry = entry_at(id);
    entry->owner_in_comm = operation->comm->rank;
    entry->comm = meeting_key(operation);
    entry->turn = operation->turn;
    entry->call = operation->name;
    entry->site = operation->site;
    entry->timing.posted_at = work->start;
    entry->holders = entry->missing = is_transfer(operation) ? 2 : operation->comm->count;
    payload_write(&entry->payload, bytes, (int64_t)(sizeof(NcclTerms) + size));
    free(bytes);
    polling_interrupted();
    operation->meeting = meeting_enter(id);
    /* Those who wait say again whom they wait for. */
    for (EntryId member = operation->meeting; member; member = entry_at(member)->partner)
        wake_rank(entry_at(member)->owner);
}

static NcclTerms terms_of(const Entry *entry) {
    NcclTerms terms;
    payload_read(&entry->payload, 0, &terms, sizeof terms);
    return terms;
}

static Phrase describe(const Entry *entry) {
    static const char *const ops[] = {"ncclSum", "ncclProd", "ncclMax", "ncclMin", "ncclAvg"};
    NcclTerms terms = terms_of(entry);
    bool has_root = terms.kind == NCCL_BROADCAST || terms.kind == NCCL_SCATTER || terms.kind == NCCL_GATHER ||
                    terms.kind == NCCL_REDUCE;
    if (terms.kind == NCCL_JOIN)
        return phrase("NCCL rank %d calls %s for %zu ranks", entry->owner_in_comm, entry->call, terms.count);
    return phrase("NCCL rank %d calls %s with %zu of %s%s%s", entry->owner_in_comm, entry->call, terms.count,
                  types[terms.type].name,
                  terms.kind >= NCCL_REDUCE ? phrase(", by %s", ops[terms.op]).text : "",
                  has_root ? phrase(", and the root %d", terms.root).text : "");
}

static void check_agreement(const NcclOperation *operation, const Entry *first, const Entry *other) {
    NcclTerms a = terms_of(first), b = terms_of(other);
    bool same_data = a.count == b.count && a.type == b.type,
         same_call = a.kind == b.kind && a.op == b.op && a.root == b.root;
    if (is_transfer(operation) ? piece_bytes(&a) == piece_bytes(&b) : same_data && same_call) return;
    Finding finding = {.kind = is_transfer(operation) ? KIND_TYPE_MISMATCH : KIND_COLLECTIVE_MISMATCH,
                       .place = site_place(&first->site)};
    finding_say(finding.message, is_transfer(operation) ? "ncclSend and its ncclRecv differ in size"
                                                        : "the ranks disagree about an NCCL collective");
    finding_say(finding.detail, "%s", describe(first).text);
    finding_relate(&finding, site_place(&other->site), "but %s", describe(other).text);
    finding_say(
        finding.idea,
        "NCCL pairs calls by their order alone. Each must have the same count and datatype as its partners, "
        "and a collective the same operation and root. Otherwise a real GPU hangs, or mixes up the data.");
    probe_fatal(&finding);
}

static uint64_t combine(uint64_t a, uint64_t b, PtxType type, ncclRedOp_t op) {
    if (type_is_float(type)) {
        double x = float_unpack(a, type, 0), y = float_unpack(b, type, 0);
        return float_pack(op == ncclProd  ? x * y
                          : op == ncclMax ? fmax(x, y)
                          : op == ncclMin ? fmin(x, y)
                                          : x + y,
                          type, 0);
    }
    bool is_less = type.class == PTX_SIGNED ? (int64_t)extend(a, type) < (int64_t)extend(b, type) : a < b;
    return op == ncclProd  ? a * b
           : op == ncclMax ? (is_less ? b : a)
           : op == ncclMin ? (is_less ? a : b)
                           : a + b;
}

static uint64_t averaged(uint64_t sum, PtxType type, int ranks) {
    if (type_is_float(type)) return float_pack(float_unpack(sum, type, 0) / ranks, type, 0);
    return type.class == PTX_SIGNED ? (uint64_t)((int64_t)extend(sum, type) / ranks)
                                    : extend(sum, type) / (uint64_t)ranks;
}

static void accumulate(uint8_t *totals, const uint8_t *more, const NcclTerms *terms, int divisor) {
    PtxType type = types[terms->type].type;
    size_t size = nccl_type_bytes(terms->type);
    for (size_t i = 0; terms->type == ncclFloat && terms->op == ncclSum && i < terms->count; i++)
        ((float *)totals)[i] += ((const float *)more)[i];
    for (size_t at = 0; (terms->type != ncclFloat || terms->op != ncclSum) && at < terms->count * size;
         at += size) {
        uint64_t a = 0, b = 0;
        for (size_t i = size; i-- > 0;) a = a << 8 | totals[at + i], b = b << 8 | more[at + i];
        a = combine(a, b, type, terms->op);
        if (divisor > 1) a = averaged(a, type, divisor);
        for (size_t i = 0; i < size; i++) totals[at + i] = (uint8_t)(a >> 8 * i);
    }
}

static void read_piece(const Entry *entry, size_t piece, void *to, size_t size) {
    payload_read(&entry->payload, (int64_t)(sizeof(NcclTerms) + piece * size), to, (int64_t)size);
}

static void take_result(const NcclOperation *operation, const Entry *const *entries, int count,
                        uint8_t *result) {
    const NcclTerms *terms = &operation->terms;
    NcclKind kind = terms->kind;
    size_t size = piece_bytes(terms),
           piece = kind == NCCL_SCATTER || kind == NCCL_ALL_TO_ALL || kind == NCCL_REDUCE_SCATTER
                       ? (size_t)operation->comm->rank
                       : 0;
    if (kind <= NCCL_SCATTER) {
        read_piece(entries[kind == NCCL_RECEIVE ? 0 : terms->root], piece, result, size);
        return;
    }
    uint8_t *more = kind >= NCCL_REDUCE ? allocate(size, 1) : NULL;
    for (int rank = 0; rank < count; rank++) {
        read_piece(entries[rank], piece, !more ? result + (size_t)rank * size : rank ? more : result, size);
        if (more && rank)
            accumulate(result, more, terms, terms->op == ncclAvg && rank == count - 1 ? count : 1);
    }
    free(more);
}

static _Noreturn void report_twice(const NcclOperation *operation, int rank) {
    Finding finding = {.kind = KIND_COLLECTIVE_MISMATCH, .place = site_place(&operation->site)};
    finding_say(finding.message, "two ranks call %s as NCCL rank %d", operation->name, rank);
    finding_say(
        finding.idea,
        "Each member of a communicator needs a rank of its own, from 0 to one less than their number.");
    probe_fatal(&finding);
}

/* The operations of a group go on together. */
static void add_time(Work *work, const NcclOperation *operation, int ranks) {
    static const Pattern patterns[] = {
        [NCCL_SEND] = PATTERN_NEIGHBORS,        [NCCL_RECEIVE] = PATTERN_NEIGHBORS,
        [NCCL_BROADCAST] = PATTERN_TREE,        [NCCL_SCATTER] = PATTERN_GATHER,
        [NCCL_GATHER] = PATTERN_GATHER,         [NCCL_ALL_GATHER] = PATTERN_GATHER,
        [NCCL_ALL_TO_ALL] = PATTERN_ALL_TO_ALL, [NCCL_REDUCE] = PATTERN_TREE,
        [NCCL_ALL_REDUCE] = PATTERN_TREE,       [NCCL_REDUCE_SCATTER] = PATTERN_GATHER};
    const ClusterFigures *cluster = &time_model()->cluster;
    bool spans_nodes = false;
    const Entry *last = last_arrival(operation->meeting, &spans_nodes);
    Link link = link_between(!spans_nodes, true);
    if (spans_nodes) link.latency = from_microseconds(cluster->nccl_network_us);
    double end =
        last->timing.posted_at + from_microseconds(cluster->nccl_us) +
        pattern_time(patterns[operation->terms.kind], ranks, (double)piece_bytes(&operation->terms), link);
    if (end <= work->end) return;
    work->end = end;
    if (last->timing.posted_at > work->start)
        work->cause = (Cause){last->owner, true, last->timing.posted_at};
}

static void leave(Work *work, NcclOperation *operation) {
    int count = is_transfer(operation) ? 2 : operation->comm->count;
    const Entry **entries = allocate((size_t)count, sizeof(Entry *)), *lowest = entry_at(operation->meeting);
    for (EntryId id = operation->meeting; id; id = entry_at(id)->partner)
        if (entry_at(id)->owner_in_comm < lowest->owner_in_comm) lowest = entry_at(id);
    for (EntryId id = operation->meeting; id; id = entry_at(id)->partner) {
        const Entry *entry = entry_at(id);
        int index = is_transfer(operation) ? terms_of(entry).kind == NCCL_RECEIVE : entry->owner_in_comm;
        check_agreement(operation, lowest, entry);
        if (index >= count || entries[index]) report_twice(operation, index);
        entries[index] = entry;
        if (operation->terms.kind == NCCL_JOIN)
            read_piece(entry, 0, &operation->all[index], sizeof(NcclMember));
    }
    if (operation->to_bytes) {
        Work own = as_work(work, operation);
        uint8_t *result = allocate(operation->to_bytes, 1);
        take_result(operation, entries, count, result);
        refuse_freed(&own, operation->to.region);
        unchecked_copy(operation->to.region->bytes + operation->to.offset, result, operation->to_bytes);
        checks_filled(&own, operation->to, (uint32_t)operation->to_bytes);
        free(result);
    }
    add_time(work, operation, count);
    free(entries);
    entry_release(operation->meeting);
    operation->is_done = true;
}

static bool advance(Work *work) {
    NcclWork *item = (NcclWork *)work;
    bool all_done = true;
    for (NcclOperation *operation = item->operations; operation < item->operations + item->count; operation++)
        if (!operation->meeting) arrive(work, operation);
    for (NcclOperation *operation = item->operations; operation < item->operations + item->count;
         operation++) {
        if (!operation->is_done && entry_at(operation->meeting)->matched) leave(work, operation);
        all_done &= operation->is_done;
    }
    return all_done;
}

static int first_absent(const NcclOperation *operation) {
    for (int rank = 0;; rank++) {
        EntryId id = operation->meeting;
        while (id && entry_at(id)->owner_in_comm != rank) id = entry_at(id)->partner;
        if (!id || rank == operation->comm->count - 1) return rank;
    }
}

static Wait describe_wait(const NcclWork *item) {
    const NcclOperation *operation = item->operations;
    while (operation->is_done) operation++;
    NcclKind kind = operation->terms.kind;
    int absent = is_transfer(operation) ? operation->terms.root : first_absent(operation);
    return (Wait){.kind = WAIT_NCCL,
                  .origin = operation->name,
                  .origin_site = operation->site,
                  .peer =
                      operation->comm->members ? operation->comm->members[absent].world_rank : MPI_ANY_SOURCE,
                  .awaited = phrase("for NCCL rank %d to %s", absent,
                                    kind == NCCL_SEND      ? "receive"
                                    : kind == NCCL_RECEIVE ? "send"
                                                           : "make that call too"),
                  .is_lone_send = is_transfer(operation) && item->count == 1};
}

static void wait_for_others(Work *work) {
    uint32_t news = own_state()->news;
    if (scheduler_run()) return;
    leave_if_over();
    Wait wait = describe_wait((NcclWork *)work);
    declare_stuck(
        &(Call){.name = runtime_call() ? runtime_call() : "the end of the case", .site = site_here()}, &wait,
        news);
    int held = streams_release();
    sleep_until_woken(news, NAP_NS);
    if (mpi_stage == STAGE_RUNNING && rank_has_one_thread()) let_mpich_work();
    streams_retake(held);
}

static void enqueue(const GpuTask *task, Stream *stream) {
    const NcclTask *described = (const NcclTask *)task;
    NcclWork *item = allocate(sizeof *item + described->count * sizeof(NcclOperation), 1);
    item->work = (Work){.name = described->operations[0].name,
                        .site = described->operations[0].site,
                        .advance = advance,
                        .wait = wait_for_others,
                        .needs_other_ranks = true,
                        .kind = SPAN_NCCL};
    for (; item->count < described->count; item->count++) {
        NcclOperation *operation = &item->operations[item->count];
        *operation = described->operations[item->count];
        ncclComm_t comm = operation->comm;
        uint64_t *turns =
            !is_transfer(operation)
                ? &comm->turns
                : &(operation->terms.kind == NCCL_SEND ? comm->sends : comm->receives)[operation->terms.root];
        operation->turn = (*turns)++;
    }
    scheduler_enqueue(stream, &item->work);
    for (size_t i = 0; i < item->count; i++)
        item->operations[i].comm->queued.ticks[item->work.ticket.timeline] = item->work.ticket.tick;
}

cudaError_t nccl_submit(Stream *stream, const NcclOperation *operations, size_t count) {
    size_t size = sizeof(NcclTask) + count * sizeof *operations;
    NcclTask *described = allocate(size, 1);
    *described = (NcclTask){{size, cudaGraphNodeTypeKernel, enqueue}, count};
    memcpy(described->operations, operations, count * sizeof *operations);
    cudaError_t error = submit(stream, &described->task);
    free(described);
    return error;
}
