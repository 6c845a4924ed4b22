/* Compares the ranks' calls of one collective. Nothing is judged until all have arrived, so the finding does
 * not depend on who came first; and no rank leaves before then, as MPI allows of any collective. */
#include "rank/mpi/meeting.h"

#include "rank/host/probe.h"
#include "rank/host/sanitizer.h"
#include "rank/mpi/network.h"

#include <stdlib.h>
#include <string.h>

enum { END_COMM = 0 };

static const char same_order[] =
    "Every rank of a communicator must call the same collectives in the same order.";

static uint64_t world_meetings;

uint64_t meetings_of_all(void) { return world_meetings; }

/* The first arrival's entry stands for the meeting: every member holds it, and it holds the others. */
EntryId meeting_enter(EntryId id) {
    Entry *entry = entry_at(id);
    match_table_lock();
    EntryId first = match_table->meetings.first;
    while (first && (entry_at(first)->comm != entry->comm || entry_at(first)->turn != entry->turn))
        first = entry_at(first)->next;
    if (first) {
        entry->holders = 1;
        entry->partner = entry_at(first)->partner;
        entry_at(first)->partner = id;
    } else {
        first = id;
        queue_add(&match_table->meetings, id);
    }
    if (--entry_at(first)->missing == 0) {
        queue_remove(&match_table->meetings, first);
        entry_at(first)->matched = true;
        for (EntryId member = first; member; member = entry_at(member)->partner)
            wake_rank(entry_at(member)->owner);
    }
    match_table_unlock();
    return first;
}

void meeting_join(Request *request, const Terms *terms) {
    EntryId id = entry_new();
    Entry *entry = entry_at(id);
    polling_interrupted();
    entry->owner_in_comm = request->comm->rank;
    entry->comm = request->comm->id;
    entry->turn = request->comm->turns++;
    entry->call = request->origin.name;
    entry->site = request->origin.site;
    entry->root = terms->root;
    entry->operation = terms->operation;
    entry->timing = terms->timing;
    entry->timing.posted_at = model_now();
    entry->holders = entry->missing = request->comm->members;
    payload_write(&entry->payload, terms->bytes, (int64_t)terms->size);
    world_meetings += request->comm->members == match_table->size;
    request->entry = meeting_enter(id);
}

static int by_rank(const void *a, const void *b) {
    return (*(const Entry *const *)a)->owner - (*(const Entry *const *)b)->owner;
}

static int depth_of(const Site *site) {
    int depth = 0;
    while (depth < SITE_DEPTH && site->returns[depth]) depth++;
    return depth;
}

/* Calls that disagree, from different functions, were most likely never meant for each other. The one that
 * lies deeper is taken for the one that a rank has returned past. */
static _Noreturn void report_skipped_call(const Entry *a, const Entry *b, const char *how) {
    const Entry *skipped = depth_of(&a->site) >= depth_of(&b->site) ? a : b, *ahead = skipped == a ? b : a;
    Finding finding = call_finding(
        &(Call){.site = skipped->site}, KIND_COLLECTIVE_MISMATCH,
        "MPI pairs collectives by their order, and not by their lines. A rank that returns early, or takes "
        "another branch, skips one, and its next collective is paired with this.");
    finding_say(finding.message, "one rank has skipped a call of %s", skipped->call);
    finding_say(finding.detail, "rank %d calls it here, but rank %d does not", skipped->owner, ahead->owner);
    finding_relate(&finding, site_place(&ahead->site), "rank %d is at this %s instead (%s)", ahead->owner,
                   ahead->call, how);
    probe_fatal(&finding);
}

