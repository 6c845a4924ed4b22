/* Checks a collective's arguments on this rank. Each side is cut into the pieces that go to or come from each
 * rank, and a side that is not significant here is never looked at. */
#include "rank/mpi/collective.h"

#include "rank/host/probe.h"
#include "rank/mpi/neighbors.h"
#include "rank/mpi/unset_values.h"
#include "rank/queue/unwaited.h"

#include <stdlib.h>

typedef struct {
    Buffer *items;
    int count; /* 0, 1, or one for each rank */
} Pieces;

static const char *operation_name(MPI_Op op) {
#define NAMED(op)                                                                                            \
    { op, #op }
    static const struct {
        MPI_Op op;
        const char *name;
    } names[] = {NAMED(MPI_SUM),  NAMED(MPI_PROD), NAMED(MPI_MAX),    NAMED(MPI_MIN),
                 NAMED(MPI_LAND), NAMED(MPI_LOR),  NAMED(MPI_LXOR),   NAMED(MPI_BAND),
                 NAMED(MPI_BOR),  NAMED(MPI_BXOR), NAMED(MPI_MAXLOC), NAMED(MPI_MINLOC)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].op == op) return names[i].name;
    return "an operation of its own";
}

static bool check_operation(Call *call, MPI_Op op) {
    if (op == MPI_OP_NULL || op == MPI_REPLACE || op == MPI_NO_OP)
        return call_refuse(
            call, MPI_ERR_OP,
            "A reduction takes a predefined operation such as MPI_SUM, or one from MPI_Op_create.",
            "is given an operation that cannot be used in a reduction");
    return true;
}

static bool is_significant(const CollectiveSide *side, int rank, int root) {
    if (side->significant == ON_ROOT || side->significant == ON_OTHERS)
        return (rank == root) == (side->significant == ON_ROOT);
    return side->significant != ON_NONE;
}

static bool check_displacements(Call *call, const CollectiveSide *side, int ranks) {
    return side->is_wide
               ? check_pointer(call, side->wide_displacements, ranks, sizeof(MPI_Aint), "displacements")
               : check_pointer(call, side->displacements, ranks, sizeof(int), "displacements");
}

/* `ranks` is how many the side has pieces for. */
static bool cut(Call *call, const Comm *comm, int ranks, const CollectiveSide *side, bool written,
                Pieces *pieces) {
    CollectiveShape shape = side->shape;
    bool counted = shape != SHAPE_ONE && shape != SHAPE_EQUAL;
    if ((counted && !check_pointer(call, side->counts, ranks, sizeof(int), "counts")) ||
        (shape >= SHAPE_PLACED && !check_displacements(call, side, ranks)) ||
        (shape == SHAPE_TYPED && !check_pointer(call, side->types, ranks, sizeof(MPI_Datatype), "datatypes")))
        return false;
    pieces->count = shape >= SHAPE_EQUAL ? ranks : 1;
    pieces->items = allocate((size_t)pieces->count, sizeof(Buffer));
    int64_t elements = 0;
    for (int i = 0; i < pieces->count; i++) {
        Buffer *piece = &pieces->items[i];
        int count = counted ? side->counts[shape == SHAPE_OWN_COUNT ? comm->rank : i] : side->count;
        if (!buffer_describe(call, piece, side->base, count,
                             shape == SHAPE_TYPED ? side->types[i] : side->type, written))
            return false;
        if (shape >= SHAPE_PLACED)
            elements = side->is_wide ? side->wide_displacements[i] : side->displacements[i];
        piece->base += (uintptr_t)(elements * (shape == SHAPE_TYPED ? 1 : piece->layout->extent));
        elements += count;
    }
    return true;
}

/* Pieces that lie end to end are checked as one, so that a finding speaks of the whole buffer. */
static bool check_pieces(Call *call, Request *lender, const CollectiveSide *side, Pieces pieces,
                         DeclaredBuffer declared) {
    Buffer whole;
    if (pieces.count && side->shape < SHAPE_PLACED) {
        whole = pieces.items[0];
        for (int i = 1; i < pieces.count; i++) whole.count += pieces.items[i].count;
        pieces = (Pieces){&whole, 1};
    }
    for (int i = 0; i < pieces.count; i++) {
        const Buffer *piece = &pieces.items[i];
        if (side->base && side->shape != SHAPE_TYPED) check_declared_type(call, piece, declared);
        if (!check_memory(call, piece)) return false;
        for (int j = 0; piece->written && j < i; j++) check_apart(call, piece, &pieces.items[j]);
    }
    for (int i = 0; lender && i < pieces.count; i++)
        request_lend(lender, &pieces.items[i], !pieces.items[i].written);
    return true;
}

