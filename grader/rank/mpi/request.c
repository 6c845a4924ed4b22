/* The table of requests. Their handles are numbers that MPICH never uses, so its own (for files, windows and
 * so on) can share an array with them; and they carry a generation, so a stale copy is known for what it is.
 */
#include "rank/mpi/request.h"

#include "rank/host/probe.h"

#include <stdlib.h>

enum { SLOT_BITS = 20, GENERATIONS = 63, SLOTS = 1 << SLOT_BITS };

typedef struct {
    Request *request;
    int generation;
} Slot;

static LIST(Slot) slots;
static LIST(size_t) free_slots;
static LIST(Request *) abandoned;

void status_set(MPI_Status *status, int source, int tag, int64_t bytes) {
    *status = (MPI_Status){.MPI_SOURCE = source, .MPI_TAG = tag};
    PMPI_Status_set_elements_x(status, MPI_BYTE, bytes);
}

bool check_status(Call *call, const MPI_Status *status, int count) {
    return status == MPI_STATUS_IGNORE || check_pointer(call, status, count, sizeof(MPI_Status), "status");
}

void status_copy(MPI_Status *to, const MPI_Status *from) {
    if (to != MPI_STATUS_IGNORE) *to = *from;
}

void request_lend(Request *request, const Buffer *buffer, bool sealed) {
    LIST_ADD(request->leases, lease_begin(&request->origin, buffer, sealed, BORROWER_MPI));
}

void request_end_leases(Request *request, const Call *waiter) {
    for (size_t i = 0; i < request->leases.count; i++)
        lease_end(&request->leases.items[i], &request->origin, waiter);
    free(request->leases.items);
    request->leases = (__typeof__(request->leases)){0};
}

WaitProgress request_attempt(Call *call, void *subject, Wait *wait) {
    Request *request = subject;
    if (request->finished) return PROGRESS_DONE;
    WaitProgress progress = request->type->attempt(call, request, wait);
    if (progress == PROGRESS_BLOCKED) {
        wait->origin = request->origin.name;
        wait->origin_site = request->origin.site;
        wait->comm = request->comm->id;
    }
    if (progress != PROGRESS_DONE) return progress;
    device_uses_end(&request->device_uses);
    request->finished = true;
    entry_release(request->entry);
    request->entry = 0;
    polling_interrupted();
    if (!request->abandoned) finish_abandoned_requests(call); /* the program may now count on them */
    return progress;
}

Request *request_keep(const Request *request) {
    if (!free_slots.count) {
        if (slots.count == SLOTS) probe_unsupported(site_caller(), "more than %d open MPI requests", SLOTS);
        LIST_ADD(free_slots, slots.count);
        LIST_ADD(slots, (Slot){0});
    }
    size_t index = free_slots.items[--free_slots.count];
    Slot *slot = &slots.items[index];
    slot->generation = slot->generation % GENERATIONS + 1;
    slot->request = allocate(1, sizeof(Request));
    *slot->request = *request;
    slot->request->handle = MPI_REQUEST_NULL + slot->generation * SLOTS + (int)index;
    request->comm->holders++;
    if (request->buffer.layout) request->buffer.layout->holders++;
    return slot->request;
}

static size_t slot_of(MPI_Request handle) { return (size_t)(handle - MPI_REQUEST_NULL) % SLOTS; }

Request *request_find(Call *call, MPI_Request handle) {
    if (handle <= MPI_REQUEST_NULL || handle >= MPI_REQUEST_NULL + (GENERATIONS + 1) * SLOTS) return NULL;
    Request *request = slot_of(handle) < slots.count ? slots.items[slot_of(handle)].request : NULL;
    if (request && request->handle == handle) return request;
    call_refuse(call, MPI_ERR_REQUEST,
                "A request is completed once. That ends it, and every copy of its handle.",
                "is given a request that was already completed or freed");
    return NULL;
}

static void free_handle(Request *request) {
    if (request->handle == MPI_REQUEST_NULL) return;
    slots.items[slot_of(request->handle)].request = NULL;
    LIST_ADD(free_slots, slot_of(request->handle));
    request->handle = MPI_REQUEST_NULL;
}

void request_discard(Request *request) {
    device_uses_end(&request->device_uses);
    free_handle(request);
    request_end_leases(request, NULL);
    entry_release(request->entry);
    entry_release(request->companion);
    layout_release(request->buffer.layout);
    comm_release(request->comm);
    free(request->expected);
    free(request);
}

void request_abandon(Request *request) {
    request->abandoned = true;
    free_handle(request);
    request_end_leases(request, NULL);
    if (request->active && !request->finished && request->mode == MODE_RECEIVE)
        LIST_ADD(abandoned, request);
    else
        request_discard(request);
}

void finish_abandoned_requests(Call *call) {
    Wait unused;
    for (size_t i = abandoned.count; i-- > 0;) {
        if (request_attempt(call, abandoned.items[i], &unused) != PROGRESS_DONE) continue;
        request_discard(abandoned.items[i]);
        abandoned.items[i] = abandoned.items[--abandoned.count];
    }
}

void report_open_requests(const Call *end) {
    for (size_t i = 0; i < slots.count; i++) {
        const Request *request = slots.items[i].request;
        if (!request || !request->active || request->finished) continue;
        if (request->mode == MODE_COLLECTIVE) continue; /* judged once it is known who else called it */
        Finding finding =
            call_finding(&request->origin, KIND_LEAK,
                         "Every request must be completed by a wait or a successful test. Until then "
                         "the transfer may not have happened. Storing a new request in the same "
                         "variable loses the old one.");
        finding_say(finding.message, "the request of %s is never completed", request->origin.name);
        finding_say(finding.detail, "on rank %d it is still open at %s", world_rank, end->name);
        probe_report(&finding);
    }
}

void drop_open_requests(Call *call) {
    for (size_t i = 0; i < slots.count; i++) {
        Request *request = slots.items[i].request;
        if (!request || !request->active || request->finished) continue;
        request_end_leases(request, NULL);
        request->type->drop(call, request);
        device_uses_end(&request->device_uses);
    }
    for (size_t i = 0; i < abandoned.count; i++) {
        abandoned.items[i]->type->drop(call, abandoned.items[i]);
        request_discard(abandoned.items[i]);
    }
    abandoned.count = 0;
}
