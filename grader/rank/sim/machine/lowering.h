/* Some PTX instructions are whole programs: a load of a matrix tile, a copy that runs in the background, a
 * barrier in memory. Before a function is decoded, each is rewritten as ordinary loads, stores and
 * arithmetic, much as ptxas does, so the checkers need not know them. A few instructions of the simulator's
 * own are left:
 *
 *     matrix_product     C += A * B, on three runs of registers (matrix.h)
 *     first_of           its first source, but undefined if any of them is
 *     st_async           a store that counts as done only at a copy_wait, in groups that copy_commit closes
 *     mbarrier_update    an atomic operation on a barrier (mbarrier.h)
 *     surface_address    where a surface's element is, and whether to touch it (textures.h)
 *     misaligned         stops a thread whose address is not a multiple of a size */
#ifndef CLINIC_RANK_SIM_MACHINE_LOWERING_H
#define CLINIC_RANK_SIM_MACHINE_LOWERING_H

#include "rank/sim/ptx/ptx.h"

typedef struct {
    LIST(PtxInstruction) instructions;
    LIST(uint8_t) register_bits; /* the PTX's own, and then those added here */
    const PtxInstruction *original;
} Lowering;

Lowering lower_function(const PtxFunction *function);

/* The rest is for the rules. Each rewrites `original` and returns true, or returns false having added
 * nothing. */
bool lower_tile_transfer(Lowering *lowering);
bool lower_matrix_product(Lowering *lowering);
bool lower_matrix_rows(Lowering *lowering);
bool lower_async_copy(Lowering *lowering);
bool lower_mbarrier(Lowering *lowering);
bool lower_surface_access(Lowering *lowering);

bool opcode_has(const char *opcode, const char *part);
/* ".shared" or ".global", as the opcode names it first; or "". */
const char *opcode_space(const char *opcode);

static inline PtxOperand literal(int64_t value) {
    return (PtxOperand){.kind = PTX_INTEGER, .value = (uint64_t)value};
}
static inline PtxOperand negation(PtxOperand predicate) {
    predicate.negated = !predicate.negated;
    return predicate;
}
static inline PtxOperand displaced(PtxOperand address, int64_t bytes) {
    address.value += (uint64_t)bytes;
    return address;
}
static inline uint32_t item_count(const PtxOperand *operand) {
    return operand->kind == PTX_LIST ? operand->index : 1;
}
static inline const PtxOperand *item(const PtxOperand *operand, uint32_t index) {
    return operand->kind == PTX_LIST ? &operand->items[index] : operand;
}

PtxOperand new_register(Lowering *lowering, uint8_t bits);
PtxOperand operand_list(const PtxOperand *items, uint32_t count);
/* An address operand's value, in a new register of 64 bits. */
PtxOperand address_register(Lowering *lowering, PtxOperand address);
PtxOperand special_value(Lowering *lowering, const char *name);

/* `guard` may be {0}. The opcode must last. */
void emit(Lowering *lowering, PtxOperand guard, const char *opcode, const PtxOperand *operands,
          uint32_t count);
PtxOperand emit_value(Lowering *lowering, uint8_t bits, const char *opcode, const PtxOperand *sources,
                      uint32_t count);
#define OPERANDS(...)                                                                                        \
    (const PtxOperand[]){__VA_ARGS__}, sizeof((PtxOperand[]){__VA_ARGS__}) / sizeof(PtxOperand)
#define EMIT(opcode, ...) emit(lowering, (PtxOperand){0}, opcode, OPERANDS(__VA_ARGS__))
#define EMIT_IF(guard, opcode, ...) emit(lowering, guard, opcode, OPERANDS(__VA_ARGS__))
#define VALUE(bits, opcode, ...) emit_value(lowering, bits, opcode, OPERANDS(__VA_ARGS__))

/* A branch within one rule's instructions. It goes to `target`, or to wherever land_branch is called for it.
 */
uint32_t emit_branch(Lowering *lowering, PtxOperand guard, uint32_t target);
void land_branch(Lowering *lowering, uint32_t branch);
void require_alignment(Lowering *lowering, PtxOperand address, int64_t bytes);

#endif
