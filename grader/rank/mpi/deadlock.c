/* Explains a deadlock. It follows who waits for whom until the chain closes or ends, and blames that place:
 * the ranks earlier in the chain are only held up by it. */
#include "rank/mpi/wait.h"

#include <stdio.h>

static const Wait *wait_of(int rank) { return &match_table->ranks[rank].wait; }

static bool is_send(const Wait *wait) {
    return wait->kind == WAIT_SEND || wait->kind == WAIT_SYNCHRONOUS_SEND;
}

static bool is_done(const Wait *wait) {
    return wait->kind == WAIT_END || (wait->kind == WAIT_COLLECTIVE && is_drivers(&wait->site));
}

static bool has_arrived(const Wait *wait, int rank) {
    for (EntryId id = wait->meeting; id; id = entry_at(id)->partner)
        if (entry_at(id)->owner == rank) return true;
    return false;
}

/* A rank that this one waits for, or -1. For a collective it is the lowest member that is missing. */
static int awaited_by(int rank) {
    const Wait *wait = wait_of(rank);
    if (wait->kind == WAIT_END) return -1;
    if (wait->kind != WAIT_COLLECTIVE) return wait->peer == MPI_ANY_SOURCE ? -1 : wait->peer;
    for (int other = 0; other < match_table->size; other++)
        if (!has_arrived(wait, other) && (other >= 64 || (wait->members >> (unsigned)other & 1U)))
            return other;
    return -1;
}

static int depth_of_blame(int rank) {
    if (wait_of(rank)->kind == WAIT_END) return 0;
    /* A rank that the chain comes back to, or that ends it, is a cause. */
    int next = awaited_by(rank);
    bool cause = next < 0 || is_done(wait_of(next));
    for (int steps = 0; steps < match_table->size && next >= 0 && !cause; steps++, next = awaited_by(next))
        cause = next == rank;
    Owner owner = file_owner(site_place(&wait_of(rank)->site).file);
    return 1 + 4 * (int)owner + 2 * cause + (wait_of(rank)->kind != WAIT_COLLECTIVE);
}

static void say_wait(char text[static FINDING_TEXT], int rank) {
    const Wait *wait = wait_of(rank);
    char peer[32] = "any rank", tag[32] = "any tag", origin[64] = "";
    int awaited = awaited_by(rank);
    if (awaited >= 0) snprintf(peer, sizeof peer, "rank %d", awaited);
    if (wait->tag != MPI_ANY_TAG) snprintf(tag, sizeof tag, "tag %d", wait->tag);
    if (wait->origin != wait->call) snprintf(origin, sizeof origin, " (started by %s)", wait->origin);
    const char *verb = wait->polls ? "polls with" : "waits in";
    if (wait->kind == WAIT_END)
        finding_say(text, "rank %d has already reached %s", rank, wait->call);
    else if (wait->kind == WAIT_NCCL)
        finding_say(text, "rank %d waits in %s, and its %s waits %s", rank, wait->call, wait->origin,
                    wait->awaited.text);
    else if (is_done(wait))
        finding_say(text, "rank %d is outside your code, and waits in the driver's %s", rank, wait->call);
    else if (wait->kind == WAIT_COLLECTIVE)
        finding_say(text, "rank %d %s %s for %s to call %s too", rank, verb, wait->call, peer, wait->origin);
    else if (is_send(wait))
        finding_say(text, "rank %d %s %s for %s to receive its message with %s%s", rank, verb, wait->call,
                    peer, tag, origin);
    else
        finding_say(text, "rank %d %s %s for a message from %s with %s%s", rank, verb, wait->call, peer, tag,
                    origin);
}

/* A message that waits for the receiver, and is from the rank that it expects. */
static const Entry *near_miss(int receiver) {
    const Wait *wait = wait_of(receiver);
    for (EntryId id = match_table->ranks[receiver].sends.first; id && wait->kind == WAIT_RECEIVE;
         id = entry_at(id)->next)
        if (wait->peer == MPI_ANY_SOURCE || wait->peer == entry_at(id)->owner) return entry_at(id);
    return NULL;
}

static void conclude(Finding *finding, FindingKind kind, const char *format, const char *call,
                     const char *idea) {
    finding->kind = kind;
    finding_say(finding->message, format, call);
    finding_say(finding->idea, "%s", idea);
}

/* Only for the step from rank 0 round to the last, since MPI_PROC_NULL has its right uses. */
void relate_call_with_nobody(Finding *finding, int waiting, int absent, bool absent_sends, int tag) {
    const CallWithNobody *call = &match_table->ranks[absent].with_nobody[absent_sends];
    if (!call->call || absent != 0 || waiting != match_table->size - 1 ||
        (call->tag != tag && call->tag != MPI_ANY_TAG && tag != MPI_ANY_TAG))
        return;
    finding_relate(finding, site_place(&call->site), "rank 0 gave this %s the rank -1, so it did nothing",
                   call->call);
    finding_say(finding->idea,
                "In C, (rank - 1) %% size is -1 for rank 0, and not the last rank. MPICH takes -1 for "
                "MPI_PROC_NULL, with which a send or a receive does nothing and gives no error.");
}

