#include "rank/sim/checks/order.h"

#include <stdlib.h>

/* A stretch of time in which one block ran. */
typedef struct {
    Time start;
    Author author;
} Turn;

Time order_now = 1;

/* Both are forgotten once the host has waited for all the launches. */
static LIST(LaunchOrder *) launches[TIMELINES];
static LIST(Turn) turns;

Time order_floor_for(const Clock *after) {
    Time floor = order_now + 1;
    for (unsigned timeline = 0; timeline < TIMELINES; timeline++) {
        size_t low = 0, high = launches[timeline].count;
        while (low < high) {
            size_t middle = (low + high) / 2;
            if (clock_knows(after, launches[timeline].items[middle]->ticket))
                low = middle + 1;
            else
                high = middle;
        }
        if (low < launches[timeline].count && launches[timeline].items[low]->start < floor)
            floor = launches[timeline].items[low]->start;
    }
    return floor;
}

void order_launch_begin(Launch *launch) {
    const Work *work = launch->work;
    if (order_floor_for(host_clock()) > order_now) {
        for (unsigned timeline = 0; timeline < TIMELINES; timeline++)
            while (launches[timeline].count) free(launches[timeline].items[--launches[timeline].count]);
        turns.count = 0;
    }
    Time floor = order_floor_for(&work->after);
    LaunchOrder *record = allocate(1, sizeof *record);
    *record = (LaunchOrder){work->ticket, launch->plan, work->name, ++order_now, floor};
    LIST_ADD(launches[work->ticket.timeline], record);
    launch->notes.order = record;
}

void order_block_resume(Block *block) {
    if (turns.count && turns.items[turns.count - 1].start == block_order(block)->resumed) return;
    block_order(block)->resumed = ++order_now;
    LIST_ADD(turns, (Turn){order_now, {block->launch->notes.order, block->index}});
}

void order_block_begin(Block *block) {
    if (!block->notes.order) block->notes.order = allocate(1, sizeof(BlockOrder));
    BlockOrder *order = block_order(block);
    order->resumed = 0;
    order_block_resume(block);
    order->start = order->barrier = order_now; /* what else it holds is older, and so says nothing */
}

void order_barrier(Block *block) { block_order(block)->barrier = ++order_now; }

static void sync_all(WarpOrder *order, LaneSync sync) {
    if (sync.time > order->all_read) order->all_read = sync.time;
    if (sync.orders_writes && sync.time > order->all_synced) order->all_synced = sync.time;
}

void order_meeting(const Meeting *meeting) {
    const Warp *warp = meeting->warp;
    WarpOrder *order = &block_order(warp->block)->warps[warp->index];
    LaneSync sync = {++order_now, meeting->named, meeting->op == OP_WARP_BARRIER};
    if (sync.orders_writes) order->last_sync = sync.time;
    if (!(warp->present & ~sync.lanes)) {
        sync_all(order, sync);
    } else {
        LaneSync *oldest = &order->partial[order->partial_count++ % REMEMBERED_SYNCS];
        sync_all(order,
                 *oldest); /* what is forgotten counts for all lanes, so that it raises no false alarm */
        *oldest = sync;
    }
}

Author order_author(Stamp stamp) {
    size_t low = 0, high = turns.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (turns.items[middle].start <= stamp_time(stamp))
            low = middle;
        else
            high = middle;
    }
    return turns.items[low].author;
}

static bool lanes_synced(const WarpOrder *order, Stamp earlier, unsigned lane) {
    Time time = stamp_time(earlier);
    bool reads = kind_reads(stamp_kind(earlier));
    if (time < (reads ? order->all_read : order->all_synced)) return true;
    Mask reached = lane_bit(stamp_thread(earlier) % LANES);
    for (uint32_t i = 0; i < REMEMBERED_SYNCS; i++) {
        const LaneSync *sync = &order->partial[(order->partial_count + i) % REMEMBERED_SYNCS];
        if (time < sync->time && (reads || sync->orders_writes) && sync->lanes & reached)
            reached |= sync->lanes;
    }
    return reached >> lane & 1;
}

Author order_author_seen_by(const Block *block, Stamp stamp) {
    return stamp_time(stamp) >= block_order(block)->resumed
               ? (Author){block->launch->notes.order, block->index}
               : order_author(stamp);
}

bool order_precedes(Stamp earlier, Author author, const Warp *warp, unsigned lane) {
    const BlockOrder *order = block_order(warp->block);
    if (author.launch != warp->launch->notes.order)
        return clock_knows(&warp->launch->work->after, author.launch->ticket);
    if (author.block != warp->block->index) return false;
    return stamp_time(earlier) < order->barrier || (stamp_thread(earlier) / LANES == warp->index &&
                                                    lanes_synced(&order->warps[warp->index], earlier, lane));
}
