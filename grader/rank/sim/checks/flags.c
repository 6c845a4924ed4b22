#include "rank/sim/checks/flags.h"

#include <stdlib.h>

typedef struct FlagUse {
    bool uses_flags;
} FlagUse;

#define FOR_INSTRUCTIONS(at, function)                                                                       \
    for (const Instruction *at = (function)->code; at < (function)->code + (function)->length; at++)

static bool is_volatile(const Instruction *instruction, Op op) {
    return instruction->op == op && mode_has(&instruction->mode, MOD(VOLATILE));
}

static bool same_operand(Operand a, Operand b) { return a.bank == b.bank && a.offset == b.offset; }

static bool compares(const Instruction *instruction, Operand a, Operand b) {
    const Operand *sources = instruction->sources;
    return opcode_is(instruction->ptx->opcode, "setp") &&
           ((same_operand(sources[0], a) && same_operand(sources[1], b)) ||
            (same_operand(sources[0], b) && same_operand(sources[1], a)));
}

/* As in `if (mine > *most) *most = mine;`, which is an update and no flag. */
static bool tests_before_update(const Instruction *load) {
    FOR_INSTRUCTIONS(store, load->function) {
        if (!is_volatile(store, OP_STORE) || store < load || !store->sources[1].reg ||
            !same_operand(store->sources[0], load->sources[0]) || store->displacement != load->displacement)
            continue;
        bool compared = false, loops = false;
        for (const Instruction *between = load; between < store; between++) {
            compared |= compares(between, load->results[0], store->sources[1]);
            loops |= between->op == OP_BRANCH && load->function->code + between->target <= load;
        }
        if (compared && !loops) return true;
    }
    return false;
}

static bool may_read_flag(const Instruction *instruction) {
    if (instruction->op == OP_ATOMIC) return true;
    return instruction->op == OP_LOAD && instruction->mode.space != PTX_SHARED &&
           mode_has(&instruction->mode, MOD_STRONG) && !tests_before_update(instruction);
}

static bool takes_any(const Instruction *instruction, const bool *holds) {
    for (unsigned i = 0; i < instruction->mode.sources; i++)
        if (holds[instruction->sources[i].reg]) return true;
    return false;
}

/* A value that goes to shared memory, or to another function, may decide something there. */
static bool decides(const Instruction *instruction, const bool *holds) {
    if (instruction->guarded && holds[instruction->guard.reg]) return true;
    bool leaves_sight = instruction->op == OP_STORE && instruction->mode.space != PTX_GLOBAL &&
                        !is_volatile(instruction, OP_STORE);
    return (leaves_sight || instruction->op == OP_BRANCH_TABLE) && takes_any(instruction, holds);
}

static bool flag_decides_in(const Function *function) {
    bool *holds = allocate(function->register_count + 1, sizeof *holds), found = false;
    for (bool grew = true; grew && !found;) {
        grew = false;
        FOR_INSTRUCTIONS(at, function) {
            found |= decides(at, holds);
            if (!at->mode.results || holds[at->results[0].reg] ||
                !(takes_any(at, holds) || may_read_flag(at)))
                continue;
            for (unsigned i = 0; i < at->mode.results; i++) holds[at->results[i].reg] = true;
            grew = true;
        }
    }
    free(holds);
    return found;
}

bool kernel_uses_flags(Function *kernel) {
    if (kernel->notes.flag_use) return kernel->notes.flag_use->uses_flags;
    FlagUse *use = kernel->notes.flag_use = allocate(1, sizeof *use);
    use->uses_flags = kernel->code && flag_decides_in(kernel);
    FOR_INSTRUCTIONS(at, kernel)
    if (at->op == OP_CALL && !use->uses_flags) use->uses_flags = !at->callee || kernel_uses_flags(at->callee);
    return use->uses_flags;
}
