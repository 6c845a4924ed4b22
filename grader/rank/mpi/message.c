/* Posts sends and receives, and carries their data. A send completes only once it is
 * matched, and a receive's buffer is filled only when it completes: the least that MPI promises, so that a
 * program which counts on more fails here on every run. */
#include "rank/mpi/message.h"

#include "rank/host/probe.h"
#include "rank/mpi/matching.h"
#include "rank/mpi/meeting.h"
#include "rank/mpi/network.h"

#include <inttypes.h>
#include <string.h>

static int64_t attached_bytes;
static const RequestType message_type;

static bool check_tag(Call *call, int tag) {
    static int *largest;
    int found = 0;
    if (!largest) PMPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, (void *)&largest, &found);
    if (tag >= 0 && tag <= *largest) return true;
    return call_refuse(
        call, MPI_ERR_TAG,
        "A tag is a number from 0 to MPI's limit, which is at least 32767. Only a receive may use "
        "MPI_ANY_TAG.",
        "is given the invalid tag %d", tag);
}

bool message_prepare(Call *call, Request *request, RequestMode mode, const MessageTransfer *transfer) {
    bool receives = mode == MODE_RECEIVE;
    int peer = transfer->peer;
    Comm *comm = comm_find(call, transfer->comm);
    *request = (Request){.type = &message_type,
                         .mode = mode,
                         .origin = *call,
                         .comm = comm,
                         .peer = peer,
                         .tag = transfer->tag};
    bool special_peer = peer == MPI_PROC_NULL || (receives && peer == MPI_ANY_SOURCE);
    if (!comm || !(special_peer || check_rank(call, comm, peer, receives ? "source" : "destination")) ||
        !((receives && request->tag == MPI_ANY_TAG) || check_tag(call, request->tag)) ||
        !buffer_describe(call, &request->buffer, transfer->base, transfer->count, transfer->type, receives))
        return false;
    if (peer == MPI_PROC_NULL) {
        request->buffer.count = 0;
        own_state()->with_nobody[!receives] = (CallWithNobody){call->name, call->site, transfer->tag};
    }
    check_declared_type(call, &request->buffer, transfer->declared);
    return true;
}

static void address(Entry *entry, const Request *request) {
    entry->owner_in_comm = request->comm->rank;
    entry->comm = request->comm->id;
    entry->call = request->origin.name;
    entry->site = request->origin.site;
    entry->peer = request->peer;
    entry->tag = request->tag;
    entry->senders = request->comm->peer_count - !request->comm->inter;
    entry->phase = meetings_of_all();
}

bool message_start(Call *call, Request *request) {
    const Buffer *buffer = &request->buffer;
    polling_interrupted();
    if (!check_memory(call, buffer)) return false;
    int64_t needed = buffer_bytes(buffer) + MPI_BSEND_OVERHEAD;
    if (request->mode == MODE_BUFFERED && request->peer != MPI_PROC_NULL && needed > attached_bytes)
        return call_refuse(
            call, MPI_ERR_BUFFER,
            "A buffered send copies its message, and MPI_BSEND_OVERHEAD bytes more, into the memory that "
            "was given to MPI_Buffer_attach.",
            "needs %" PRId64 " bytes of attached buffer, but there are %" PRId64, needed, attached_bytes);
    request->active = true;
    request->finished = request->cancelled = false;
    if (request->peer == MPI_PROC_NULL || request->entry) return true;
    request->entry = entry_new();
    Entry *entry = entry_at(request->entry);
    address(entry, request);
    if (request->mode == MODE_RECEIVE) {
        network_post(entry, false, 0);
        post_receive(request->entry);
        return true;
    }
    entry->signature = buffer_signature(buffer);
    buffer_pack(buffer, &entry->payload);
    call_count_message(call, buffer_bytes(buffer));
    entry->timing.on_device = buffer->device_allocation != 0;
    network_post(entry, true, request->comm->peers[request->peer]);
    if (post_send(request->entry, request->comm->peers[request->peer]) || request->mode != MODE_READY)
        return true;
    Finding finding = call_finding(call, KIND_MPI_ERROR,
                                   "A ready send may start only when its receive is certain "
                                   "to have been posted.");
    finding_say(finding.message, "%s starts before rank %d has posted the receive", call->name,
                request->peer);
    probe_fatal(&finding);
}

static void check_agreement(Call *call, Request *request, const Entry *send) {
    Signature room = buffer_signature(&request->buffer);
    Signature taken = signature_of(request->buffer.layout, send->signature.bytes);
    bool fits = taken.bytes <= room.bytes, alike = signatures_agree(&taken, &send->signature) || !room.bytes;
    if (fits && alike) return;
    call->comm = request->comm->handle;
    if (alike && program_takes_error(call, MPI_ERR_TRUNCATE)) {
        request->status.MPI_ERROR = MPI_ERR_TRUNCATE;
        return;
    }
    Finding finding =
        alike ? call_finding(
                    &request->origin, KIND_OUT_OF_BOUNDS,
                    "A receive's count is the most that it can take. A longer message is an error: it is "
                    "not split over several receives.")
              : call_finding(&request->origin, KIND_TYPE_MISMATCH,
                             "MPI does not convert values, nor choose messages by their type. A send and its "
                             "receive must name the same types in the same order.");
    finding_say(finding.message,
                alike ? "the message is longer than %s allows" : "%s expects other types than were sent",
                request->origin.name);
    finding_say(finding.detail, "rank %d receives %s, but rank %d sent %s", world_rank,
                signature_phrase(&room).text, send->owner, signature_phrase(&send->signature).text);
    finding_relate(&finding, site_place(&send->site), "the matching %s", send->call);
    probe_fatal(&finding);
}

