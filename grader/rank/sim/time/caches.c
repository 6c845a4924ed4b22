#include "rank/sim/time/caches.h"

#include "base/counts.h"
#include "base/pages.h"
#include "rank/host/model_clock.h"
#include "rank/sim/time/managed.h"

#include <stdlib.h>

enum { LINE_BYTES = 128, LINE_SECTORS = LINE_BYTES / SECTOR_BYTES, WHOLE_LINE = (1 << LINE_SECTORS) - 1 };
enum { L1_BYTES = 256 << 10, L1_ENTRIES = 1 << 13, L1_NEIGHBOURS = 64, SMALL_TABLE_BYTES = 128 << 10 };
enum { QUEUE_BYTES = 512, QUEUES = 1 << 12 }; /* atomic operations on this much memory wait in one queue */

typedef enum { QUEUE_OF_SLICE, QUEUE_OF_SECTOR, QUEUE_KINDS } QueueKind;

/* L2 has two halves, and many lines are kept in both. */
static const double usable_l2 = 0.66;
static const double integer_atomic_cost = 0.42; /* of a float's */

typedef struct {
    uint64_t touched_at : 56, valid : LINE_SECTORS, dirty : LINE_SECTORS;
} L2Line;

typedef struct CachedLines {
    L2Line *lines;                              /* NULL until a kernel is followed here */
    uint64_t filled_at, filled_from, filled_to; /* by caches_fill, in lines */
} CachedLines;

typedef struct {
    uint64_t line, block;
    uint32_t fetched_at;
    uint16_t warp, sectors;
} L1Line;

typedef struct {
    uint32_t line;
    uint8_t sectors;
} LineTouch;

/* It counts the lines that have been touched. It starts late, so that 0 is long ago. */
static uint64_t l2_clock = UINT32_MAX, l2_lines;

static size_t line_count(const Region *region) { return region->size / LINE_BYTES + 1; }
static unsigned sector_count(unsigned sectors) {
    return (unsigned)(UINT64_C(0x4332322132212110) >> 4 * sectors & 0xf);
}
static uint64_t scrambled(uint64_t number) { return number * UINT64_C(0x9E3779B97F4A7C15) >> 32; }

static CachedLines *cached_lines(Region *region) {
    if (!region->notes.cached_lines) region->notes.cached_lines = allocate(1, sizeof(CachedLines));
    return region->notes.cached_lines;
}

void caches_forget(Region *region) {
    if (region->notes.cached_lines)
        pages_free(region->notes.cached_lines->lines, line_count(region) * sizeof(L2Line));
    free(region->notes.cached_lines);
    region->notes.cached_lines = NULL;
    managed_forget(region);
}

void caches_fill(Region *region, size_t offset, size_t size) {
    if (region->space != PTX_GLOBAL || !size) return;
    CachedLines *cached = cached_lines(region);
    cached->filled_from = offset / LINE_BYTES;
    cached->filled_to = (offset + size - 1) / LINE_BYTES;
    cached->filled_at = l2_clock;
    l2_clock += cached->filled_to - cached->filled_from + 1;
}

void caches_flush(void) { l2_clock += UINT32_MAX; }

void caches_begin(CacheTraffic *traffic, const Launch *launch) {
    uint64_t blocks = shape_size(launch->plan.grid),
             resident = blocks < launch->resident_blocks ? blocks : launch->resident_blocks;
    uint64_t together = (resident + launch->multiprocessors - 1) / launch->multiprocessors;
    uint64_t warps = together * ((shape_size(launch->plan.block) + LANES - 1) / LANES);
    uint64_t shared = together * (function_shared_size(launch->plan.kernel) + launch->plan.dynamic_shared);
    l2_lines = (uint64_t)(usable_l2 * card_figures()->l2_megabytes * 1e6 / LINE_BYTES);
    *traffic = (CacheTraffic){.lines_of_each_warp =
                                  warps && shared < L1_BYTES ? (L1_BYTES - shared) / LINE_BYTES / warps : 0,
                              .began_at = l2_clock};
}

void caches_end(CacheTraffic *traffic) { free(traffic->atomic_queues); }

