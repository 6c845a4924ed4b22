/* Happens-before between threads. One counter ticks at every change of block and every synchronization, and
 * an access is stamped with it. A barrier then only has to remember its tick: all older stamps come before
 * it. */
#ifndef CLINIC_RANK_SIM_CHECKS_ORDER_H
#define CLINIC_RANK_SIM_CHECKS_ORDER_H

#include "rank/sim/checks/checkers.h"

typedef uint64_t Time;

/* A strong access is one that may be a flag's. A volatile access that cannot be has a kind of its own: one in
 * a kernel that tests no flag (flags.h), or in shared memory, where it marks code that counts on a warp in
 * lockstep. */
typedef enum {
    PLAIN_READ,
    STRONG_READ,
    VOLATILE_READ,
    PLAIN_WRITE,
    VOLATILE_WRITE,
    STRONG_WRITE,
    ATOMIC,
    ATOMIC_OVER_READS /* atomicMin, atomicMax and atomicCAS, beside which a plain read is a usual shortcut */
} AccessKind;

/* From the top: time, site, kind, thread within the block. So stamps compare by time, and 0 is no access. */
typedef uint64_t Stamp;
enum { THREAD_BITS = 10, KIND_BITS = 3, TIME_SHIFT = THREAD_BITS + KIND_BITS + SITE_BITS };

static inline Stamp stamp_make(Time time, uint32_t site, AccessKind kind, uint32_t thread) {
    return time << TIME_SHIFT | (Stamp)site << (THREAD_BITS + KIND_BITS) | (Stamp)kind << THREAD_BITS |
           thread;
}
static inline Time stamp_time(Stamp stamp) { return stamp >> TIME_SHIFT; }
static inline uint32_t stamp_thread(Stamp stamp) { return stamp & ((1U << THREAD_BITS) - 1); }
static inline AccessKind stamp_kind(Stamp stamp) { return stamp >> THREAD_BITS & ((1U << KIND_BITS) - 1); }
static inline const Instruction *stamp_instruction(Stamp stamp) {
    return instruction_at_site(stamp >> (THREAD_BITS + KIND_BITS) & ((1U << SITE_BITS) - 1));
}
static inline bool kind_reads(AccessKind kind) { return kind < PLAIN_WRITE; }
static inline bool kind_stores(AccessKind kind) { return kind >= PLAIN_WRITE && kind < ATOMIC; }

/* A launch's place in the order. It outlives the launch, to say whose a stamp is. */
typedef struct LaunchOrder {
    Ticket ticket;
    LaunchPlan plan;
    const char *name;
    Time start;
    Time floor; /* every access before this time is ordered before the launch */
} LaunchOrder;

typedef struct {
    const LaunchOrder *launch;
    uint64_t block;
} Author;

enum { REMEMBERED_SYNCS = 64 };

typedef struct {
    Time time;
    Mask lanes;
    bool orders_writes; /* a shuffle or vote shows only that earlier reads are over */
} LaneSync;

typedef struct {
    Time all_synced, all_read, last_sync;
    uint32_t partial_count;
    LaneSync partial[REMEMBERED_SYNCS]; /* a ring of the syncs that left some lanes out */
} WarpOrder;

typedef struct BlockOrder {
    Time start, resumed, barrier;
    WarpOrder warps[MOST_WARPS];
    struct BlockHandoffs *handoffs;
} BlockOrder;

static inline BlockOrder *block_order(const Block *block) { return block->notes.order; }

/* One counter serves all launches, since the stamps in memory outlive them. */
extern Time order_now;

Time order_floor_for(const Clock *after);
Author order_author(Stamp stamp);
/* The same, but quicker for an access that the running block has just made. */
Author order_author_seen_by(const Block *block, Stamp stamp);

/* Whether streams, barriers or warp syncs put an earlier access before what a lane does now. */
bool order_precedes(Stamp earlier, Author author, const Warp *warp, unsigned lane);

void order_launch_begin(Launch *launch);
void order_block_begin(Block *block);
void order_block_resume(Block *block);
void order_barrier(Block *block);
void order_meeting(const Meeting *meeting);

#endif
