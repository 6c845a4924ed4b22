/* The state of a running kernel. A warp's lanes are divided among paths: those at the same instruction run it
 * together, and the rest wait their turn, so any lane can make progress alone, as on Volta and later. */
#ifndef CLINIC_RANK_SIM_MACHINE_MACHINE_H
#define CLINIC_RANK_SIM_MACHINE_MACHINE_H

#include "base/timeline.h"
#include "rank/sim/machine/code.h"

#include <stdio.h>

enum { MOST_THREADS = 1024, MOST_WARPS = MOST_THREADS / LANES, DEEPEST_CALL = 1000 };

typedef struct {
    uint32_t x, y, z;
} Shape;

static inline uint64_t shape_size(Shape shape) { return (uint64_t)shape.x * shape.y * shape.z; }
static inline Shape shape_position(Shape shape, uint64_t index) {
    return (Shape){(uint32_t)(index % shape.x), (uint32_t)(index / shape.x % shape.y),
                   (uint32_t)(index / shape.x / shape.y)};
}

/* What a launch was asked to do. It is all that findings need about one that has ended. */
typedef struct {
    Function *kernel;
    Shape grid, block;
    uint32_t dynamic_shared;
    Site site;
    int number; /* among the launches of its case, from 1 */
} LaunchPlan;

/* One that a kernel has asked for. */
typedef struct {
    LaunchPlan plan;
    Region *arguments;
    const Instruction *call;
    bool is_launched, comes_last; /* the second for cudaStreamTailLaunch */
} ChildLaunch;

enum { STEPS_PER_REPORT = 1 << 18 };

typedef struct Launch {
    LaunchPlan plan;
    const struct Work *work; /* its place in a stream, which only the checkers know about */
    Region parameters;
    int device;
    uint32_t peers; /* a bit for each device whose memory it may touch */
    bool reversed;  /* its blocks and warps take their turns from the last to the first */
    bool reversed_warps;
    double first_cycle; /* 0 until it reads a clock */
    uint32_t multiprocessors;
    uint32_t resident_blocks; /* how many fit on the device at once */
    uint64_t grid_workspace;  /* for a cooperative launch's barrier */
    size_t heap_size;         /* for malloc in a kernel */
    FILE *output;             /* for printf */

    /* A step is about one warp instruction's worth of simulation, the same on every machine. */
    uint64_t stall_steps; /* allowed without a block ending or reaching further into an array */
    uint64_t most_steps;
    uint64_t steps, deadline;
    /* If there is one, it is called every so often, and returns false when time is up. A loop is then stopped
     * sooner only if it is proved endless. */
    bool (*report_pace)(struct Launch *launch);
    uint64_t next_report;
    double began_at, seconds_now; /* in seconds of CPU time */
    struct { /* a loop that has used up its steps gets a few more, to show whether it is endless */
        const Instruction *at;
        const struct Warp *warp;
        uint64_t registers, until;
    } last_laps;
    bool failed; /* a thread faulted; the others go on briefly, to be counted */
    bool halted;
    bool has_side_effects;      /* beyond memory: it printed, read a clock, allocated or launched */
    LIST(ChildLaunch) children; /* for the runtime to run after it */

    /* Where it has got to, so that it can stop and go on later. */
    uint64_t serial; /* among all launches */
    uint64_t blocks_begun, blocks_ended;
    LIST(struct Block *) waiting; /* blocks that have given way to others */
    bool stored, polled_host;     /* since the waiting blocks last all had a turn */

    KernelTime time; /* which the model of time fills in */
    LaunchNotes notes;
} Launch;

/* One call of a function by some lanes of a warp. */
typedef struct Frame {
    uint8_t *banks[BANKS];
    Function *function;
    struct Frame *parent; /* also links the spare frames */
    const Instruction *call;
    uint32_t depth;
    Mask lanes;          /* those that have not yet returned */
    uint64_t primed_for; /* the serial of the launch whose invariant values its registers hold */
    Region locals, arguments;
    FrameNotes notes;
} Frame;

typedef enum { PATH_READY, PATH_YIELDED, PATH_AT_BARRIER, PATH_AT_WARP_SYNC } PathState;

typedef struct {
    Frame *frame;
    const Instruction *next;
    struct Warp *warp;
    Mask lanes;
    Mask awaited; /* at a warp sync, the lanes that it names */
    PathState state;
} Path;

/* See warp_clock.h. */
typedef struct {
    double waited, idled,
        hurried; /* cycles: for memory; asleep or on the clock; and of those, in the present loop */
    uint64_t read_at, short_laps;
} WarpClock;

typedef struct Warp {
    struct Block *block;
    Launch *launch;
    uint32_t index;
    Mask present, alive;
    unsigned traced;                     /* a bit for each checker that wants to see every instruction */
    uint64_t instructions, active_lanes; /* run so far, and the sum of the lanes that ran them */

    WarpClock clock;

    /* A loop that polls, and reads just what it read last time round, is waiting for another thread. */
    bool polled, waits_for_others;
    uint64_t reads, previous_reads;
    uint32_t laps;

    uint32_t path_count;
    Path paths[2 * LANES]; /* with room for those that are empty until the next tidying */
    _Alignas(64) uint32_t specials[WARP_SPECIALS][LANES];
    uint32_t common_operations; /* that every thread has done on data, */
    uint32_t operations[LANES]; /* and that each has done besides */
    bool has_own_operations;
    uint64_t copies; /* how many of them all only stored a copy */
} Warp;

typedef struct Block {
    Launch *launch;
    uint64_t index, generation;
    uint64_t filled_for; /* the serial of the launch that its specials hold */
    Shape shape;         /* for which the warps' specials were filled */
    uint32_t warp_count;
    bool wrote_shared;     /* in this round of its warps */
    LIST(Region *) shared; /* by slot */
    BlockNotes notes;
    _Alignas(64) uint32_t specials[BLOCK_SPECIALS][LANES];
    Warp warps[MOST_WARPS];
} Block;

/* Runs a launch until it ends, and returns true; or until it can only wait for the host to write something,
 * and returns false. Then a later call takes it on from there. */
bool sim_run(Launch *launch);

static inline void *operand_lanes(const Frame *frame, Operand operand) {
    return frame->banks[operand.bank] + operand.offset;
}

static inline uint64_t operand_get(const Frame *frame, Operand operand, unsigned lane) {
    const void *lanes = operand_lanes(frame, operand);
    return operand.width == 8 ? ((const uint64_t *)lanes)[lane] : ((const uint32_t *)lanes)[lane];
}

static inline void operand_set(const Frame *frame, Operand operand, unsigned lane, uint64_t value) {
    void *lanes = operand_lanes(frame, operand);
    if (operand.width == 8)
        ((uint64_t *)lanes)[lane] = value;
    else
        ((uint32_t *)lanes)[lane] = (uint32_t)value;
}

#endif
