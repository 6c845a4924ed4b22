/* The race checker. Memory is divided into cells, and each cell keeps a few stamps that say who last touched
 * it, how and when (shadow.h). A new access races with a stamp if their kinds conflict and nothing orders the
 * two: neither streams, barriers and warp syncs (order.h), nor fences and flags (handoffs.h).
 *
 * Most of this file is short cuts that settle a whole warp at once. visit_cell is the rule that they stand
 * for. Copies and fills, which are kept as ranges and not as stamps, come last. */
#include "rank/sim/checks/handoffs.h"
#include "rank/sim/checks/race_reports.h"
#include "rank/sim/checks/short_grid.h"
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
    Stamp stamp;                       /* lane 0's */
    Stamp floor;                       /* older ones are ordered before this access, whoever made them */
    Stamp resumed;                     /* newer ones are this block's */
    Stamp barrier;                     /* this block's older ones are ordered */
    Stamp telling_from, telling_until; /* see is_told_already; both 0 if this access must be kept */
    bool exclusive;                    /* it goes in the write slot */
    bool sees_write, sees_sharers;     /* whether those slots can hold anything that matters */
} Visit;

/* While nothing has written a shared array since the last barrier, its reads need no check, and matter only
 * if a write comes before the next one. So they are only listed, and usually thrown away. */
typedef struct {
    Shadow *shadow;
    Stamp stamp;
    Mask lanes;
    uint16_t size;
    uint16_t spread;          /* a Spread. Where there is none, the offsets are kept beside the list */
    uint32_t starts[2];       /* of its halves */
    const Instruction *first; /* of a bundle, which this stands for; or NULL */
} DeferredRead;

enum { MOST_DEFERRED_READS = 1024 };
typedef struct DeferredReads {
    const Block *block;
    unsigned count;
    DeferredRead items[MOST_DEFERRED_READS];
    _Alignas(64) uint32_t offsets[MOST_DEFERRED_READS][LANES];
} DeferredReads;

/* A launch's list is large, so the next launch takes it over. */
static LIST(DeferredReads *) spare_lists;

