/* The race checker. Memory is divided into cells, and each cell keeps a few stamps that say who last touched
 * it, how and when (shadow.h). A new access races with a stamp if their kinds conflict and nothing orders the
 * two: neither streams, barriers and warp syncs (order.h), nor fences and flags (handoffs.h).
 *
 * Most of this file is short cuts that settle a whole warp at once. visit_cell is the rule that they stand
 * for. Copies and fills, which are kept as ranges and not as stamps, come last. */
#include "rank/sim/checks/handoffs.h"
#include "rank/sim/checks/race_reports.h"
#include "rank/sim/checks/speculation.h"

#include "base/pages.h"
#include "rank/sim/checks/flags.h"
#include "rank/sim/checks/repeats.h"

#include <string.h>

#define KIND(kind) (1U << (kind))

/* For each kind of access, the kinds that it must be ordered with. */
static const uint8_t conflicts[] = {
    [PLAIN_READ] = KIND(PLAIN_WRITE) | KIND(VOLATILE_WRITE) | KIND(STRONG_WRITE) | KIND(ATOMIC),
    [STRONG_READ] = KIND(PLAIN_WRITE),
    [VOLATILE_READ] = KIND(PLAIN_WRITE) | KIND(VOLATILE_WRITE),
    [PLAIN_WRITE] = UINT8_MAX,
    [VOLATILE_WRITE] = KIND(PLAIN_READ) | KIND(VOLATILE_READ) | KIND(PLAIN_WRITE) | KIND(VOLATILE_WRITE),
    [STRONG_WRITE] = KIND(PLAIN_READ) | KIND(PLAIN_WRITE),
    [ATOMIC] = KIND(PLAIN_READ) | KIND(PLAIN_WRITE),
    [ATOMIC_OVER_READS] = KIND(PLAIN_WRITE),
};

/* What stays the same over all the lanes of one access. The three limits are times in the form of stamps. */
typedef struct {
    const Access *access;
    Shadow *shadow;
    AccessKind kind;
    Stamp stamp;                   /* lane 0's */
    Stamp floor;                   /* older ones are ordered before this access, whoever made them */
    Stamp resumed;                 /* newer ones are this block's */
    Stamp barrier;                 /* this block's older ones are ordered */
    bool exclusive;                /* it goes in the write slot */
    bool sees_write, sees_sharers; /* whether those slots can hold anything that matters */
} Visit;

/* While nothing has written a shared array since the last barrier, its reads need no check, and matter only
 * if a write comes before the next one. So they are only listed, and usually thrown away. */
typedef struct {
    Shadow *shadow;
    Stamp stamp;
    Mask lanes;
    uint32_t size;
    _Alignas(64) uint32_t offsets[LANES];
} DeferredRead;

enum { MOST_DEFERRED_READS = 1024 };
typedef struct DeferredReads {
    const Block *block;
    unsigned count;
    DeferredRead items[MOST_DEFERRED_READS];
} DeferredReads;

/* A launch's list is large, so the next launch takes it over. */
static LIST(DeferredReads *) spare_lists;

static AccessKind kind_of(const Access *access) {
    const Mode *mode = &access->instruction->mode;
    bool reads = access->op == OP_LOAD;
    if (access->op == OP_ATOMIC)
        return mode_has(mode, MOD(MIN) | MOD(MAX) | MOD(CAS)) ? ATOMIC_OVER_READS : ATOMIC;
    if (!mode_has(mode, MOD_STRONG)) return reads ? PLAIN_READ : PLAIN_WRITE;
    if (mode_has(mode, MOD(VOLATILE)) &&
        (access->region->space == PTX_SHARED || !kernel_uses_flags(access->launch->plan.kernel)))
        return reads ? VOLATILE_READ : VOLATILE_WRITE;
    return reads ? STRONG_READ : STRONG_WRITE;
}

/* 0 if the stamp is plainly ordered before `thread`; else 1 for its warp, 2 for its block, 3 for further off.
 */
static inline unsigned distance(const Visit *visit, Stamp stamp, uint32_t thread) {
    if (stamp < visit->floor) return 0;
    if (stamp < visit->resumed) return 3;
    if (stamp < visit->barrier || stamp_thread(stamp) == thread) return 0;
    return (stamp_thread(stamp) ^ thread) < LANES ? 1 : 2;
}

/* How much is lost with `kept` when `stamp` comes. A read does not stand for an atomic, nor the reverse, even
 * in one thread: they conflict with different accesses. */
