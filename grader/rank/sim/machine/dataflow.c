/* Data is whatever was loaded from memory, and all that is computed from it. A thread's index and its loop
 * counters are not. PTX gives nearly every value a register of its own, so it is enough to ask where a
 * register's values can come from, without asking when. */
#include "rank/sim/machine/dataflow.h"

#include "rank/sim/machine/matrix.h"

#include <stdlib.h>

enum {
    FROM_MEMORY = 1,
    FROM_HOST = 2, /* could be just as the host left it: a kernel's argument, or a load of global memory */
    FROM_WORK = 4, /* is more than a copy */
};

static bool only_moves(const Instruction *instruction) {
    return instruction->flow == FLOW_COPY || instruction->flow == FLOW_PACK ||
           instruction->flow == FLOW_SELECT || opcode_is(instruction->ptx->opcode, "cvt");
}

static uint8_t origin_of(const uint8_t *origins, Operand operand) {
    if (operand.reg) return origins[operand.reg];
    return operand.bank == BANK_CONSTANTS ? 0 : FROM_WORK;
}

static uint8_t origin_of_sources(const uint8_t *origins, const Instruction *instruction) {
    uint8_t origin = 0;
    for (unsigned i = 0; i < instruction->mode.sources; i++) {
        uint8_t own = origin_of(origins, instruction->sources[i]);
        bool is_guard = instruction->flow == FLOW_SELECT && i == 2 && !(own & FROM_MEMORY);
        if (!is_guard) origin |= own; /* `i < n ? in[i] : 0` is still a copy */
    }
    return origin;
}

static uint8_t origin_of_result(const uint8_t *origins, const Instruction *instruction) {
    PtxSpace space = instruction->mode.space;
    if (instruction->op == OP_PARAMETER) return FROM_HOST;
    if (instruction->op == OP_LOAD && (space == PTX_GLOBAL || space == PTX_CONSTANT))
        return FROM_MEMORY | FROM_HOST;
    if (instruction->op == OP_LOAD || instruction->op == OP_ATOMIC || instruction->op == OP_TEXTURE)
        return FROM_MEMORY | FROM_WORK;
    uint8_t origin = origin_of_sources(origins, instruction);
    return computes(instruction) && only_moves(instruction) ? origin : origin | FROM_WORK;
}

static uint16_t operations_of(const uint8_t *origins, const Instruction *instruction) {
    if (instruction->op == OP_ATOMIC || instruction->op == OP_REDUCE) return 1;
    if (instruction->op == OP_MATRIX_PRODUCT) return matrix_operations(instruction);
    if (!computes(instruction) || only_moves(instruction)) return 0;
    if (!type_is_float(instruction->mode.type) && !(origin_of_sources(origins, instruction) & FROM_MEMORY))
        return 0;
    const char *opcode = instruction->ptx->opcode;
    return (uint16_t)((opcode_is(opcode, "fma") || opcode_is(opcode, "mad") ? 2 : 1)
                      << instruction->mode.type.paired);
}

static bool stores_copy(const uint8_t *origins, const Instruction *instruction) {
    uint8_t origin = 0;
    for (unsigned i = 1; i < instruction->mode.sources; i++)
        origin |= origin_of(origins, instruction->sources[i]);
    return instruction->op == OP_STORE && instruction->mode.space == PTX_GLOBAL &&
           (origin & (FROM_HOST | FROM_WORK)) == FROM_HOST;
}

void trace_dataflow(Function *function) {
    uint8_t *origins = allocate(function->register_count + 1, 1);
    Instruction *end = function->code + function->length;
    for (bool changed = true; changed;) {
        changed = false;
        for (const Instruction *instruction = function->code; instruction < end; instruction++)
            for (unsigned i = 0; i < instruction->mode.results; i++) {
                uint8_t *known = &origins[instruction->results[i].reg];
                uint8_t origin = *known | origin_of_result(origins, instruction);
                changed |= origin != *known;
                *known = origin;
            }
    }
    for (Instruction *instruction = function->code; instruction < end; instruction++) {
        instruction->stores_copy = stores_copy(origins, instruction);
        instruction->operations = instruction->stores_copy ? 1 : operations_of(origins, instruction);
    }
    free(origins);
}