static Signature *signatures_of(const Pieces *pieces, int count) {
    Signature *signatures = allocate((size_t)count, sizeof(Signature));
    for (int i = 0; i < count; i++)
        signatures[i] = i < pieces->count ? buffer_signature(&pieces->items[i]) : signatures[0];
    return signatures;
}

typedef struct {
    Pieces out, in;
    Pieces sent; /* what the others get: `out`, or in place a part of `in` */
} CollectivePlan;

static bool make_plan(Call *call, Request *lender, const Comm *comm, const Collective *collective,
                      CollectivePlan *plan) {
    CollectiveSide send = collective->send, receive = collective->receive;
    bool sends = is_significant(&send, comm->rank, collective->root);
    bool receives = is_significant(&receive, comm->rank, collective->root);
    bool scatters = send.significant == ON_ROOT,
         in_place = receives && !scatters && send.base == MPI_IN_PLACE;
    DeclaredBuffer declared_in = call->declared[receive.significant == ON_OTHERS ? 0 : 1];
    if (scatters && sends && receive.base == MPI_IN_PLACE) receives = false;
    if (receives && !cut(call, comm, comm->peer_count, &receive, true, &plan->in)) return false;
    if (in_place && !collective->reduces) {
        plan->sent = send.shape == SHAPE_ONE ? (Pieces){&plan->in.items[comm->rank], 1} : plan->in;
        return check_pieces(call, lender, &receive, plan->in, declared_in);
    }
    if (in_place) send.base = receive.base;
    if (sends && !cut(call, comm, comm->peer_count, &send, in_place, &plan->out)) return false;
    plan->sent = plan->out;
    if (in_place) return check_pieces(call, lender, &send, plan->out, declared_in);
    if (receive.significant == ON_ALL_BUT_FIRST && comm->rank == 0)
        return check_pieces(call, lender, &send, plan->out, call->declared[0]);
    if (!check_pieces(call, NULL, &send, plan->out, call->declared[0]) ||
        !check_pieces(call, NULL, &receive, plan->in, declared_in))
        return false;
    for (int i = 0; i < plan->out.count * plan->in.count; i++)
        check_apart(call, &plan->out.items[i / plan->in.count], &plan->in.items[i % plan->in.count]);
    return !lender || (check_pieces(call, lender, &send, plan->out, (DeclaredBuffer){0}) &&
                       check_pieces(call, lender, &receive, plan->in, (DeclaredBuffer){0}));
}

/* As if each piece went straight to each other rank that receives it. MPI's own route is its own affair. */
static void count_messages(const Call *call, const Comm *comm, const Collective *collective, Pieces sent) {
    for (int rank = 0; rank < comm->peer_count && sent.count; rank++)
        if (rank != comm->rank && is_significant(&collective->receive, rank, collective->root))
            call_count_message(call, buffer_bytes(&sent.items[rank < sent.count ? rank : 0]));
}

static EntryTiming timing_of(const Collective *collective, Pieces sent) {
    bool sends_one = collective->send.shape <= SHAPE_OWN_COUNT,
         receives_one = collective->receive.shape <= SHAPE_OWN_COUNT;
    EntryTiming timing = {.pattern = sends_one && receives_one   ? PATTERN_TREE
                                     : sends_one || receives_one ? PATTERN_GATHER
                                                                 : PATTERN_ALL_TO_ALL};
    timing.reduces = collective->reduces;
    if (collective->send.significant == ON_ROOT) timing.flow = FLOW_FROM_ROOT;
    if (collective->receive.significant == ON_ROOT) timing.flow = FLOW_TO_ROOT;
    for (int i = 0; i < sent.count; i++) {
        if (buffer_bytes(&sent.items[i]) > timing.bytes) timing.bytes = buffer_bytes(&sent.items[i]);
        timing.on_device = sent.items[i].device_allocation != 0;
    }
    return timing;
}