static inline unsigned worth(const Visit *visit, Stamp kept, Stamp stamp) {
    enum { FOR_OTHER_BLOCKS = 1, PER_DISTANCE = 2, MOST = 8 };
    if (kept < visit->floor) return 0;
    if (stamp_kind(kept) == stamp_kind(stamp))
        return PER_DISTANCE * distance(visit, kept, stamp_thread(stamp));
    return kept >= visit->resumed && kept < visit->barrier ? FOR_OTHER_BLOCKS : MOST;
}

static inline void add_sharer(const Visit *visit, Stamp *sharer, Stamp *far, Stamp stamp) {
    unsigned at_stake = worth(visit, *sharer, stamp);
    if (at_stake && at_stake >= worth(visit, *far, stamp)) {
        *far = *sharer;
        visit->shadow->last_far_sharer = order_now;
    }
    *sharer = stamp;
}

/* The value that a lane overwrites is in memory, unless a lower lane of the same store has just put it there.
 */
static bool stores_same_value(const Visit *visit, unsigned lane, size_t cell) {
    const Access *access = visit->access;
    uint8_t mine[16], theirs[16];
    const uint8_t *before = access->region->bytes + access->offsets[lane];
    access_stored_bytes(access, lane, mine);
    for (unsigned other = lane; other-- > 0 && before != theirs;) {
        if (!(access->lanes & lane_bit(other)) || access->offsets[other] != access->offsets[lane]) continue;
        access_stored_bytes(access, other, theirs);
        before = theirs;
    }
    size_t start = (cell << visit->shadow->cell_bits) - access->offsets[lane];
    for (size_t i = start; i < start + (1U << visit->shadow->cell_bits); i++)
        if (mine[i] != before[i]) return false;
    return true;
}

static bool block_atomics_clash(const Visit *visit, Stamp earlier) {
    const Instruction *other = stamp_instruction(earlier);
    return visit->kind >= ATOMIC && stamp_kind(earlier) >= ATOMIC && other &&
           (mode_has(&other->mode, MOD(CTA)) || mode_has(&visit->access->instruction->mode, MOD(CTA))) &&
           order_author(earlier).block != visit->access->path->warp->block->index;
}

static inline bool in_doubt(const Visit *visit, Stamp earlier, uint32_t thread) {
    return distance(visit, earlier, thread) &&
           (conflicts[visit->kind] >> stamp_kind(earlier) & 1 ||
            (visit->shadow->has_block_atomics && block_atomics_clash(visit, earlier)));
}

static bool is_ordered(const Visit *visit, Stamp earlier, unsigned lane) {
    const Warp *warp = visit->access->path->warp;
    Author author = order_author_seen_by(warp->block, earlier);
    if (order_precedes(earlier, author, warp, lane)) return true;
    return author.launch->ticket.tick == warp->launch->work->ticket.tick &&
           handoffs_precede(earlier, author.block, visit->access, lane, visit->kind);
}

/* Returns true for a store of the same value, which is no race but must stay on record. */
static bool settle(const Visit *visit, Stamp earlier, unsigned lane, size_t cell) {
    if (kind_stores(visit->kind) && kind_stores(stamp_kind(earlier)) && stores_same_value(visit, lane, cell))
        return true;
    if (!is_ordered(visit, earlier, lane)) report_race(earlier, visit->access, lane, visit->kind);
    return false;
}

static inline void visit_cell(Visit *visit, size_t cell, unsigned lane) {
    Shadow *shadow = visit->shadow;
    Stamp stamp = visit->stamp + lane, same_value = 0;
    Stamp *write = &shadow->cells[SLOT_WRITE][cell], *sharer = &shadow->cells[SLOT_SHARER][cell];
    Stamp *far = &shadow->cells[SLOT_FAR_SHARER][cell];
    uint32_t thread = stamp_thread(stamp);
    if (visit->sees_write && in_doubt(visit, *write, thread) && settle(visit, *write, lane, cell))
        same_value = *write;
    if (visit->sees_sharers && *sharer >= visit->floor) {
        bool kept = in_doubt(visit, *sharer, thread) && settle(visit, *sharer, lane, cell);
        kept |= in_doubt(visit, *far, thread) && settle(visit, *far, lane, cell);
        if (visit->kind == PLAIN_WRITE && !kept) {
            *sharer = 0;
            if (*far) *far = 0;
        }
    }
    if (!visit->exclusive) {
        add_sharer(visit, sharer, far, stamp);
        return;
    }
    *write = stamp;
    if (same_value && distance(visit, same_value, thread) >= distance(visit, *sharer, thread)) {
        *sharer = same_value;
        shadow->last_sharer = shadow->last_sharing_write = order_now;
    }
}

