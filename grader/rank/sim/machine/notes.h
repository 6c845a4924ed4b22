/* Where the checkers keep their state: on the launch, block, frame, function or region that it is about. The
 * types are the checkers' own, and the simulator never looks inside them. A new checker adds the fields that
 * it needs. Each starts as NULL. Blocks and frames are reused, and keep their notes from one use to the next.
 */
#ifndef CLINIC_RANK_SIM_MACHINE_NOTES_H
#define CLINIC_RANK_SIM_MACHINE_NOTES_H

typedef struct {
    struct PendingFindings *findings;
    struct LaunchOrder *order;
    struct LaunchHandoffs *handoffs;
    struct DeferredReads *deferred_reads;
    struct HeldReads *held_reads;
    struct LaunchCosts *costs;
    struct FirstFault *first_fault;
    struct HostUses *host_uses;
    struct Repeats *repeats;
    struct ShortGrid *short_grid;
    struct FollowedThreads *followed;
    struct Footprint *footprint;
    struct LaunchTiming *timing;
} LaunchNotes;

typedef struct {
    struct BlockOrder *order;
    struct BlockCosts *costs;
    struct RecentLoads *recent_loads;
    struct AsyncCopies *async_copies;
    struct BlockTiming *timing;
} BlockNotes;

typedef struct {
    struct FrameTaints *taints;
} FrameNotes;

typedef struct {
    struct RegisterUses *register_uses;
    struct KernelCosts *costs;
    struct Charge *charges;
    const char *borrower_name;
    struct FlagUse *flag_use;
    struct Schedule *schedule;
} FunctionNotes;

typedef struct {
    struct Shadow *shadow;
    struct ByteStates *byte_states;
    struct ContentHash *content_hash;
    struct CachedLines *cached_lines;
    struct PagePlace *page_places;
    struct RegionHistory *history; /* outlives the region's memory */
} RegionNotes;

#endif