static WaitProgress blocked_on(const Request *request, WaitKind kind, int peer, int tag, Wait *wait) {
    *wait =
        (Wait){.kind = kind, .peer = peer == MPI_ANY_SOURCE ? peer : request->comm->peers[peer], .tag = tag};
    return PROGRESS_BLOCKED;
}

static bool places_by_arrival(const Request *request) {
    static struct {
        Site site;
        uintptr_t end;
    } latest;
    const Buffer *buffer = &request->buffer;
    bool follows =
        buffer->base == latest.end && memcmp(&latest.site, &request->origin.site, sizeof(Site)) == 0;
    if (request->peer != MPI_ANY_SOURCE || !buffer->count) return false;
    latest.site = request->origin.site;
    latest.end = buffer->base + (uintptr_t)(buffer->count * buffer->layout->extent);
    return follows && request->ignores_status;
}

static WaitProgress message_attempt(Call *call, Request *request, Wait *wait) {
    const Entry *entry = request->entry && !request->cancelled ? entry_at(request->entry) : NULL;
    const Entry *companion = request->companion ? entry_at(request->companion) : NULL;
    bool receives = request->mode == MODE_RECEIVE;
    if (entry && receives && !entry->partner)
        return blocked_on(request, WAIT_RECEIVE, entry->peer, entry->tag, wait);
    if (entry && !receives && !entry->matched && request->mode != MODE_BUFFERED)
        return blocked_on(request, request->mode == MODE_SYNCHRONOUS ? WAIT_SYNCHRONOUS_SEND : WAIT_SEND,
                          entry->peer, entry->tag, wait);
    if (companion && !companion->matched)
        return blocked_on(request, WAIT_SEND, companion->peer, companion->tag, wait);
    request_end_leases(request, call);
    Awaited awaited = {.kind = SPAN_COMMUNICATION, .name = call->name, .site = &call->site};
    if (entry && !receives && request->mode != MODE_BUFFERED)
        network_sent(entry, request->comm->peers[request->peer], request->mode == MODE_SYNCHRONOUS, awaited);
    if (entry && receives) {
        Entry *send = entry_at(entry->partner);
        network_received(send, entry, awaited);
        log_choice(send, &request->origin.site, places_by_arrival(request));
        status_set(&request->status, send->owner_in_comm, send->tag, send->signature.bytes);
        check_agreement(call, request, send);
        buffer_unpack(&request->buffer, &send->payload);
    } else {
        status_set(&request->status, request->peer == MPI_PROC_NULL ? MPI_PROC_NULL : MPI_ANY_SOURCE,
                   MPI_ANY_TAG, 0);
        PMPI_Status_set_cancelled(&request->status, request->cancelled);
    }
    return PROGRESS_DONE;
}

void message_cancel(Request *request) {
    if (!request->entry || request->cancelled) return;
    bool receives = request->mode == MODE_RECEIVE;
    request->cancelled = receives ? withdraw_receive(request->entry)
                                  : withdraw_send(request->entry, request->comm->peers[request->peer]);
    if (request->cancelled && !receives) entry_release(request->entry);
}

static void message_drop(Call *call, Request *request) {
    (void)call;
    message_cancel(request);
    request->finished = true;
}

static const RequestType message_type = {message_attempt, message_drop};

WaitProgress message_probe(Request *request, bool take, Wait *wait) {
    status_set(&request->status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
    if (request->peer == MPI_PROC_NULL) return PROGRESS_DONE;
    Entry wanted;
    address(&wanted, request);
    if (take) request->entry = entry_new();
    EntryId id = look_for_send(&wanted, take ? request->entry : 0);
    if (!id) {
        entry_release(request->entry);
        request->entry = 0;
        blocked_on(request, WAIT_RECEIVE, request->peer, request->tag, wait);
        wait->origin = request->origin.name;
        wait->origin_site = request->origin.site;
        wait->comm = request->comm->id;
        return PROGRESS_BLOCKED;
    }
    Entry *send = entry_at(id);
    status_set(&request->status, send->owner_in_comm, send->tag, send->signature.bytes);
    log_choice(send, &request->origin.site, false);
    return PROGRESS_DONE;
}

void report_unreceived_messages(const Call *end) {
    match_table_lock();
    EntryId id = own_state()->sends.first;
    own_state()->sends = (Queue){0};
    match_table_unlock();
    while (id) {
        const Entry *send = entry_at(id);
        EntryId next = send->next;
        Finding finding =
            call_finding(&(Call){.site = send->site}, KIND_UNRECEIVED_MESSAGE,
                         "Every send needs a receive of its own, with a matching source, tag and "
                         "communicator.");
        finding_say(finding.message, "the message of %s is never received", send->call);
        finding_say(finding.detail,
                    "rank %d sent %s with tag %d, and rank %d reached %s without receiving it", send->owner,
                    signature_phrase(&send->signature).text, send->tag, world_rank, end->name);
        relate_call_with_nobody(&finding, send->owner, world_rank, false, send->tag);
        probe_report(&finding);
        entry_release(id);
        id = next;
    }
}

/* The attached memory is never used, since messages wait in the match table; only its size matters. */
ENTRY(Buffer_attach, void *buffer, int size) {
    CALL(Buffer_attach);
    bool automatic = false;
#ifdef MPI_BUFFER_AUTOMATIC
    automatic = buffer == MPI_BUFFER_AUTOMATIC;
#endif
    if (!automatic && !check_pointer(&call, buffer, size, 1, "buffer")) return call.error;
    attached_bytes = automatic ? INT64_MAX : size;
    return REAL(Buffer_attach)(buffer, size);
}

ENTRY(Buffer_detach, void *buffer_addr, int *size) {
    CALL(Buffer_detach);
    attached_bytes = 0;
    return REAL(Buffer_detach)(buffer_addr, size);
}