static unsigned find_lines(const Access *access, LineTouch touches[static LANES]) {
    unsigned count = 0;
    if (access->contiguous || access->lowest == access->highest) {
        uint32_t first = access->lowest / SECTOR_BYTES, last = access->highest / SECTOR_BYTES;
        uint32_t line = first / LINE_SECTORS;
        do touches[count++] = (LineTouch){line, WHOLE_LINE};
        while (++line <= last / LINE_SECTORS);
        touches[0].sectors &= (uint8_t)(WHOLE_LINE << first % LINE_SECTORS);
        touches[count - 1].sectors &= WHOLE_LINE >> (LINE_SECTORS - 1 - last % LINE_SECTORS);
        return count;
    }
    uint64_t seen = 0; /* a filter, which spares most searches */
    unsigned at = 0;
    FOR_LANES(lane, access->lanes) {
        uint32_t line = access->offsets[lane] / LINE_BYTES;
        if (!count || touches[at].line != line) {
            uint64_t bit = UINT64_C(1) << scrambled(line) % 64;
            for (at = seen & bit ? 0 : count; at < count && touches[at].line != line;) at++;
            if (at == count) touches[count++] = (LineTouch){line, 0};
            seen |= bit;
        }
        touches[at].sectors |= 1U << access->offsets[lane] / SECTOR_BYTES % LINE_SECTORS;
    }
    return count;
}

/* Returns the sectors that are missing. */
static unsigned look_in_l1(const CacheTraffic *traffic, const Access *access, LineTouch touch,
                           uint32_t *fetched) {
    static L1Line entries[L1_ENTRIES];
    const Warp *warp = access->path->warp;
    uint64_t line = access->region->address / LINE_BYTES + touch.line;
    /* Neighbouring lines stay together, which spares this machine's own cache. */
    L1Line *entry = &entries[(scrambled(line / L1_NEIGHBOURS) + line % L1_NEIGHBOURS) % L1_ENTRIES];
    if (entry->line != line || entry->block != warp->block->generation ||
        (entry->warp == warp->index && *fetched - entry->fetched_at > traffic->lines_of_each_warp))
        *entry = (L1Line){line, warp->block->generation, (*fetched)++, (uint16_t)warp->index, 0};
    unsigned missing = touch.sectors & ~(unsigned)entry->sectors;
    entry->sectors |= touch.sectors;
    return missing;
}

/* Lines last from 0.75 to 1.25 times the usual, since a real cache has no sharp edge. */
static L2Line *touch_in_l2(const CacheTraffic *traffic, Region *region, uint32_t index) {
    CachedLines *cached = cached_lines(region);
    if (!cached->lines) cached->lines = pages_allocate(line_count(region) * sizeof(L2Line));
    L2Line *line = &cached->lines[index];
    uint64_t filled_at = cached->filled_at + index - cached->filled_from,
             life = l2_lines * (192 + scrambled(index) % 128) / 256;
    if (index >= cached->filled_from && index <= cached->filled_to && filled_at > line->touched_at)
        *line = (L2Line){filled_at, WHOLE_LINE, WHOLE_LINE};
    if (l2_clock - line->touched_at > life) *line = (L2Line){0};
    l2_clock += line->touched_at < traffic->began_at; /* it is new to this launch, or has been pushed out */
    line->touched_at = l2_clock;
    return line;
}

/* Memory gives two sectors at a time. */
static Level fetch(CacheTraffic *traffic, L2Line *line, unsigned sectors) {
    enum { EVEN = 0x5, ODD = 0xa };
    unsigned missing = sectors & ~(unsigned)line->valid;
    if (!missing) return LEVEL_L2;
    unsigned pairs = missing | (missing & EVEN) << 1 | (missing & ODD) >> 1;
    traffic->lone_fetches += !line->valid && pairs != WHOLE_LINE;
    traffic->fetched_sectors += sector_count(pairs);
    line->valid |= pairs;
    return LEVEL_MEMORY;
}

static void dirty(CacheTraffic *traffic, L2Line *line, unsigned sectors) {
    traffic->dirtied_sectors += sector_count(sectors & ~(unsigned)line->dirty);
    traffic->unfetched_sectors += sector_count(sectors & ~(unsigned)line->valid);
    line->valid |= sectors;
    line->dirty |= sectors;
}

/* `place` numbers the units of memory that have a queue of this kind each. */
static void queue_up(CacheTraffic *traffic, QueueKind kind, uint64_t place, double nanoseconds) {
    if (!traffic->atomic_queues)
        traffic->atomic_queues = allocate((size_t)QUEUE_KINDS * QUEUES, sizeof(double));
    double *queue = &traffic->atomic_queues[kind * (size_t)QUEUES + place % QUEUES];
    *queue += nanoseconds;
    if (*queue > traffic->longest_atomic_queue) traffic->longest_atomic_queue = *queue;
}