/* A whole warp on a whole chunk: what holds for lane 0 holds for the others, unless it takes a closer look.
 */
static bool visit_chunk(const Visit *visit) {
    const Access *access = visit->access;
    const Shadow *shadow = visit->shadow;
    size_t cell = access->lowest >> shadow->cell_bits;
    if (!access->contiguous || access->size != 1U << shadow->cell_bits || cell % LANES) return false;
    Chunk *chunk = &shadow->chunks[cell / LANES];
    if (chunk->expanded) return false;
    for (unsigned slot = 0; slot < SLOTS; slot++)
        if (in_doubt(visit, chunk->stamps[slot], stamp_thread(visit->stamp))) return false;
    if (visit->exclusive)
        *chunk = (Chunk){.stamps[SLOT_WRITE] = visit->stamp};
    else
        add_sharer(visit, &chunk->stamps[SLOT_SHARER], &chunk->stamps[SLOT_FAR_SHARER], visit->stamp);
    return true;
}

/* A whole warp on 32 cells in a row, none of which another thread has touched since it was last ordered. This
 * is the usual case, and the loops vectorize. */
VECTORIZED static bool visit_row(const Visit *visit, size_t cell) {
    Stamp *const *cells = visit->shadow->cells;
    int64_t floor = (int64_t)visit->floor, resumed = (int64_t)visit->resumed,
            barrier = (int64_t)visit->barrier, foreign = 0;
    if (!visit->exclusive && visit->shadow->last_sharing_write >= stamp_time(visit->floor)) return false;
    for (unsigned slot = !visit->sees_write; slot <= (visit->shadow->last_sharer >= stamp_time(visit->floor));
         slot++) {
        const int64_t *row = (const int64_t *)cells[slot] + cell;
        for (uint64_t lane = 0; lane < LANES; lane++) {
            int64_t other_thread = ((uint64_t)row[lane] ^ (visit->stamp + lane)) % MOST_THREADS != 0;
            foreign |=
                (row[lane] >= floor) & ((row[lane] < resumed) | ((row[lane] >= barrier) & other_thread));
        }
    }
    if (foreign || visit->shadow->last_far_sharer >= stamp_time(visit->floor)) return false;
    Stamp *row = cells[visit->exclusive ? SLOT_WRITE : SLOT_SHARER] + cell, stamp = visit->stamp;
    for (uint64_t lane = 0; lane < LANES; lane++) row[lane] = stamp + lane;
    return true;
}

static void visit_lanes(Visit *visit) {
    const Access *access = visit->access;
    Shadow *shadow = visit->shadow;
    Mask lanes = access->lanes;
    if (access->lowest == access->highest && !kind_stores(visit->kind)) /* two lanes stand for all */
        lanes &= lane_bit(first_lane(lanes)) | lane_bit(last_lane(lanes));
    unsigned bits = shadow->cell_bits;
    if (!shadow->chunks && access->contiguous && access->size == 1U << bits &&
        visit_row(visit, access->lowest >> bits))
        return;
    FOR_LANES(lane, lanes) {
        size_t cell = access->offsets[lane] >> bits,
               last = (access->offsets[lane] + access->size - 1) >> bits;
        for (; cell <= last; cell++) {
            if (shadow->chunks && !shadow->chunks[cell / LANES].expanded) shadow_expand(shadow, cell / LANES);
            visit_cell(visit, cell, lane);
        }
    }
}

static Visit visit_by(const Block *block, bool shared) {
    const BlockOrder *order = block_order(block);
    return (Visit){.floor = (shared ? order->barrier : block->launch->notes.order->floor) << TIME_SHIFT,
                   .resumed = shared ? 0 : order->resumed << TIME_SHIFT,
                   .barrier = order->barrier << TIME_SHIFT};
}

static void drop_deferred_reads(DeferredReads *deferred) {
    while (deferred->count) deferred->items[--deferred->count].shadow->has_deferred_reads = false;
}

