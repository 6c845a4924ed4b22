#include "rank/sim/checks/traffic.h"

enum { WAVEFRONT_BYTES = BANK_BYTES * BANK_COUNT };

/* The lanes that are the first to touch their unit of `bytes`, a power of two. */
VECTORIZED static Mask distinct_lanes(const uint32_t *offsets, Mask lanes, unsigned bytes) {
    unsigned shift = (unsigned)__builtin_ctz(bytes);
    Mask distinct = 0;
    while (lanes) {
        uint32_t unit = offsets[first_lane(lanes)] >> shift;
        Mask same = 0;
        for (unsigned lane = 0; lane < LANES; lane++)
            same |= -(uint32_t)(offsets[lane] >> shift == unit) & lane_bits[lane];
        distinct |= lanes & -lanes;
        lanes &= ~same;
    }
    return distinct;
}

static unsigned count_sectors(const Access *access) {
    uint32_t skew = (uint32_t)(access->region->address % SECTOR_BYTES);
    if (access->contiguous || access->highest == access->lowest)
        return (access->highest + skew) / SECTOR_BYTES - (access->lowest + skew) / SECTOR_BYTES + 1;
    if (access->spread == SPREAD_ANYHOW)
        return lane_count(distinct_lanes(access->offsets, access->lanes, SECTOR_BYTES));
    uint32_t reach = access->offsets[HALF_WARP - 1] - access->offsets[0], low = access->lowest + skew,
             high = access->highest + skew;
    uint32_t all = high / SECTOR_BYTES - low / SECTOR_BYTES + 1, first_end = (low + reach) / SECTOR_BYTES,
             second_start = (high - reach) / SECTOR_BYTES;
    return second_start > first_end ? all - (second_start - first_end - 1) : all;
}

unsigned least_sectors(const Access *access, unsigned touched) {
    unsigned elements =
        access->contiguous ? LANES : lane_count(distinct_lanes(access->offsets, access->lanes, access->size));
    /* The compiler narrows the load of a word of which only a part is used, and nobody can mend that. */
    if (access->op == OP_LOAD && access->size < BANK_BYTES && touched * SECTOR_BYTES <= elements * BANK_BYTES)
        return touched;
    return (elements * access->size + SECTOR_BYTES - 1) / SECTOR_BYTES;
}

/* Whether each lane reads what the lane `apart` from it reads, where both are active. */
static bool lanes_pair_up(const Access *access, unsigned apart) {
    FOR_LANES(lane, access->lanes)
    if (access->lanes & lane_bit(lane ^ apart) && access->offsets[lane] != access->offsets[lane ^ apart])
        return false;
    return true;
}

/* Wide elements are served a half or a quarter of a warp at a time; twice that if lanes load in pairs. */
static unsigned lanes_served_together(const Access *access) {
    if (access->size <= BANK_BYTES) return LANES;
    bool paired = access->op == OP_LOAD && (lanes_pair_up(access, 1) || lanes_pair_up(access, 2));
    return (paired ? 2 : 1) * WAVEFRONT_BYTES / access->size;
}

static unsigned busiest_bank(const Access *access, Mask lanes) {
    uint8_t words[BANK_COUNT] = {0}, most = 0;
    FOR_LANES(lane, distinct_lanes(access->offsets, lanes, BANK_BYTES)) {
        uint8_t count = ++words[access->offsets[lane] / BANK_BYTES % BANK_COUNT];
        if (count > most) most = count;
    }
    return most;
}

static Traffic count_wavefronts(const Access *access) {
    bool no_conflict = spans_each_bank_once(access);
    Traffic traffic = {.group = lanes_served_together(access)};
    for (unsigned start = 0; start < LANES; start += traffic.group) {
        Mask lanes = access->lanes & (Mask)low_bits(traffic.group) << start;
        if (!lanes) continue;
        traffic.least++;
        traffic.cost += no_conflict ? 1 : busiest_bank(access, lanes);
    }
    return traffic;
}

static Traffic count_global(Counts *counts, const Access *access) {
    Counter requests = access->op == OP_LOAD    ? COUNT_LOAD_REQUESTS
                       : access->op == OP_STORE ? COUNT_STORE_REQUESTS
                                                : COUNT_ATOMIC_REQUESTS;
    unsigned sectors = count_sectors(access);
    counts->of[requests] += !access->continues;
    counts->of[requests + 1] += sectors; /* each kind's sectors follow its requests */
    if (access->op == OP_ATOMIC) counts->of[COUNT_GLOBAL_ATOMICS] += lane_count(access->lanes);
    if (access->region->kind == MEMORY_PINNED)
        counts->of[COUNT_HOST_MEMORY_BYTES] += (uint64_t)sectors * SECTOR_BYTES;
    return (Traffic){.cost = sectors, .group = LANES};
}

Traffic count_access(Counts *counts, const Access *access) {
    PtxSpace space = access->region->space;
    Traffic traffic = {0};
    if (accesses_for_itself(access->instruction)) return traffic;
    if (space == PTX_GLOBAL) return count_global(counts, access);
    if (space == PTX_SHARED && access->op == OP_ATOMIC) {
        counts->of[COUNT_SHARED_ATOMICS] += lane_count(access->lanes);
    } else if (space == PTX_SHARED) {
        traffic = count_wavefronts(access);
        counts->of[COUNT_SHARED_WAVEFRONTS] += traffic.cost;
        counts->of[COUNT_BANK_CONFLICTS] += traffic.cost - traffic.least;
    }
    return traffic;
}
