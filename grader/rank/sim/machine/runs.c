#include "rank/sim/machine/runs.h"

#include <stdlib.h>

enum { LONGEST_RUN = 60 };

static bool is_plain_arithmetic(const Instruction *instruction) {
    return instruction->op == OP_COMPUTE_WARP && !instruction->guarded && !instruction->divides;
}

static bool is_invariant_operand(Operand operand, const bool *invariant) {
    uint32_t row = operand.offset / (LANES * sizeof(uint32_t));
    if (operand.bank == BANK_BLOCK) return row >= SPECIAL_NTID && row < SPECIAL_SMID;
    return operand.bank == BANK_CONSTANTS || invariant[operand.reg];
}

/* A register that only one instruction writes keeps its value from one warp to the next. */
static void find_invariants(Function *function) {
    uint32_t *writers = allocate(function->register_count + 1, sizeof *writers);
    bool *invariant = allocate(function->register_count + 1, sizeof *invariant);
    Instruction *end = function->code + function->length;
    for (const Instruction *at = function->code; at < end; at++) {
        for (unsigned i = 0; i < at->mode.results; i++) writers[at->results[i].reg]++;
        if (at->op == OP_MATRIX_PRODUCT)
            end = function->code; /* which writes registers that it does not list */
    }
    for (Instruction *at = function->code; at < end; at++) {
        at->is_invariant = is_plain_arithmetic(at) || (at->op == OP_PARAMETER && !at->guarded);
        for (unsigned i = 0; i < at->mode.sources; i++)
            at->is_invariant &= is_invariant_operand(at->sources[i], invariant);
        for (unsigned i = 0; i < at->mode.results; i++) at->is_invariant &= writers[at->results[i].reg] == 1;
        for (unsigned i = 0; i < at->mode.results; i++) invariant[at->results[i].reg] = at->is_invariant;
    }
    free(writers);
    free(invariant);
}

void find_runs(Function *function) {
    if (function->ptx->kernel) find_invariants(function);
    for (uint32_t i = function->length - 1; i-- > 0;) {
        Instruction *at = &function->code[i];
        if (!at->is_invariant && !is_plain_arithmetic(at)) continue;
        if (at[1].run.length < LONGEST_RUN) at->run = at[1].run;
        at->run.length++;
        at->run.operations += (uint8_t)at->operations;
        at->run.first_to_run = at->is_invariant ? at->run.first_to_run + 1 : 0;
    }
}
