#include "rank/sim/checks/register_uses.h"

#include "rank/sim/checks/checkers.h"

#include <stdlib.h>
#include <string.h>

/* For each branch target, the registers that may be read from there on before they are written. */
typedef struct {
    const Function *function;
    size_t words;
    uint64_t **live_at; /* by instruction; NULL where nothing jumps */
} Liveness;

static void join_target(Liveness *liveness, uint64_t *live, uint32_t target) {
    if (!liveness->live_at[target]) liveness->live_at[target] = allocate(liveness->words, sizeof(uint64_t));
    for (size_t i = 0; i < liveness->words; i++) live[i] |= liveness->live_at[target][i];
}

static void step_back(Liveness *liveness, uint64_t *live, const Instruction *instruction) {
    Op op = instruction->op;
    bool leaves =
        op == OP_BRANCH || op == OP_BRANCH_TABLE || op == OP_RETURN || op == OP_EXIT || op == OP_TRAP;
    if (leaves && !instruction->guarded) memset(live, 0, liveness->words * sizeof *live);
    if (op == OP_BRANCH) join_target(liveness, live, instruction->target);
    for (uint32_t i = 0; op == OP_BRANCH_TABLE && i < instruction->ptx->operands[1].index; i++)
        join_target(liveness, live, instruction->ptx->operands[1].items[i].index);
    for (unsigned i = 0; i < instruction->mode.results && !instruction->guarded; i++)
        live[instruction->results[i].reg / 64] &= ~((uint64_t)1 << instruction->results[i].reg % 64);
    for (unsigned i = 0; i <= instruction->mode.sources; i++) {
        uint32_t reg = i < instruction->mode.sources ? instruction->sources[i].reg : instruction->guard.reg;
        live[reg / 64] |= (uint64_t)1 << reg % 64;
    }
}

/* One pass from the end to the start. Returns whether it learned anything. */
static bool sweep(Liveness *liveness, uint64_t *live) {
    bool changed = false;
    size_t bytes = liveness->words * sizeof *live;
    for (uint32_t i = liveness->function->length; i-- > 0;) {
        step_back(liveness, live, &liveness->function->code[i]);
        if (!liveness->live_at[i] || memcmp(liveness->live_at[i], live, bytes) == 0) continue;
        memcpy(liveness->live_at[i], live, bytes);
        changed = true;
    }
    return changed;
}

static void find_unset(const Function *function, RegisterUses *uses) {
    Liveness liveness = {function, function->register_count / 64 + 1,
                         allocate(function->length, sizeof(uint64_t *))};
    uint64_t *live = allocate(liveness.words, sizeof *live);
    sweep(&liveness, live); /* the first pass finds the targets */
    while (sweep(&liveness, live)) {
    }
    /* The registers after the PTX's own are the simulator's, and a call fills them. */
    for (uint32_t reg = 1; reg <= function->ptx->register_bits.count; reg++)
        if (live[reg / 64] >> reg % 64 & 1) LIST_ADD(uses->unset, reg);
    for (uint32_t i = 0; i < function->length; i++) free(liveness.live_at[i]);
    free(liveness.live_at);
    free(live);
}

static bool is_arithmetic(const Instruction *instruction) {
    return computes(instruction) && instruction->flow != FLOW_COPY && instruction->flow != FLOW_PACK &&
           instruction->flow != FLOW_SELECT && instruction->mode.type.class != PTX_BITS &&
           !opcode_is(instruction->ptx->opcode, "shr") && !opcode_is(instruction->ptx->opcode, "bfe");
}

const RegisterUses *register_uses(Function *function) {
    if (function->notes.register_uses) return function->notes.register_uses;
    RegisterUses *uses = function->notes.register_uses = allocate(1, sizeof *uses);
    uses->uses = allocate(function->register_count + 1, 1);
    for (const Instruction *instruction = function->code; instruction < function->code + function->length;
         instruction++)
        for (unsigned i = 0; i < instruction->mode.sources; i++)
            uses->uses[instruction->sources[i].reg] |=
                is_arithmetic(instruction) ? USE_ANY | USE_NUMBER : USE_ANY;
    find_unset(function, uses);
    return uses;
}
