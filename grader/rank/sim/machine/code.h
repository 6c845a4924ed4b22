/* Decoded code. A function is decoded once, when it is first needed, into instructions whose operands are
 * offsets into arrays of 32 lanes. Constants and special registers are such arrays too, so all are read
 * alike. */
#ifndef CLINIC_RANK_SIM_MACHINE_CODE_H
#define CLINIC_RANK_SIM_MACHINE_CODE_H

#include "base/map.h"
#include "rank/sim/machine/alu.h"
#include "rank/sim/machine/lanes.h"
#include "rank/sim/machine/memory.h"

typedef enum { BANK_CONSTANTS, BANK_REGISTERS, BANK_WARP, BANK_BLOCK, BANKS } Bank;

/* The rows of the two banks of special registers. */
enum {
    SPECIAL_TID,
    SPECIAL_LANEID = 3,
    SPECIAL_WARPID,
    SPECIAL_LANEMASKS,
    WARP_SPECIALS = SPECIAL_LANEMASKS + 5
};
enum {
    SPECIAL_CTAID,
    SPECIAL_NTID = 3,
    SPECIAL_NCTAID = 6,
    SPECIAL_SMID = 9,
    SPECIAL_NSMID,
    SPECIAL_DYNAMIC_SHARED,
    SPECIAL_ENVREG1,
    SPECIAL_ENVREG2,
    BLOCK_SPECIALS
};

typedef struct {
    uint32_t offset;
    uint32_t reg : 24; /* the register's number from 1, or 0 if this is no register */
    uint32_t bank : 4;
    uint32_t width : 4; /* bytes in a lane: 4 or 8 */
} Operand;

typedef enum {
    OP_UNSUPPORTED,
    OP_NOTHING,
    OP_COMPUTE_WARP,
    OP_COMPUTE_LANES,
    OP_PARAMETER, /* a load of a kernel's parameter by name */
    OP_CLOCK,
    OP_ACTIVE_MASK,
    OP_LOAD,
    OP_STORE,
    OP_ATOMIC,
    OP_TEXTURE,
    OP_COPY_COMMIT, /* this and the next are for the checkers alone */
    OP_COPY_WAIT,
    OP_FENCE,
    OP_BRANCH,
    OP_BRANCH_TABLE,
    OP_CALL,
    OP_RETURN,
    OP_EXIT,
    OP_TRAP,
    OP_MISALIGNED,
    OP_MATRIX_PRODUCT,
    OP_BARRIER,
    OP_WARP_BARRIER, /* this and the rest wait for the lanes that their last source names */
    OP_SHUFFLE,
    OP_VOTE,
    OP_MATCH,
    OP_REDUCE
} Op;

typedef struct Function Function;
typedef struct Module Module;

typedef struct {
    uint8_t op; /* an Op */
    bool guarded, guard_negated;
    bool divides;        /* by an integer, which is its second source */
    uint16_t operations; /* on data, in each lane (see rank/sim/machine/dataflow.c). Storing a copy is one */
    bool is_invariant;   /* its result is the same in every thread of a launch, so a frame computes it once */
    struct { /* the plain arithmetic that starts here, which runs with no checks between its instructions */
        uint8_t length, operations, first_to_run;
    } run;
    struct { /* the loads that start here (bundles.h), and how far their addresses are from this one's */
        uint32_t length;
        int32_t lowest_shift, highest_shift;
    } bundle;
    uint32_t target; /* of a branch */
    WarpFunction warp_function;
    Operand results[MOST_RESULTS];
    Operand
        sources[MOST_SOURCES]; /* a memory access has its address first, and a call its function pointer */
    Operand guard;
    uint64_t displacement; /* added to the address, with its space's window */
    uint32_t site;         /* numbers the memory accesses of the whole program, from 1 */
    uint16_t element_size, size;
    uint8_t flow;     /* a ValueFlow */
    bool is_async;    /* a store that cp.async makes */
    bool stores_copy; /* in global memory: what the host gave, with nothing done to it */
    Mode mode;
    LaneFunction lane_function;
    Function *callee; /* NULL for a call through a pointer */
    const PtxInstruction *ptx;
    const Function *function;
    uint64_t dispatches[2]; /* how often warps have run it alone, and the run or bundle that it starts */
} Instruction;

static inline bool computes(const Instruction *instruction) {
    return instruction->op == OP_COMPUTE_WARP || instruction->op == OP_COMPUTE_LANES;
}

/* Its accesses are made lane by lane, and what they read goes to no register. */
static inline bool accesses_for_itself(const Instruction *instruction) {
    return instruction->op == OP_CALL || instruction->op == OP_TEXTURE;
}

/* Where a call's argument is in the caller's frame. */
typedef struct {
    const PtxVariable *variable;
    uint32_t offset;
} Placement;

struct Function {
    const PtxFunction *ptx;
    Module *module;
    uint64_t address;
    Instruction *code; /* NULL until decoded */
    uint32_t length;
    uint8_t *constants;
    uint32_t register_count, register_bytes;
    Operand frame_address; /* registers that a call fills: where the frame's memory is, */
    Operand *parameters;   /* and where the caller keeps each parameter */
    uint32_t local_size, call_size, parameter_size;
    LIST(Placement) placements;
    LIST(const PtxVariable *) shared_arrays; /* those that it or its callees name */
    struct Frame *spare_frames;
    FunctionNotes notes;
};

struct Module {
    const PtxModule *ptx;
    Function *functions;          /* in the order of the PTX's */
    Map addresses;                /* by variable */
    struct Module *const *linked; /* those linked together, this among them, up to a NULL */
};

/* Links modules together, and gives their variables memory on each of `devices`. The list ends with NULL. */
Module *const *modules_load(const PtxModule *const *ptx, size_t count, int devices);
/* Gives every variable on a device its first value again. */
void modules_reset(int device);
/* These two look in the module, and then in those linked with it. */
Function *module_function(Module *module, const char *name);
Region *module_variable(const Module *module, const char *name, int device);
Function *function_at(uint64_t address);

/* Shared arrays have slots that are the same in every block. All `extern` ones share one. */
uint32_t shared_slot(Module *module, const PtxVariable *variable);
const PtxVariable *shared_variable(uint64_t slot); /* NULL for a free slot */

void function_decode(Function *function);
uint32_t function_offset_of(const Function *function, const PtxVariable *variable);
uint64_t function_shared_size(const Function *function);

enum { SITE_BITS = 17 };
/* The memory access with that number. Past the limit they are all 0, for which this is NULL. */
const Instruction *instruction_at_site(uint32_t site);

#endif