static _Noreturn void report_mismatch(const Entry *a, const char *a_does, const Entry *b, const char *b_does,
                                      const char *message, const char *idea) {
    Place places[] = {site_place(&a->site), site_place(&b->site)};
    int blamed = file_owner(places[1].file) > file_owner(places[0].file);
    bool same_call = strcmp(a->call, b->call) == 0, apart = !place_same_line(places[0], places[1]);
    if (same_call && apart && depth_of(&a->site) != depth_of(&b->site))
        report_skipped_call(a, b,
                            phrase("rank %d %s, and rank %d %s", a->owner, a_does, b->owner, b_does).text);
    Finding finding = {.kind = KIND_COLLECTIVE_MISMATCH, .place = places[blamed]};
    finding_say(finding.message, "the ranks disagree about %s", message);
    finding_say(finding.detail, "rank %d %s, but rank %d %s", a->owner, a_does, b->owner, b_does);
    if (!place_same_line(places[0], places[1]))
        finding_relate(&finding, places[!blamed], "rank %d %s here", (blamed ? a : b)->owner,
                       blamed ? a_does : b_does);
    finding_say(finding.idea, "%s%s", idea,
                same_call && apart
                    ? " If these two calls were not meant for each other, one rank has skipped a call."
                    : "");
    probe_fatal(&finding);
}

/* Otherwise a collective too many would pair with the driver's next one, and the driver would be blamed. */
static void compare_callers(const Entry *a, const Entry *b) {
    if (memcmp(&a->site, &b->site, sizeof(Site)) == 0 || is_drivers(&a->site) == is_drivers(&b->site)) return;
    const Entry *student = is_drivers(&a->site) ? b : a, *driver = student == a ? b : a;
    Finding finding = call_finding(&(Call){.site = student->site}, KIND_COLLECTIVE_MISMATCH, same_order);
    finding_say(finding.message, "not every rank calls %s", student->call);
    finding_say(finding.detail, "rank %d calls it, but rank %d is outside your code, in the driver's %s",
                student->owner, driver->owner, driver->call);
    probe_fatal(&finding);
}

static void compare_calls(const Entry *a, const Entry *b, bool inter) {
    compare_callers(a, b);
    bool same_call = strcmp(a->call, b->call) == 0, same_root = inter || a->root == b->root;
    if (same_call && same_root && (inter || a->operation == b->operation)) return;
    char does[2][FINDING_TEXT];
    for (int i = 0; i < 2; i++) {
        const Entry *entry = i ? b : a;
        if (!same_call)
            finding_say(does[i], "calls %s", entry->call);
        else if (!same_root)
            finding_say(does[i], "names the root %d", entry->root);
        else
            finding_say(does[i], "uses %s", entry->operation);
    }
    if (!same_call) report_mismatch(a, does[0], b, does[1], "which collective comes next", same_order);
    report_mismatch(
        a, does[0], b, does[1], same_root ? "the operation of a reduction" : "the root of a collective",
        "A collective is one operation that all ranks describe together, so each must give the same "
        "root and the same operator.");
}

static void compare_data(const Entry *sender, const Entry *receiver, const Signature *expected) {
    Signature sent;
    int64_t size = sizeof sent;
    if (!sender->payload.size) return;
    payload_read(&sender->payload, sender->payload.size > size ? receiver->owner_in_comm * size : 0, &sent,
                 size);
    if (signatures_agree(&sent, expected)) return;
    char sends[FINDING_TEXT], expects[FINDING_TEXT], subject[FINDING_TEXT];
    finding_say(sends, "sends %s", signature_phrase(&sent).text);
    finding_say(expects, "expects %s from rank %d", signature_phrase(expected).text, sender->owner);
    finding_say(subject, "the %s of %s", sent.basic == expected->basic ? "count" : "datatype", sender->call);
    report_mismatch(
        receiver, expects, sender, sends, subject,
        "In a collective, what one rank sends must be exactly what the other expects, in type and in "
        "amount. A receive count is the amount from one rank, not the total.");
}

static void check_agreement(const Request *request) {
    size_t count = 0;
    const Entry **entries = allocate((size_t)request->comm->members, sizeof(Entry *)), *own = NULL;
    for (EntryId id = request->entry; id; id = entry_at(id)->partner) {
        entries[count++] = entry_at(id);
        if (entry_at(id)->owner == world_rank) own = entry_at(id);
    }
    qsort(entries, count, sizeof(Entry *), by_rank);
    for (size_t i = 1; i < count; i++) compare_calls(entries[0], entries[i], request->comm->inter);
    for (size_t i = 0; own && request->expected && i < count; i++)
        compare_data(entries[i], own, &request->expected[entries[i]->owner_in_comm]);
    free(entries);
}

