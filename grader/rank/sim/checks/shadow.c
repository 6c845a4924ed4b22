#include "rank/sim/checks/shadow.h"

#include "base/pages.h"

#include <stdlib.h>

/* Up to this size, narrow reads split cells too. In a larger region that is only read, or only written a word
 * at a time, whole-word cells lose nothing and take a quarter of the room. */
enum { SMALL_REGION = 1 << 20, WORD = 4 };

static size_t chunk_count(const Shadow *shadow) {
    return ((size_t)shadow->size >> shadow->cell_bits) / LANES + 1;
}
static size_t slot_bytes(const Shadow *shadow) { return chunk_count(shadow) * LANES * sizeof(Stamp); }

Shadow *shadow_of(Region *region) {
    if (!region->notes.shadow) {
        Shadow *shadow = region->notes.shadow = allocate(1, sizeof *shadow);
        shadow->size = region->size;
    }
    return region->notes.shadow;
}

/* Narrow cells in a large region keep only their latest access, in one array that serves for all the slots.
 * That still shows a race that many threads run into, and bounds the shadow at eight times the region. */
static unsigned slots_kept(const Shadow *shadow) {
    return shadow->size > SMALL_REGION && 1U << shadow->cell_bits < WORD ? 1 : SLOTS;
}

static void free_cells(const Shadow *shadow) {
    for (unsigned slot = 0; slot < slots_kept(shadow); slot++)
        pages_free(shadow->cells[slot], slot_bytes(shadow));
    pages_free(shadow->chunks, chunk_count(shadow) * sizeof(Chunk));
}

void shadow_free(Region *region) {
    Shadow *shadow = region->notes.shadow;
    if (!shadow) return;
    free_cells(shadow);
    free(shadow->copies.items);
    free(shadow);
    region->notes.shadow = NULL;
}

Stamp shadow_stamp(const Shadow *shadow, size_t cell, unsigned slot) {
    const Chunk *chunk = shadow->chunks ? &shadow->chunks[cell / LANES] : NULL;
    if (!chunk || chunk->expanded) return shadow->cells[slot][cell];
    return chunk->stamps[slot] ? chunk->stamps[slot] + cell % LANES : 0;
}

void shadow_expand(Shadow *shadow, size_t chunk) {
    const Stamp *stamps = shadow->chunks[chunk].stamps;
    for (unsigned slot = 0; slot < SLOTS; slot++)
        for (unsigned lane = 0; lane < LANES && stamps[slot]; lane++)
            shadow->cells[slot][chunk * LANES + lane] = stamps[slot] + lane;
    shadow->chunks[chunk].expanded = true;
}

/* A read narrower than its old cell is dropped, since nothing says which part it read. */
static void split_cells(Shadow *shadow, const Shadow *old) {
    Time settled = order_floor_for(host_clock());
    unsigned split = old->cell_bits - shadow->cell_bits;
    if (old->last_write < settled && old->last_sharer < settled) return;
    for (size_t cell = 0; cell << old->cell_bits < old->size; cell++) {
        for (unsigned slot = 0; slot < SLOTS; slot++) {
            Stamp stamp = shadow_stamp(old, cell, slot);
            const Instruction *instruction = stamp_instruction(stamp);
            if (stamp_time(stamp) < settled || !instruction || instruction->size < 1U << old->cell_bits)
                continue;
            for (size_t part = cell << split;
                 part < (cell + 1) << split && part << shadow->cell_bits < old->size; part++) {
                if (shadow->chunks) shadow->chunks[part / LANES].expanded = true;
                shadow->cells[slot][part] = stamp;
            }
        }
    }
}

void shadow_fit(Shadow *shadow, const Access *access) {
    uint32_t size = access->size;
    Time floor = access->launch->notes.order->floor;
    if (access->op == OP_LOAD && size < WORD && shadow->size > SMALL_REGION) size = WORD;
    while (access->region->address % size) size /= 2; /* registered host memory may start anywhere */
    /* Byte cells are too costly to keep in a large region for the sake of launches that this one comes after.
     */
    bool starts_over = shadow->size > SMALL_REGION && size >= WORD && 1U << shadow->cell_bits < WORD &&
                       shadow->last_write < floor && shadow->last_sharer < floor;
    shadow->fitted_at = floor;
    if (shadow->cells[0] && size >= 1U << shadow->cell_bits && !starts_over) return;
    Shadow old = *shadow;
    shadow->cell_bits = (unsigned)__builtin_ctz(size);
    for (unsigned slot = 0; slot < SLOTS; slot++)
        shadow->cells[slot] =
            slot < slots_kept(shadow) ? pages_allocate(slot_bytes(shadow)) : shadow->cells[0];
    if (access->region->space != PTX_SHARED)
        shadow->chunks = pages_allocate_dense(chunk_count(shadow) * sizeof(Chunk));
    if (!old.cells[0]) return;
    if (!starts_over) split_cells(shadow, &old);
    free_cells(&old);
}
