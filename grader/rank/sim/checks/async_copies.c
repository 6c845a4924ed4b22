/* A copy that cp.async starts may land at any time until its thread waits for it. So it counts as a write
 * both when it starts and at that wait, and in between its bytes count as never written. */
#include "rank/sim/checks/byte_states.h"
#include "rank/sim/checks/checkers.h"
#include "rank/sim/checks/origins.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Access access; /* with the lanes that have yet to wait */
    uint64_t groups[LANES];
} Flight;

typedef struct {
    LIST(Flight *) flights;
    uint64_t committed[LANES]; /* groups, so far */
} WarpCopies;

typedef struct AsyncCopies {
    WarpCopies warps[MOST_WARPS];
} AsyncCopies;

static WarpCopies *copies_of(const Warp *warp) {
    BlockNotes *notes = &warp->block->notes;
    if (!notes->async_copies) notes->async_copies = allocate(1, sizeof(AsyncCopies));
    return &notes->async_copies->warps[warp->index];
}

static void set_states(const Access *access, uint8_t state) {
    ByteStates *bytes = byte_states(access->region);
    FOR_LANES(lane, access->lanes) bytes_set(bytes, access->offsets[lane], access->size, state);
}

static void on_written(const Access *access) {
    if (!access->instruction->is_async) return;
    WarpCopies *copies = copies_of(access->path->warp);
    Flight *flight = aligned_alloc(_Alignof(Flight), sizeof *flight);
    if (!flight) out_of_memory();
    flight->access = *access;
    memcpy(flight->groups, copies->committed, sizeof flight->groups);
    LIST_ADD(copies->flights, flight);
    set_states(access, origin_to_state(origin_in_flight(access), true));
}

static void land(const Path *path, Flight *flight, Mask lanes) {
    Access landing = flight->access;
    landing.path = path;
    landing.lanes = lanes;
    if (lanes != ALL_LANES) {
        landing.contiguous = false;
        landing.spread = SPREAD_ANYHOW;
    }
    races_take_access(&landing);
    set_states(&landing, BYTE_DEFINED);
    flight->access.lanes &= ~lanes;
}

static void on_copy_group(const Path *path, Mask lanes) {
    WarpCopies *copies = copies_of(path->warp);
    if (path->next->op == OP_COPY_COMMIT) {
        FOR_LANES(lane, lanes) copies->committed[lane]++;
        return;
    }
    uint64_t may_remain = operand_get(path->frame, path->next->sources[0], first_lane(lanes));
    size_t kept = 0;
    for (size_t i = 0; i < copies->flights.count; i++) {
        Flight *flight = copies->flights.items[i];
        Mask due = 0;
        FOR_LANES(lane, lanes & flight->access.lanes)
        due |= flight->groups[lane] + may_remain < copies->committed[lane] ? lane_bit(lane) : 0;
        if (due) land(path, flight, due);
        if (flight->access.lanes)
            copies->flights.items[kept++] = flight;
        else
            free(flight);
    }
    copies->flights.count = kept;
}

static void on_block_end(Block *block) {
    for (uint32_t i = 0; block->notes.async_copies && i < block->warp_count; i++) {
        WarpCopies *copies = &block->notes.async_copies->warps[i];
        while (copies->flights.count) free(copies->flights.items[--copies->flights.count]);
    }
}

const Checker async_copy_checker = {
    .written = on_written, .copy_group = on_copy_group, .block_end = on_block_end};