/* One pass serves each address of a sector once, so a sector takes as many passes as it has lanes at one
 * address. A pass on floats must also wait for the result of the one before. */
static void queue_passes(CacheTraffic *traffic, const Access *access, bool is_combined) {
    struct {
        uint32_t sector, passes;
    } sectors[LANES];
    unsigned count = 0;
    bool is_uniform = access->lowest == access->highest;
    for (Mask left = access->lanes; left;) {
        uint32_t offset = is_uniform ? access->lowest : access->offsets[__builtin_ctz(left)];
        Mask alike = is_uniform ? left : left & -left;
        FOR_LANES(other, is_uniform || access->contiguous ? 0 : left)
        alike |= access->offsets[other] == offset ? lane_bit(other) : 0;
        left &= ~alike;
        unsigned at = 0, passes = is_combined ? 1 : lane_count(alike);
        while (at < count && sectors[at].sector != offset / SECTOR_BYTES) at++;
        if (at == count) sectors[count].sector = offset / SECTOR_BYTES, sectors[count++].passes = 0;
        if (passes > sectors[at].passes) sectors[at].passes = passes;
    }
    double float_turn = card_figures()->atomic_same_ns;
    double pass = access->contiguous && count > 1 ? card_figures()->atomic_line_ns / LINE_SECTORS
                                                  : float_turn * integer_atomic_cost;
    uint64_t base = scrambled(access->region->address);
    for (unsigned i = 0; i < count; i++) {
        queue_up(traffic, QUEUE_OF_SLICE, base + sectors[i].sector / (QUEUE_BYTES / SECTOR_BYTES),
                 pass * sectors[i].passes);
        if (type_is_float(access->instruction->mode.type))
            queue_up(traffic, QUEUE_OF_SECTOR, base + sectors[i].sector, float_turn * sectors[i].passes);
    }
}

static Level reach_l2(CacheTraffic *traffic, const Access *access, LineTouch touch) {
    Region *region = access->region;
    unsigned sectors = sector_count(touch.sectors);
    if (region->kind == MEMORY_PINNED) {
        traffic->host_sectors += sectors;
        return LEVEL_HOST;
    }
    if (region->kind == MEMORY_DEVICE && region->device != EVERY_DEVICE &&
        region->device != access->launch->device) {
        traffic->peer_sectors += sectors;
        return LEVEL_HOST; /* which is about as far away */
    }
    L2Line *line = touch_in_l2(traffic, region, touch.line);
    Level level = access->op == OP_STORE ? LEVEL_L2 : fetch(traffic, line, touch.sectors);
    if (access->op == OP_LOAD) {
        traffic->read_requests++;
        traffic->read_sectors += sectors;
        return level;
    }
    dirty(traffic, line, touch.sectors);
    if (access->op == OP_STORE) {
        traffic->write_requests++;
        traffic->write_sectors += sectors;
    } else {
        traffic->atomic_sectors += sectors;
    }
    return level;
}

Level caches_access(CacheTraffic *traffic, const Access *access, uint32_t *fetched, bool is_combined) {
    Region *region = access->region;
    LineTouch touches[LANES];
    unsigned count = find_lines(access, touches);
    bool uses_l1 = access->op == OP_LOAD && !mode_has(&access->instruction->mode, MOD_STRONG);
    traffic->l1_lines += count;
    if (access->op == OP_STORE) traffic->stored_bytes += (uint64_t)lane_count(access->lanes) * access->size;
    if (access->op == OP_ATOMIC) queue_passes(traffic, access, is_combined);
    /* An earlier block on this multiprocessor has brought it in. */
    if (uses_l1 && region->kind == MEMORY_DEVICE && region->size <= SMALL_TABLE_BYTES &&
        access->launch->blocks_begun > access->launch->multiprocessors)
        return LEVEL_L1;
    Level furthest = LEVEL_L1;
    for (LineTouch *touch = touches; touch < touches + count; touch++) {
        if (uses_l1) touch->sectors = (uint8_t)look_in_l1(traffic, access, *touch, fetched);
        if (!touch->sectors) continue;
        if (region->kind == MEMORY_MANAGED)
            traffic->migrated_bytes += managed_move(region, (size_t)touch->line * LINE_BYTES, 1, true);
        Level level = reach_l2(traffic, access, *touch);
        if (level > furthest) furthest = level;
    }
    return furthest;
}
