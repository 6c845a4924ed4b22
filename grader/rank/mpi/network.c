#include "rank/mpi/network.h"

#include "rank/host/probe.h"
#include "rank/queue/unwaited.h"

#include <math.h>

/* A real MPI sends a message of up to this size at once, and a larger one only when its receive is posted. */
enum { EAGER_BYTES = 64 << 10 };

static double sending_until, receiving_until;
static struct { double start, end; } latest_collective;

static int node_of(int rank) { return probe_settings()->conditions.nodes[rank % MOST_RANKS]; }

Link link_between(bool same_node, bool on_devices) {
    const ClusterFigures *cluster = &time_model()->cluster;
    if (!time_is_modelled()) return (Link){0, INFINITY};
    if (!same_node) return (Link){from_microseconds(cluster->network_us), cluster->network_gb_per_s};
    return on_devices ? (Link){from_microseconds(cluster->nvlink_us), cluster->nvlink_gb_per_s}
                      : (Link){from_microseconds(cluster->node_us), cluster->node_gb_per_s};
}

/* Short messages go down a tree. Long ones are cut up, so that each byte crosses a rank's link twice at most.
 */
double pattern_time(Pattern pattern, int ranks, double bytes, Link link) {
    double depth = ceil(log2(ranks)), others = ranks - 1, whole = time_to_move(bytes, link.gb_per_s);
    double by_tree = depth * (link.latency + whole),
           in_pieces = 2 * (depth * link.latency + whole * others / ranks);
    switch (pattern) {
    case PATTERN_TREE:
        return fmin(by_tree, in_pieces);
    case PATTERN_GATHER:
        return depth * link.latency + others * whole;
    case PATTERN_ALL_TO_ALL:
        return others * (link.latency + whole);
    case PATTERN_NEIGHBORS:
        return link.latency + whole;
    default:
        return depth * link.latency;
    }
}

static Link link_of(const Entry *send, int to_rank) {
    return link_between(node_of(send->owner) == node_of(to_rank), send->timing.on_device);
}

static double time_on_link(const Entry *send, int to_rank) {
    return time_to_move((double)send->signature.bytes, link_of(send, to_rank).gb_per_s);
}

void network_post(Entry *entry, bool is_send, int to_rank) {
    unwaited_note_overlap();
    entry->timing.posted_at = model_now();
    if (!is_send || entry->signature.bytes > EAGER_BYTES) return;
    entry->timing.posted_at = fmax(entry->timing.posted_at, sending_until);
    sending_until = entry->timing.posted_at + time_on_link(entry, to_rank);
}

static Cause start_of(const Entry *send, int to_rank, bool waits_for_receive) {
    bool receiver_was_last = waits_for_receive && send->timing.received_at > send->timing.posted_at;
    return receiver_was_last ? (Cause){to_rank, false, send->timing.received_at}
                             : (Cause){send->owner, false, send->timing.posted_at};
}

void network_sent(const Entry *send, int to_rank, bool is_synchronous, Awaited awaited) {
    bool is_eager = send->signature.bytes <= EAGER_BYTES;
    double end = send->timing.posted_at + time_on_link(send, to_rank);
    awaited.cause = start_of(send, to_rank, is_synchronous || !is_eager);
    if (!is_eager)
        sending_until = fmax(awaited.cause.at + link_of(send, to_rank).latency, sending_until) +
                        time_on_link(send, to_rank);
    if (!is_eager)
        end = sending_until;
    else if (is_synchronous)
        end = fmax(end + link_of(send, to_rank).latency, send->timing.received_at);
    model_wait_until(end, awaited);
}

void network_received(const Entry *send, const Entry *receive, Awaited awaited) {
    awaited.cause = start_of(send, receive->owner, send->signature.bytes > EAGER_BYTES);
    double first_byte = awaited.cause.at + link_of(send, receive->owner).latency,
           length = time_on_link(send, receive->owner);
    receiving_until = fmax(first_byte, receiving_until) + length;
    model_wait_until(receiving_until, awaited);
}

double network_access(int target, int64_t put_bytes, int64_t got_bytes, bool on_device) {
    Link link = link_between(node_of(world_rank) == node_of(target), on_device);
    double end = model_now();
    unwaited_note_overlap();
    if (put_bytes)
        end = sending_until = fmax(end, sending_until) + time_to_move((double)put_bytes, link.gb_per_s);
    end += link.latency;
    if (got_bytes)
        end = receiving_until =
            fmax(end + link.latency, receiving_until) + time_to_move((double)got_bytes, link.gb_per_s);
    return end;
}

const Entry *last_arrival(EntryId meeting, bool *spans_nodes) {
    const Entry *last = entry_at(meeting);
    for (EntryId id = meeting; id; id = entry_at(id)->partner) {
        const Entry *entry = entry_at(id);
        double later = entry->timing.posted_at - last->timing.posted_at;
        *spans_nodes |= node_of(entry->owner) != node_of(last->owner);
        if (later > 0 || (later == 0 && entry->owner < last->owner)) last = entry;
    }
    return last;
}

/* The usual MPIs reduce on the host, so device memory is downloaded first, and the result is uploaded. */
static double staging_time(double bytes) {
    const CardFigures *card = card_figures();
    if (!time_is_modelled()) return 0;
    return 2 * from_microseconds(card->launch_us + card->copy_us + card->wake_us) +
           time_to_move(bytes, card->pinned_download_gb_per_s) +
           time_to_move(bytes, card->pinned_upload_gb_per_s);
}

void network_meet(EntryId meeting, Awaited awaited) {
    bool spans_nodes = false, on_devices = true;
    const Entry *last = last_arrival(meeting, &spans_nodes), *own = last, *root = NULL;
    int64_t bytes = 0;
    int ranks = 0;
    for (EntryId id = meeting; id; id = entry_at(id)->partner, ranks++) {
        const Entry *entry = entry_at(id);
        if (entry->timing.bytes > bytes) bytes = entry->timing.bytes;
        on_devices &= entry->timing.on_device || !entry->timing.bytes;
        if (entry->owner == world_rank) own = entry;
        if (entry->owner_in_comm == entry->root) root = entry;
    }
    bool is_staged = on_devices && bytes && ranks > 1 && last->timing.reduces;
    Link link = link_between(!spans_nodes, on_devices && bytes && !is_staged);
    double length = pattern_time(last->timing.pattern, ranks, (double)bytes, link);
    /* Small pieces are sent at once, so a rank that only sends waits for nobody. */
    Flow flow = root && bytes <= EAGER_BYTES ? own->timing.flow : FLOW_AMONG_ALL;
    if (flow == FLOW_FROM_ROOT) last = root;
    if (flow == FLOW_TO_ROOT && own != root) {
        last = own;
        length = fmin(length, link.latency + time_to_move((double)bytes, link.gb_per_s));
    }
    if (is_staged) length += staging_time((double)bytes);
    /* Those that are under way together share the rank's link. */
    double start = last->timing.posted_at, end = start + length;
    if (start >= latest_collective.start)
        end += fmax(0, latest_collective.end - start - pattern_time(last->timing.pattern, ranks, 0, link));
    latest_collective.start = start;
    latest_collective.end = end;
    awaited.cause = (Cause){last->owner, false, start};
    model_wait_until(end, awaited);
}