/* A wildcard that took the wrong rank's message leaves the two sides out of step a little later. */
static void relate_wildcard(Finding *finding, int rank) {
    const RankState *state = &match_table->ranks[rank];
    int awaited = awaited_by(rank);
    if (awaited < 0 || !(state->wildcards.latest_rivals >> (unsigned)awaited & 1U)) return;
    finding_relate(
        finding, site_place(&state->wildcards.latest_site),
        "before that, this wildcard took a message of rank %d, though one of rank %d fitted it too",
        state->wildcards.latest_sender, awaited);
}

static void diagnose(Finding *finding, int rank) {
    const Wait *wait = wait_of(rank);
    int awaited = awaited_by(rank);
    const Wait *other = awaited < 0 ? NULL : wait_of(awaited);
    bool other_ended = other && is_done(other);
    int receiver = is_send(wait) ? awaited : rank;
    const Entry *miss = near_miss(receiver);
    if (miss && is_send(wait) && miss->owner != rank) miss = NULL;
    if (wait->kind == WAIT_NCCL)
        conclude(finding, KIND_DEADLOCK, "deadlock: %s can never finish", wait->origin,
                 wait->is_lone_send ? "A stream does one thing after another, and a send may wait until its "
                                      "receive has started. Sends and receives that must go on together "
                                      "belong between ncclGroupStart and ncclGroupEnd."
                                    : "An NCCL call waits on the GPU until every rank that it involves has "
                                      "made the matching one, in the same order. One thread that drives "
                                      "several GPUs must make their calls in one group.");
    else if (wait->kind == WAIT_COLLECTIVE && (other_ended || (other && other->kind == WAIT_COLLECTIVE)))
        conclude(
            finding, other_ended ? KIND_COLLECTIVE_MISMATCH : KIND_DEADLOCK,
            other_ended ? "not every rank calls %s"
                        : "deadlock: the ranks wait in different collectives (%s here)",
            wait->origin,
            "A collective is called by every rank of its communicator, in the same order. Any of them may "
            "wait until all have arrived, even if a small one happens not to.");
    else if (miss)
        conclude(
            finding, KIND_DEADLOCK, "deadlock: the send and the receive differ in their %s",
            miss->comm == wait_of(receiver)->comm ? "tag" : "communicator",
            "A receive takes only a message whose source, tag and communicator all match. A send may wait "
            "until its own message is received, so a later send cannot be counted on to get past it.");
    else if (is_send(wait) && other_ended)
        conclude(
            finding, KIND_UNRECEIVED_MESSAGE, "the message of %s is never received", wait->origin,
            "Every send needs a receive of its own. MPI may buffer a small message, so that the send returns "
            "and the data is lost without a sign; with a large one the program hangs.");
    else if (wait->kind == WAIT_SEND)
        conclude(
            finding, KIND_DEADLOCK, "deadlock, unless MPI buffers the message of %s", wait->origin,
            "A send may wait until its receive has started. A program that gets past this point does so only "
            "while MPI buffers its sends, which ends with larger messages or on another machine.");
    else
        conclude(finding, KIND_DEADLOCK, "deadlock: %s can never finish", wait->origin,
                 "Every rank is waiting or done, so none is left to make the call that another waits for.");
    if (miss && miss->owner != rank)
        finding_relate(finding, site_place(&miss->site), "rank %d sent it a message with tag %d here",
                       miss->owner, miss->tag);
}

static Picture draw_waits(void) {
    Picture picture = {.kind = PICTURE_WAITS, .rows = 1, .columns = match_table->size};
    for (int rank = 0; rank < match_table->size; rank++) {
        char who[PICTURE_TEXT];
        snprintf(who, sizeof who, "rank %d", rank);
        bool done = is_done(wait_of(rank));
        picture_add_arrow(&picture, who, done ? "finished" : wait_of(rank)->call,
                          done ? -1 : awaited_by(rank));
    }
    return picture;
}

Finding describe_deadlock(void) {
    int blamed = 0;
    for (int rank = 1; rank < match_table->size; rank++)
        if (depth_of_blame(rank) > depth_of_blame(blamed)) blamed = rank;
    const Wait *wait = wait_of(blamed);
    /* NCCL's call only queues the work, but is where the mistake is. */
    Finding finding = {.place = site_place(wait->kind == WAIT_NCCL ? &wait->origin_site : &wait->site),
                       .picture = draw_waits()};
    say_wait(finding.detail, blamed);
    diagnose(&finding, blamed);
    relate_wildcard(&finding, blamed);
    const Wait *last = wait_of(match_table->size - 1);
    if (last->kind <= WAIT_RECEIVE && last->peer == 0)
        relate_call_with_nobody(&finding, match_table->size - 1, 0, !is_send(last), last->tag);
    /* Twice over the ranks, so that those at other lines are never crowded out by repeats of this one. */
    for (int i = 0; i < 2 * match_table->size; i++) {
        int rank = i % match_table->size;
        const Wait *other = wait_of(rank);
        Place place = site_place(&other->site), origin = site_place(&other->origin_site);
        if (other->kind == WAIT_NCCL && rank == blamed && i == rank)
            finding_relate(&finding, place, "rank %d waits for it here", rank);
        if (other->kind == WAIT_NCCL) place = origin;
        if ((i < match_table->size) == (rank != blamed && place_same_line(place, finding.place))) continue;
        char text[FINDING_TEXT];
        say_wait(text, rank);
        if (rank != blamed) finding_relate(&finding, place, "%s", text);
        if (other->kind != WAIT_END && !place_same_line(origin, place))
            finding_relate(&finding, origin, "rank %d called %s here", rank, other->origin);
    }
    return finding;
}