static void record_deferred_reads(DeferredReads *deferred) {
    if (!deferred->count) return;
    Visit visit = visit_by(deferred->block, true);
    for (const DeferredRead *read = deferred->items; read < deferred->items + deferred->count; read++) {
        Shadow *shadow = visit.shadow = read->shadow;
        shadow->last_sharer = order_now;
        FOR_LANES(lane, read->lanes) {
            size_t cell = read->offsets[lane] >> shadow->cell_bits;
            for (size_t end = cell + (read->size >> shadow->cell_bits); cell < end; cell++)
                add_sharer(&visit, &shadow->cells[SLOT_SHARER][cell], &shadow->cells[SLOT_FAR_SHARER][cell],
                           read->stamp + lane);
        }
    }
    drop_deferred_reads(deferred);
}

VECTORIZED static void defer_read(const Access *access, Shadow *shadow, Stamp stamp) {
    DeferredReads *deferred = access->launch->notes.deferred_reads;
    if (deferred->count == MOST_DEFERRED_READS) record_deferred_reads(deferred);
    DeferredRead *read = &deferred->items[deferred->count++];
    read->shadow = shadow;
    read->stamp = stamp;
    read->lanes = access->lanes;
    read->size = access->size;
    memcpy(read->offsets, access->offsets, sizeof read->offsets);
    shadow->has_deferred_reads = true;
    deferred->block = access->path->warp->block;
}

static void check(const Access *access, Shadow *shadow, AccessKind kind, Stamp stamp) {
    if (shadow->has_deferred_reads) record_deferred_reads(access->launch->notes.deferred_reads);
    Visit visit = visit_by(access->path->warp->block, access->region->space == PTX_SHARED);
    Time floor = stamp_time(visit.floor);
    visit.access = access;
    visit.shadow = shadow;
    visit.kind = kind;
    visit.stamp = stamp;
    visit.exclusive = kind == PLAIN_WRITE || kind == VOLATILE_WRITE;
    *(visit.exclusive ? &shadow->last_write : &shadow->last_sharer) = order_now;
    if (kind >= STRONG_WRITE) shadow->last_sharing_write = order_now;
    if (kind >= ATOMIC && shadow->chunks && mode_has(&access->instruction->mode, MOD(CTA)))
        shadow->has_block_atomics = true;
    visit.sees_write = shadow->last_write >= floor;
    visit.sees_sharers = (kind_reads(kind) ? shadow->last_sharing_write : shadow->last_sharer) >= floor;
    if (!shadow->chunks || !visit_chunk(&visit)) visit_lanes(&visit);
}

/* Of the copies that the host has not waited for, a region remembers this many. */
enum { MOST_PENDING_COPIES = 256 };

static void check_against_copies(Shadow *shadow, const Access *access, AccessKind kind) {
    const Work *work = work_of(access->path);
    bool all_before = true;
    for (const PendingCopy *copy = shadow->copies.items; copy < shadow->copies.items + shadow->copies.count;
         copy++) {
        if (clock_knows(&work->after, copy->ticket)) continue;
        all_before = false;
        if ((kind_reads(kind) && !copy->writes) || access->lowest >= copy->end ||
            access->highest + access->size <= copy->start)
            continue;
        FOR_LANES(lane, access->lanes)
        if (access->offsets[lane] < copy->end && access->offsets[lane] + access->size > copy->start)
            report_race_with_copy(copy, access, lane, kind);
    }
    if (all_before) shadow->copies_checked_for = work->ticket.tick;
}

static Stamp unordered_access(const Shadow *shadow, const PendingCopy *copy, const Clock *after) {
    Time floor = order_floor_for(after);
    if (shadow->last_write < floor &&
        (copy->writes ? shadow->last_sharer : shadow->last_sharing_write) < floor)
        return 0;
    /* A cell that the copy only partly covers may have been touched in its other part. */
    size_t first = ((size_t)copy->start + (1U << shadow->cell_bits) - 1) >> shadow->cell_bits;
    for (size_t cell = first; cell < copy->end >> shadow->cell_bits; cell++) {
        for (unsigned slot = 0; slot < SLOTS; slot++) {
            Stamp stamp = shadow_stamp(shadow, cell, slot);
            if (stamp_time(stamp) >= floor && (copy->writes || !kind_reads(stamp_kind(stamp))) &&
                !clock_knows(after, order_author(stamp).launch->ticket))
                return stamp;
        }
    }
    return 0;
}

