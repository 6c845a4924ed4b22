/* A region's recent accesses. Each cell has three stamps: its last plain write, and two of the accesses that
 * may share it (reads, atomics), chosen to be as far apart as possible. Two things keep this small. Cells
 * start as wide as the accesses and split only when a narrower one comes. And 32 cells that whole warps have
 * only ever touched in lane order keep one set of stamps, that of lane 0, until something else touches them.
 */
#ifndef CLINIC_RANK_SIM_CHECKS_SHADOW_H
#define CLINIC_RANK_SIM_CHECKS_SHADOW_H

#include "rank/sim/checks/order.h"

enum { SLOT_WRITE, SLOT_SHARER, SLOT_FAR_SHARER, SLOTS };

typedef struct {
    union {
        Stamp stamps[SLOTS];
        Stamp told_from[2]; /* once expanded, for each half: the start of a launch whose further reads add
                               nothing */
    };
    bool expanded;
} Chunk;

/* A copy or fill that the host has not waited for. Those are kept as ranges and leave the cells alone. */
typedef struct {
    const char *name;
    Site site;
    Ticket ticket;
    uint32_t start, end;
    bool writes, by_mpi, by_nccl;
} PendingCopy;

typedef struct Shadow {
    uint32_t size;
    unsigned cell_bits;  /* a cell is 1 << cell_bits bytes */
    Stamp *cells[SLOTS]; /* apart, so that a slot that is never used costs nothing */
    Chunk *chunks;       /* NULL for shared memory */
    Time last_write, last_sharer, last_far_sharer, last_sharing_write;
    Time fitted_at; /* the floor of the launch that last sized the cells */
    bool has_block_atomics;
    bool has_deferred_reads;
    LIST(PendingCopy) copies;
    uint64_t copies_checked_for; /* the tick of a launch that comes after all of them */
} Shadow;

Shadow *shadow_of(Region *region);
void shadow_free(Region *region);

/* Makes the cells narrow enough for an access. */
void shadow_fit(Shadow *shadow, const Access *access);
void shadow_expand(Shadow *shadow, size_t chunk);
Stamp shadow_stamp(const Shadow *shadow, size_t cell, unsigned slot);

#endif
