/* Follows each warp's access to global memory through L1 and L2 to memory.
 *
 * The simulator runs one block at a time, and a card hundreds, so the order of accesses says little. Hence
 * both caches go by rules and not by sets and ways. A block's L1 keeps what its other warps have read, and
 * what a warp has read itself until it has read its share of the cache. L2 keeps a line until as many other
 * lines as it holds have been touched. */
#ifndef CLINIC_RANK_SIM_TIME_CACHES_H
#define CLINIC_RANK_SIM_TIME_CACHES_H

#include "rank/sim/machine/hooks.h"

typedef enum { LEVEL_L1, LEVEL_L2, LEVEL_MEMORY, LEVEL_HOST } Level;

/* Of one launch. */
typedef struct {
    uint64_t lines_of_each_warp; /* in L1 */
    uint64_t began_at;           /* on L2's clock */
    uint64_t l1_lines;
    uint64_t read_requests, read_sectors, write_requests, write_sectors, atomic_sectors; /* at L2 */
    uint64_t fetched_sectors, lone_fetches, dirtied_sectors;                             /* at memory */
    uint64_t unfetched_sectors, stored_bytes; /* which tell whether sectors are written whole */
    uint64_t host_sectors, peer_sectors, migrated_bytes;
    double *atomic_queues, longest_atomic_queue; /* in nanoseconds */
} CacheTraffic;

void caches_begin(CacheTraffic *traffic, const Launch *launch);
void caches_end(CacheTraffic *traffic);
/* Returns the furthest level that it waits for. `fetched` counts the lines that this warp has brought into
 * L1. */
Level caches_access(CacheTraffic *traffic, const Access *access, uint32_t *fetched, bool is_combined);

/* For a copy, or a kernel that is not followed: these bytes have just passed through L2. */
void caches_fill(Region *region, size_t offset, size_t size);
void caches_flush(void);
void caches_forget(Region *region);

#endif