void races_copy(const Work *work, PendingFindings *findings, RegionSpan span, uint32_t size, bool writes) {
    Shadow *shadow = shadow_of(span.region);
    PendingCopy copy = {work->name, work->site, work->ticket, span.offset, span.offset + size, writes};
    Stamp stamp = unordered_access(shadow, &copy, &work->after);
    if (stamp) report_copy_race(findings, stamp, &copy, span.region);
    size_t kept = 0;
    for (size_t i = shadow->copies.count == MOST_PENDING_COPIES; i < shadow->copies.count; i++) {
        const PendingCopy *earlier = &shadow->copies.items[i];
        bool ordered = clock_knows(&work->after, earlier->ticket);
        if (!ordered && (writes || earlier->writes) && earlier->start < copy.end && copy.start < earlier->end)
            report_race_of_copies(findings, earlier, &copy, span.region);
        bool superseded =
            ordered && writes >= earlier->writes && copy.start <= earlier->start && earlier->end <= copy.end;
        if (superseded || clock_knows(host_clock(), earlier->ticket)) continue;
        if (kept != i) shadow->copies.items[kept] = *earlier;
        kept++;
    }
    shadow->copies.count = kept;
    LIST_ADD(shadow->copies, copy);
}

static void take_access(const Access *access) {
    Region *region = access->region;
    const Warp *warp = access->path->warp;
    Shadow *shadow = region->notes.shadow ? region->notes.shadow : shadow_of(region);
    if (shadow->fitted_at != access->launch->notes.order->floor || access->size < 1U << shadow->cell_bits)
        shadow_fit(shadow, access);
    AccessKind kind = kind_of(access);
    Stamp stamp = stamp_make(order_now, access->instruction->site, kind, thread_index(warp, 0));
    Time barrier = block_order(warp->block)->barrier;
    if (region->space == PTX_SHARED && kind == PLAIN_READ && shadow->last_write < barrier &&
        shadow->last_sharing_write < barrier) {
        defer_read(access, shadow, stamp);
        return;
    }
    if (shadow->copies.count && shadow->copies_checked_for != work_of(access->path)->ticket.tick)
        check_against_copies(shadow, access, kind);
    check(access, shadow, kind, stamp);
    if (kind != PLAIN_READ && kind != PLAIN_WRITE) handoffs_access(access);
}

static void on_access(const Access *access) {
    PtxSpace space = access->region->space;
    if (space == PTX_LOCAL || space == PTX_PARAMETER || access->instruction->op == OP_CALL) return;
    if (access->lowest == access->highest) {
        if (access->op == OP_STORE && space == PTX_GLOBAL) repeats_note_store(access);
        if (kind_of(access) == PLAIN_READ && speculation_hold(access)) return;
    }
    take_access(access);
}

static void on_step(const Path *path, Mask lanes) {
    if (path->warp->traced & TRACE_SPECULATION) speculation_step(path, lanes, take_access);
}

static void on_launch_begin(Launch *launch) {
    order_launch_begin(launch);
    handoffs_launch_begin(launch);
    launch->notes.deferred_reads =
        spare_lists.count ? spare_lists.items[--spare_lists.count] : pages_allocate(sizeof(DeferredReads));
}

static void on_launch_end(Launch *launch) {
    drop_deferred_reads(launch->notes.deferred_reads);
    LIST_ADD(spare_lists, launch->notes.deferred_reads);
    speculation_launch_end(launch);
    repeats_launch_end(launch);
    handoffs_launch_end(launch);
}

static void on_meeting(const Meeting *meeting) {
    order_meeting(meeting);
    handoffs_meeting(meeting->warp);
}

static void on_block_begin(Block *block) {
    record_deferred_reads(block->launch->notes.deferred_reads); /* of a block that has only given way */
    order_block_begin(block);
}

static void on_block_resume(Block *block) {
    record_deferred_reads(block->launch->notes.deferred_reads);
    order_block_resume(block);
}

static void on_barrier(Block *block) {
    drop_deferred_reads(block->launch->notes.deferred_reads);
    order_barrier(block);
    handoffs_barrier(block);
}

static void on_block_end(Block *block) {
    speculation_forget(block);
    drop_deferred_reads(block->launch->notes.deferred_reads);
}

const Checker race_checker = {.launch_begin = on_launch_begin,
                              .launch_end = on_launch_end,
                              .block_begin = on_block_begin,
                              .block_resume = on_block_resume,
                              .block_end = on_block_end,
                              .step = on_step,
                              .access = on_access,
                              .fence = handoffs_fence,
                              .meeting = on_meeting,
                              .barrier = on_barrier,
                              .release = shadow_free};