static inline AccessKind kind_of(const Access *access) {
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

enum { FOR_OTHER_BLOCKS = 1, PER_DISTANCE = 2, MOST_WORTH = 8 };

/* How much is lost with `kept` when `stamp` comes. A read does not stand for an atomic, nor the reverse, even
 * in one thread: they conflict with different accesses. */
static inline unsigned worth(const Visit *visit, Stamp kept, Stamp stamp) {
    if (kept < visit->floor) return 0;
    if (stamp_kind(kept) == stamp_kind(stamp))
        return PER_DISTANCE * distance(visit, kept, stamp_thread(stamp));
    return kept >= visit->resumed && kept < visit->barrier ? FOR_OTHER_BLOCKS : MOST_WORTH;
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
    if (access->instruction != access->path->next)
        return true; /* a copy lands, and was judged when it started */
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

/* In a kernel with no flags, whatever races with a read also races with an earlier block's read of the same
 * place. So an array that is only read is stamped once. */
static inline bool is_told_already(const Visit *visit, Stamp sharer) {
    return (sharer - visit->telling_from < visit->telling_until - visit->telling_from) &
           (stamp_kind(sharer) == PLAIN_READ);
}

static inline void visit_cell(Visit *visit, size_t cell, unsigned lane) {
    Shadow *shadow = visit->shadow;
    Stamp stamp = visit->stamp + lane, same_value = 0;
    Stamp *write = &shadow->cells[SLOT_WRITE][cell], *sharer = &shadow->cells[SLOT_SHARER][cell];
    Stamp *far = &shadow->cells[SLOT_FAR_SHARER][cell];
    uint32_t thread = stamp_thread(stamp);
    if (visit->telling_until && is_told_already(visit, *sharer)) return;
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

/* The rest of the short cuts take half a warp on 16 cells in a row. They are distance, worth and add_sharer
 * again, with no branches, so that they vectorize. Stamps are under 2^63, and processors compare signed
 * numbers sooner. */
typedef struct {
    int64_t floor, resumed, barrier;
} RowLimits;

static inline int64_t row_distance(RowLimits limits, int64_t kept, int64_t stamp) {
    int64_t apart = (kept ^ stamp) & (MOST_THREADS - 1),
            within_block = (int64_t)(apart != 0) + (apart >= LANES);
    int64_t unordered = kept < limits.resumed ? 3 : kept < limits.barrier ? 0 : within_block;
    return kept < limits.floor ? 0 : unordered;
}

static inline int64_t row_worth(RowLimits limits, int64_t kept, int64_t stamp) {
    int64_t of_other_kind =
        (kept >= limits.resumed) & (kept < limits.barrier) ? FOR_OTHER_BLOCKS : MOST_WORTH;
    int64_t alike = PER_DISTANCE * row_distance(limits, kept, stamp),
            kinds = (kept ^ stamp) & ((1 << KIND_BITS) - 1) << THREAD_BITS;
    return (kinds != 0) & (kept >= limits.floor) ? of_other_kind : alike;
}

static inline RowLimits limits_of(const Visit *visit) {
    return (RowLimits){(int64_t)visit->floor, (int64_t)visit->resumed, (int64_t)visit->barrier};
}

static inline bool row_is_ordered(const Visit *visit, unsigned slot, size_t cell, Stamp stamp) {
    const int64_t *row = (const int64_t *)visit->shadow->cells[slot] + cell;
    RowLimits limits = limits_of(visit);
    int64_t far = 0;
    for (int64_t lane = 0; lane < HALF_WARP; lane++)
        far |= row_distance(limits, row[lane], (int64_t)stamp + lane);
    return !far;
}

static inline void add_row_of_sharers(const Visit *visit, size_t cell, Stamp first) {
    int64_t *restrict sharers = (int64_t *)visit->shadow->cells[SLOT_SHARER] + cell,
                      *restrict fars = (int64_t *)visit->shadow->cells[SLOT_FAR_SHARER] + cell;
    RowLimits limits = limits_of(visit);
    int64_t stakes[HALF_WARP], any = 0, stamp = (int64_t)first;
    for (int64_t lane = 0; lane < HALF_WARP; lane++)
        any |= stakes[lane] = row_worth(limits, sharers[lane], stamp + lane);
    if (any) {
        for (int64_t lane = 0; lane < HALF_WARP; lane++) {
            int64_t far = fars[lane], sharer = sharers[lane];
            fars[lane] =
                (stakes[lane] != 0) & (stakes[lane] >= row_worth(limits, far, stamp + lane)) ? sharer : far;
        }
        visit->shadow->last_far_sharer = order_now;
    }
    for (int64_t lane = 0; lane < HALF_WARP; lane++) sharers[lane] = stamp + lane;
}

static inline bool keeps_rows(const Shadow *shadow, uint32_t size) {
    return size == 1U << shadow->cell_bits && shadow->cells[SLOT_SHARER] != shadow->cells[SLOT_FAR_SHARER];
}

static inline void expand_around(Shadow *shadow, size_t cell) {
    if (shadow->chunks && !shadow->chunks[cell / LANES].expanded) shadow_expand(shadow, cell / LANES);
}

static inline bool row_is_told_already(const Visit *visit, size_t cell) {
    Stamp *known = &visit->shadow->chunks[cell / LANES].told_from[cell / HALF_WARP % 2];
    if (cell % HALF_WARP == 0 && *known == visit->telling_from) return true;
    uint64_t told = 0;
    for (unsigned lane = 0; lane < HALF_WARP; lane++)
        told += is_told_already(visit, visit->shadow->cells[SLOT_SHARER][cell + lane]);
    if (cell % HALF_WARP == 0 && told == HALF_WARP) *known = visit->telling_from;
    return told == HALF_WARP;
}

/* Returns false, having changed nothing, if some cell takes a closer look. */
VECTORIZED static bool visit_row(const Visit *visit, unsigned half) {
    Shadow *shadow = visit->shadow;
    size_t cell = visit->access->offsets[half] >> shadow->cell_bits;
    Stamp stamp = visit->stamp + half;
    expand_around(shadow, cell);
    expand_around(shadow, cell + HALF_WARP - 1);
    if (visit->telling_until && row_is_told_already(visit, cell)) return true;
    bool has_far = visit->sees_sharers && shadow->last_far_sharer >= stamp_time(visit->floor);
    if ((visit->sees_write && !row_is_ordered(visit, SLOT_WRITE, cell, stamp)) ||
        (visit->sees_sharers && !row_is_ordered(visit, SLOT_SHARER, cell, stamp)) ||
        (has_far && !row_is_ordered(visit, SLOT_FAR_SHARER, cell, stamp)))
        return false;
    if (!visit->exclusive) {
        add_row_of_sharers(visit, cell, stamp);
        return true;
    }
    for (uint64_t lane = 0; lane < HALF_WARP; lane++) shadow->cells[SLOT_WRITE][cell + lane] = stamp + lane;
    for (unsigned slot = SLOT_SHARER;
         visit->kind == PLAIN_WRITE && visit->sees_sharers && slot <= SLOT_SHARER + (unsigned)has_far; slot++)
        for (unsigned lane = 0; lane < HALF_WARP; lane++) shadow->cells[slot][cell + lane] = 0;
    return true;
}

static void visit_lanes(Visit *visit) {
    const Mask ends_of_halves = 0x80018001, lower_half = 0xffff;
    const Access *access = visit->access;
    Shadow *shadow = visit->shadow;
    Mask lanes = access->lanes;
    if (!kind_stores(visit->kind)) { /* of the lanes at one place, two stand for all */
        if (access->lowest == access->highest)
            lanes &= lane_bit(first_lane(lanes)) | lane_bit(last_lane(lanes));
        else if (access->spread == SPREAD_POINTS)
            lanes = ends_of_halves;
    }
    for (unsigned first = 0; first < LANES && access->spread == SPREAD_ROWS &&
                             keeps_rows(shadow, access->size) && visit_row(visit, first);
         first += HALF_WARP)
        lanes &= ~(lower_half << first);
    unsigned bits = shadow->cell_bits;
    FOR_LANES(lane, lanes) {
        size_t cell = access->offsets[lane] >> bits,
               last = (access->offsets[lane] + access->size - 1) >> bits;
        for (; cell <= last; cell++) {
            expand_around(shadow, cell);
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

static inline void record_read(const Visit *visit, const DeferredRead *read, const uint32_t *offsets,
                               Stamp stamp, uint32_t shift) {
    Shadow *shadow = visit->shadow;
    if (read->spread == SPREAD_ROWS && keeps_rows(shadow, read->size)) {
        for (unsigned half = 0; half < 2; half++)
            add_row_of_sharers(visit, (read->starts[half] + shift) >> shadow->cell_bits,
                               stamp + (Stamp)half * HALF_WARP);
        return;
    }
    FOR_LANES(lane, read->lanes) {
        uint32_t offset = read->spread == SPREAD_ANYHOW
                              ? offsets[lane]
                              : read->starts[lane / HALF_WARP] +
                                    (read->spread == SPREAD_ROWS ? lane % HALF_WARP * read->size : 0);
        size_t cell = (offset + shift) >> shadow->cell_bits;
        for (size_t end = cell + (read->size >> shadow->cell_bits); cell < end; cell++)
            add_sharer(visit, &shadow->cells[SLOT_SHARER][cell], &shadow->cells[SLOT_FAR_SHARER][cell],
                       stamp + lane);
    }
}

VECTORIZED static void record_deferred_reads(DeferredReads *deferred) {
    if (!deferred->count) return;
    Visit visit = visit_by(deferred->block, true);
    for (const DeferredRead *read = deferred->items; read < deferred->items + deferred->count; read++) {
        const uint32_t *offsets = deferred->offsets[read - deferred->items];
        visit.shadow = read->shadow;
        read->shadow->last_sharer = order_now;
        record_read(&visit, read, offsets, read->stamp, 0);
        for (uint32_t i = 1; read->first && i < read->first->bundle.length; i++)
            record_read(&visit, read, offsets,
                        stamp_make(stamp_time(read->stamp), read->first[i].site, PLAIN_READ,
                                   stamp_thread(read->stamp)),
                        (uint32_t)(read->first[i].displacement - read->first->displacement));
    }
    drop_deferred_reads(deferred);
}

static inline void defer_read(const Access *access, Shadow *shadow, Stamp stamp, const Instruction *first) {
    DeferredReads *deferred = access->launch->notes.deferred_reads;
    if (deferred->count == MOST_DEFERRED_READS) record_deferred_reads(deferred);
    if (access->spread == SPREAD_ANYHOW)
        memcpy(deferred->offsets[deferred->count], access->offsets, sizeof access->offsets);
    deferred->items[deferred->count++] = (DeferredRead){shadow,
                                                        stamp,
                                                        access->lanes,
                                                        (uint16_t)access->size,
                                                        (uint16_t)access->spread,
                                                        {access->offsets[0], access->offsets[HALF_WARP]},
                                                        first};
    shadow->has_deferred_reads = true;
    deferred->block = access->path->warp->block;
}

__attribute__((noinline)) static void check(const Access *access, Shadow *shadow, AccessKind kind,
                                            Stamp stamp) {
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
    if (shadow->chunks && visit_chunk(&visit)) return;
    if (shadow->chunks && kind == PLAIN_READ && !visit.sees_write && !visit.sees_sharers &&
        !kernel_uses_flags(access->launch->plan.kernel)) {
        visit.telling_from = access->launch->notes.order->start << TIME_SHIFT;
        visit.telling_until = block_order(access->path->warp->block)->start << TIME_SHIFT;
    }
    visit_lanes(&visit);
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
    PendingCopy copy = {.name = work->name,
                        .site = work->site,
                        .ticket = work->ticket,
                        .start = span.offset,
                        .end = span.offset + size,
                        .writes = writes,
                        .by_mpi = work->is_mpi,
                        .by_nccl = work->kind == SPAN_NCCL};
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

static inline bool is_unwritten_since_barrier(const Shadow *shadow, const Warp *warp) {
    Time barrier = block_order(warp->block)->barrier;
    return shadow->last_write < barrier && shadow->last_sharing_write < barrier;
}

static bool allows_bundle(const Access *first) {
    const Shadow *shadow = first->region->notes.shadow;
    return shadow && shadow->cells[0] && first->size >= 1U << shadow->cell_bits &&
           is_unwritten_since_barrier(shadow, first->path->warp);
}

static void on_bundle(const Access *first) {
    Stamp stamp =
        stamp_make(order_now, first->instruction->site, PLAIN_READ, thread_index(first->path->warp, 0));
    defer_read(first, first->region->notes.shadow, stamp, first->instruction);
}

void races_take_access(const Access *access) {
    Region *region = access->region;
    const Warp *warp = access->path->warp;
    Shadow *shadow = region->notes.shadow ? region->notes.shadow : shadow_of(region);
    if (shadow->fitted_at != access->launch->notes.order->floor || access->size < 1U << shadow->cell_bits)
        shadow_fit(shadow, access);
    AccessKind kind = kind_of(access);
    Stamp stamp = stamp_make(order_now, access->instruction->site, kind, thread_index(warp, 0));
    if (region->space == PTX_SHARED && kind == PLAIN_READ && is_unwritten_since_barrier(shadow, warp)) {
        defer_read(access, shadow, stamp, NULL);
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
    if (access->op == OP_STORE && space == PTX_GLOBAL && access->launch->notes.short_grid)
        short_grid_note_store(access);
    if (access->lowest == access->highest) {
        if (access->op == OP_STORE && space == PTX_GLOBAL) repeats_note_store(access);
        if (access->instruction->op == OP_LOAD && kind_of(access) == PLAIN_READ && speculation_hold(access))
            return;
    }
    races_take_access(access);
}

static void on_step(const Path *path, Mask lanes) {
    if (path->warp->traced & TRACE_SPECULATION) speculation_step(path, lanes, races_take_access);
}

static void on_launch_begin(Launch *launch) {
    order_launch_begin(launch);
    handoffs_launch_begin(launch);
    launch->notes.deferred_reads =
        spare_lists.count ? spare_lists.items[--spare_lists.count] : pages_allocate(sizeof(DeferredReads));
    short_grid_launch_begin(launch);
}

static void on_launch_end(Launch *launch) {
    drop_deferred_reads(launch->notes.deferred_reads);
    LIST_ADD(spare_lists, launch->notes.deferred_reads);
    speculation_launch_end(launch);
    repeats_launch_end(launch);
    short_grid_launch_end(launch);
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
                              .allows_bundle = allows_bundle,
                              .bundle = on_bundle,
                              .fence = handoffs_fence,
                              .meeting = on_meeting,
                              .barrier = on_barrier,
                              .release = shadow_free};