static WaitProgress attempt_agreement(Call *call, void *subject, Wait *wait) {
    Request *request = subject;
    const Comm *comm = request->comm;
    if (request->agreed) return PROGRESS_DONE;
    if (!entry_at(request->entry)->matched) {
        *wait = (Wait){.kind = comm->id == END_COMM ? WAIT_END : WAIT_COLLECTIVE,
                       .origin = request->origin.name,
                       .origin_site = request->origin.site,
                       .meeting = request->entry,
                       .members = comm->member_bits};
        return PROGRESS_BLOCKED;
    }
    check_agreement(request);
    request->agreed = true;
    network_meet(request->entry,
                 (Awaited){.kind = SPAN_COMMUNICATION, .name = call->name, .site = &call->site});
    return PROGRESS_DONE;
}

void meeting_await(Call *call, Request *request) { wait_until(call, attempt_agreement, request); }

/* Done when the ranks agree, and MPICH has finished request->real. */
static WaitProgress meeting_attempt(Call *call, Request *request, Wait *wait) {
    if (attempt_agreement(call, request, wait) != PROGRESS_DONE) return PROGRESS_BLOCKED;
    /* The program cannot go on before this ends, and each of MPICH's copies of lent memory is slow. */
    for (size_t i = 0; call->awaits_all && i < request->leases.count; i++)
        lease_end_loans(&request->leases.items[i]);
    int done = 0;
    sanitizer_trusts_caller++;
    int error = REAL(Test)(&request->real, &done, MPI_STATUS_IGNORE);
    sanitizer_trusts_caller--;
    if (!done && !error) return PROGRESS_WORKING;
    request_end_leases(request, call);
    status_set(&request->status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
    request->status.MPI_ERROR = error;
    return PROGRESS_DONE;
}

/* MPICH cannot cancel a collective. So it is finished here, or else the run stops. */
static void meeting_abandon(Call *call, Request *request) {
    bool complete = entry_at(request->entry)->matched;
    Finding finding =
        call_finding(&request->origin, complete ? KIND_LEAK : KIND_COLLECTIVE_MISMATCH,
                     "A nonblocking collective must be started, and then completed by a wait or a "
                     "test, on every rank of its communicator.");
    finding_say(finding.message,
                complete ? "the request of %s is never completed" : "not every rank calls %s",
                request->origin.name);
    if (!complete) probe_fatal(&finding);
    probe_report(&finding);
    wait_until(call, request_attempt, request);
}

Request meeting_request(const Call *call, Comm *comm) {
    static const RequestType type = {meeting_attempt, meeting_abandon};
    return (Request){.type = &type,
                     .mode = MODE_COLLECTIVE,
                     .origin = *call,
                     .comm = comm,
                     .active = true,
                     .real = MPI_REQUEST_NULL};
}

void meet_and_share(Call *call, Comm *comm, const void *bytes, size_t size, ReadBytes read, void *context) {
    Request request = meeting_request(call, comm);
    meeting_join(&request, &(Terms){.root = NO_ROOT, .bytes = bytes, .size = size});
    meeting_await(call, &request);
    for (EntryId id = request.entry; id; id = entry_at(id)->partner)
        read(entry_at(id)->owner_in_comm, &entry_at(id)->payload, context);
    wait_until(call, request_attempt, &request);
}

void meet_in(Call *call, Comm *comm) {
    Request request = meeting_request(call, comm);
    meeting_join(&request, &(Terms){.root = NO_ROOT});
    wait_until(call, request_attempt, &request);
}

bool meet(Call *call, MPI_Comm handle) {
    Comm *comm = comm_find(call, handle);
    if (comm) meet_in(call, comm);
    return comm != NULL;
}

void meet_at_end(Call *call) {
    static Comm everyone = {.id = END_COMM};
    everyone.members = match_table->size;
    meet_in(call, &everyone);
}