static bool join_with_data(Call *call, Request *request, const Collective *collective, bool lends) {
    const Comm *comm = request->comm;
    bool rooted = collective->send.significant == ON_ROOT || collective->receive.significant == ON_ROOT;
    CollectivePlan plan = {0};
    bool valid = (!rooted || check_rank(call, comm, collective->root, "root")) &&
                 (!collective->reduces || check_operation(call, collective->op)) &&
                 make_plan(call, lends ? request : NULL, comm, collective, &plan);
    if (valid) {
        count_messages(call, comm, collective, plan.sent);
        unwaited_note_overlap();
        for (int i = 0; collective->reduces && i < plan.sent.count; i++)
            check_reduced_values(call, &plan.sent.items[i],
                                 collective->op != MPI_MAX && collective->op != MPI_MIN);
        if (collective->reduces && rooted && !plan.in.count && plan.out.count &&
            plan.out.items[0].layout->basic)
            watch_result_off_root(call, collective->receive.base, (size_t)buffer_bytes(plan.out.items));
        Signature *sent = signatures_of(&plan.sent, plan.sent.count);
        if (plan.in.count) request->expected = signatures_of(&plan.in, comm->peer_count);
        meeting_join(request,
                     &(Terms){rooted ? collective->root : NO_ROOT,
                              collective->reduces ? operation_name(collective->op) : NULL, sent,
                              (size_t)plan.sent.count * sizeof *sent, timing_of(collective, plan.sent)});
        free(sent);
    }
    free(plan.out.items);
    free(plan.in.items);
    return valid;
}

/* The piece for a neighbour that is MPI_PROC_NULL is neither read nor written. */
static bool check_neighbor_side(Call *call, Request *lender, const Comm *comm, CollectiveSide side,
                                bool written) {
    Neighbors neighbors = neighbors_of(comm->handle, written);
    Pieces pieces = {0};
    bool valid = cut(call, comm, neighbors.count, &side, written, &pieces), any_absent = false;
    for (int i = 0; valid && i < neighbors.count; i++) {
        bool is_absent = neighbors.ranks && neighbors.ranks[i] == MPI_PROC_NULL;
        any_absent |= is_absent;
        if (is_absent && side.shape != SHAPE_ONE) pieces.items[i].count = 0;
        if (!is_absent && !written)
            call_count_message(call, buffer_bytes(&pieces.items[side.shape == SHAPE_ONE ? 0 : i]));
    }
    if (any_absent && side.shape < SHAPE_PLACED)
        side.shape = SHAPE_PLACED; /* so that they are checked one by one */
    valid = valid && check_pieces(call, lender, &side, pieces, call->declared[written]);
    free(pieces.items);
    free(neighbors.ranks);
    return valid;
}

static bool check_neighbor_sides(Call *call, Request *lender, const Comm *comm,
                                 const Collective *collective) {
    return check_neighbor_side(call, lender, comm, collective->send, false) &&
           check_neighbor_side(call, lender, comm, collective->receive, true);
}

bool collective_lend(Call *call, Request *lender, MPI_Comm comm, const Collective *collective) {
    const Comm *found = comm_find(call, comm);
    if (!found || found->inter) return found != NULL;
    if (collective->among_neighbors) return check_neighbor_sides(call, lender, found, collective);
    CollectivePlan plan = {0};
    bool valid = make_plan(call, lender, found, collective, &plan);
    free(plan.out.items);
    free(plan.in.items);
    return valid;
}

bool collective_begin(Call *call, Request *request, MPI_Comm comm, const Collective *collective,
                      MPI_Request *handle) {
    *request = meeting_request(call, comm_find(call, comm));
    if (!request->comm) return false;
    if (collective->among_neighbors &&
        !check_neighbor_sides(call, handle ? request : NULL, request->comm, collective))
        return false;
    if (request->comm->inter &&
        (mirrored_allocation(collective->send.base) || mirrored_allocation(collective->receive.base)))
        probe_unsupported(site_place(&call->site), "device memory in a collective between two groups");
    if (request->comm->inter || collective->among_neighbors)
        meeting_join(request, &(Terms){.root = NO_ROOT,
                                       .timing.pattern = collective->among_neighbors ? PATTERN_NEIGHBORS
                                                                                     : PATTERN_BARRIER});
    else if (!join_with_data(call, request, collective, handle != NULL))
        return false;
    if (!handle) meeting_await(call, request);
    return true;
}

int collective_end(Call *call, Request *request, int error, MPI_Request *handle) {
    if (handle && !error) {
        device_uses_move(&request->device_uses, &call->device_uses);
        *handle = request_keep(request)->handle;
        return MPI_SUCCESS;
    }
    if (!error) wait_until(call, request_attempt, request);
    request_end_leases(request, NULL);
    free(request->expected);
    return error ? error : request->status.MPI_ERROR;
}
