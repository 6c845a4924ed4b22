/* What the simulator tells its checkers. The simulator knows no checker by name, and words no finding: where
 * a thread cannot go on, it stops the thread and calls `fault`. */
#ifndef CLINIC_RANK_SIM_MACHINE_HOOKS_H
#define CLINIC_RANK_SIM_MACHINE_HOOKS_H

#include "rank/sim/machine/machine.h"

/* How the addresses of a whole warp lie. In nearly all accesses each half of the warp has one of these two
 * patterns. */
typedef enum { SPREAD_ANYHOW, SPREAD_ROWS, SPREAD_POINTS } Spread;
enum { HALF_WARP = LANES / 2 };

/* One instruction's access to one region. An inactive lane repeats an active lane's offset. */
typedef struct {
    const Path *path;
    Launch *launch;
    const Instruction *instruction; /* a call, for what printf and its kind touch */
    Region *region;
    Op op; /* OP_LOAD, OP_STORE or OP_ATOMIC */
    Mask lanes;
    uint32_t size;
    bool contiguous; /* all 32 lanes, one after the other */
    Spread spread;
    bool continues; /* the instruction has already been told of, with its lanes in another region */
    uint32_t lowest, highest;
    _Alignas(64) uint32_t offsets[LANES];
} Access;

/* A load of one place, for the caller to give lanes to. */
Access uniform_access(const Path *path, const Instruction *instruction, Region *region, uint32_t offset,
                      uint32_t size);
/* Writes what a lane is about to store. */
void access_stored_bytes(const Access *access, unsigned lane, uint8_t bytes[static 16]);

/* Lanes that meet at a shuffle, a vote or a warp barrier. */
typedef struct {
    Warp *warp;
    Op op;
    Mask lanes, named;
    const Path *paths[LANES];
    uint8_t from[LANES]; /* for a shuffle, the lane that each one reads */
} Meeting;

typedef enum {
    FAULT_ADDRESS,
    FAULT_DIFFERENT_BARRIERS,
    FAULT_LANES_NEVER_ARRIVE,
    FAULT_LANE_NOT_NAMED,
    FAULT_OUT_OF_STEPS,
    FAULT_TRAP,
    FAULT_ASSERT,
    FAULT_TOO_DEEP,
    FAULT_BAD_FUNCTION,
    FAULT_BAD_FREE,
    FAULT_BAD_TEXTURE,
    FAULT_MISALIGNED,
    FAULT_PARTIAL_WARP,
    FAULT_PRIVATE_POINTER,
    FAULT_UNSUPPORTED
} FaultKind;

typedef struct {
    FaultKind kind;
    const Path *path; /* at the instruction */
    Mask lanes;
    const Path *other;    /* that waits somewhere else */
    const Region *region; /* that the address is in or near */
    uint64_t address;     /* of the first lane; or its mask */
    uint32_t size;
    bool is_endless;  /* a loop that ran out of steps could never have ended */
    const char *text; /* the failed assertion, or what is not supported */
} Fault;

/* Any hook may be NULL. Those for instructions are called before the instruction takes effect, but for
 * `written`, which follows a store or an atomic operation. */
typedef struct {
    void (*launch_begin)(Launch *launch);
    void (*launch_end)(Launch *launch);
    void (*block_begin)(Block *block);
    void (*block_resume)(Block *block); /* after others have run */
    void (*block_end)(Block *block);
    void (*frame_begin)(Warp *warp, Frame *frame);
    void (*step)(const Path *path, Mask lanes); /* only in a warp that is traced */
    void (*access)(const Access *access);
    void (*written)(const Access *access);
    /* These are given the first load of a bundle (bundles.h). If all allow it, `bundle` stands for `access`
     * in every load. */
    bool (*allows_bundle)(const Access *first);
    void (*bundle)(const Access *first);
    void (*divided_by_zero)(const Path *path, Mask lanes);
    void (*copy_group)(const Path *path, Mask lanes); /* at OP_COPY_COMMIT and OP_COPY_WAIT */
    void (*fence)(const Path *path, Mask lanes);
    void (*meeting)(const Meeting *meeting);
    void (*barrier)(Block *block);
    void (*heap_exhausted)(const Path *path,
                           uint64_t size); /* malloc or new in a kernel gives a null pointer */
    void (*fault)(const Fault *fault);
    void (*release)(Region *region);
} Checker;

enum { MOST_CHECKERS = 12 };
void sim_add_checker(const Checker *checker);

/* For each hook, the checkers' functions one after another, and then NULL. */
extern Checker sim_hooks[MOST_CHECKERS + 1];

#define NOTIFY(hook, ...)                                                                                    \
    do {                                                                                                     \
        for (const Checker *checker = sim_hooks; checker->hook; checker++) checker->hook(__VA_ARGS__);       \
    } while (0)

#endif
