#include "rank/sim/machine/lowering.h"

#include "rank/sim/machine/mode.h"

#include <stdlib.h>
#include <string.h>

bool opcode_has(const char *opcode, const char *part) {
    for (const char *dot = strchr(opcode, '.'); dot; dot = strchr(dot + 1, '.'))
        if (opcode_is(dot + 1, part)) return true;
    return false;
}

const char *opcode_space(const char *opcode) {
    const char *shared = strstr(opcode, ".shared"), *global = strstr(opcode, ".global");
    if (shared && (!global || shared < global)) return ".shared";
    return global ? ".global" : "";
}

PtxOperand new_register(Lowering *lowering, uint8_t bits) {
    LIST_ADD(lowering->register_bits, bits);
    return (PtxOperand){.kind = PTX_REGISTER, .index = (uint32_t)lowering->register_bits.count - 1};
}

PtxOperand operand_list(const PtxOperand *items, uint32_t count) {
    PtxOperand *kept = allocate(count, sizeof *kept);
    for (uint32_t i = 0; i < count; i++) kept[i] = items[i];
    return (PtxOperand){.kind = PTX_LIST, .index = count, .items = kept};
}

void emit(Lowering *lowering, PtxOperand guard, const char *opcode, const PtxOperand *operands,
          uint32_t count) {
    LIST_ADD(lowering->instructions,
             (PtxInstruction){opcode, guard, operand_list(operands, count).items, count,
                              lowering->original->location, lowering->original->opcode,
                              lowering->original->forbids_unrolling});
}

PtxOperand emit_value(Lowering *lowering, uint8_t bits, const char *opcode, const PtxOperand *sources,
                      uint32_t count) {
    PtxOperand operands[count + 1];
    operands[0] = new_register(lowering, bits);
    memcpy(operands + 1, sources, count * sizeof *sources);
    emit(lowering, (PtxOperand){0}, opcode, operands, count + 1);
    return operands[0];
}

uint32_t emit_branch(Lowering *lowering, PtxOperand guard, uint32_t target) {
    EMIT_IF(guard, "bra", {.kind = PTX_LABEL, .index = target});
    return (uint32_t)lowering->instructions.count - 1;
}

void land_branch(Lowering *lowering, uint32_t branch) {
    lowering->instructions.items[branch].operands[0].index = (uint32_t)lowering->instructions.count;
}

PtxOperand address_register(Lowering *lowering, PtxOperand address) {
    if (address.kind != PTX_REGISTER) return VALUE(64, "mov.u64", address);
    PtxOperand offset = literal((int64_t)address.value);
    address.value = 0;
    if (lowering->register_bits.items[address.index] == 64) return VALUE(64, "add.s64", address, offset);
    return VALUE(64, "cvt.u64.u32", VALUE(32, "add.s32", address, offset));
}

PtxOperand special_value(Lowering *lowering, const char *name) {
    return VALUE(32, "mov.u32", {.kind = PTX_SPECIAL, .name = name});
}

void require_alignment(Lowering *lowering, PtxOperand address, int64_t bytes) {
    PtxOperand excess = VALUE(64, "and.b64", address, literal(bytes - 1));
    EMIT_IF(VALUE(1, "setp.ne.b64", excess, literal(0)), "misaligned.b32", literal(bytes));
}

/* The lowest lane is the one elected. */
static bool lower_election(Lowering *lowering) {
    const PtxOperand *operands = lowering->original->operands;
    if (lowering->original->operand_count != 2 || item_count(operands) != 2) return false;
    EMIT("bar.warp.sync", operands[1]);
    PtxOperand lowest = VALUE(32, "and.b32", operands[1], VALUE(32, "neg.s32", operands[1]));
    EMIT("bfind.u32", *item(operands, 0), lowest);
    EMIT("setp.eq.b32", *item(operands, 1), lowest, special_value(lowering, "%lanemask_eq"));
    return true;
}

/* A cache policy changes no result. */
static bool lower_policy(Lowering *lowering) {
    EMIT("mov.u64", lowering->original->operands[0], literal(0));
    return true;
}

static bool lower_hinted_access(Lowering *lowering) {
    const PtxInstruction *original = lowering->original;
    const char *hint = strstr(original->opcode, ".L2::cache_hint");
    if (hint)
        emit(lowering, (PtxOperand){0},
             format_text("%.*s%s", (int)(hint - original->opcode), original->opcode,
                         hint + strlen(".L2::cache_hint")),
             original->operands, original->operand_count - 1);
    return hint != NULL;
}

/* An atomic operation on a vector is atomic only for each element. */
static bool lower_vector_atomic(Lowering *lowering) {
    const PtxInstruction *original = lowering->original;
    const PtxOperand *operands = original->operands;
    const char *vector = strstr(original->opcode, ".v2."), *opcode = original->opcode;
    bool has_result = opcode_is(opcode, "atom");
    if (!vector) vector = strstr(opcode, ".v4.");
    if (!vector || !strstr(opcode, ".f32") || original->operand_count != 2U + has_result)
        return lower_hinted_access(lowering);
    const char *scalar = format_text("%.*s%s", (int)(vector - opcode), opcode, vector + strlen(".v2"));
    for (uint32_t i = 0; i < item_count(&operands[1 + has_result]); i++) {
        PtxOperand parts[] = {*item(operands, has_result ? i : 0),
                              displaced(operands[has_result], 4 * (int64_t)i),
                              *item(&operands[1 + has_result], i)};
        emit(lowering, (PtxOperand){0}, scalar, parts + !has_result, 2U + has_result);
    }
    return true;
}

static bool lower_to_nothing(Lowering *lowering) {
    emit(lowering, (PtxOperand){0}, "nothing", NULL, 0);
    return true;
}

typedef bool (*Rule)(Lowering *lowering);

static Rule rule_for(const PtxInstruction *instruction) {
    static const struct {
        const char *name;
        Rule rule;
    } rules[] = {{"wmma.load", lower_tile_transfer},
                 {"wmma.store", lower_tile_transfer},
                 {"wmma.mma", lower_matrix_product},
                 {"mma.sync", lower_matrix_product},
                 {"ldmatrix", lower_matrix_rows},
                 {"stmatrix", lower_matrix_rows},
                 {"cp.async", lower_async_copy},
                 {"mbarrier", lower_mbarrier},
                 {"suld.b", lower_surface_access},
                 {"sust.b", lower_surface_access},
                 {"elect", lower_election},
                 {"createpolicy", lower_policy},
                 {"ld", lower_hinted_access},
                 {"st", lower_hinted_access},
                 {"atom", lower_vector_atomic},
                 {"red", lower_vector_atomic},
                 {"griddepcontrol", lower_to_nothing},
                 {"fence.proxy", lower_to_nothing},
                 {"fence.mbarrier_init", lower_to_nothing},
                 {"applypriority", lower_to_nothing},
                 {"discard", lower_to_nothing}};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (opcode_is(instruction->opcode, rules[i].name)) return rules[i].rule;
    return NULL;
}

/* A guard becomes a branch round all that the rule adds. */
static bool rewrite(Lowering *lowering) {
    Rule rule = rule_for(lowering->original);
    if (!rule) return false;
    size_t before = lowering->instructions.count;
    bool is_guarded = lowering->original->guard.kind == PTX_REGISTER;
    uint32_t branch = is_guarded ? emit_branch(lowering, negation(lowering->original->guard), 0) : 0;
    if (!rule(lowering)) {
        if (is_guarded) free(lowering->instructions.items[branch].operands);
        lowering->instructions.count = before;
        return false;
    }
    if (is_guarded) land_branch(lowering, branch);
    return true;
}

static PtxOperand relabelled(PtxOperand operand, const uint32_t *places) {
    if (operand.kind == PTX_LABEL) operand.index = places[operand.index];
    if (operand.kind != PTX_LIST) return operand;
    operand = operand_list(operand.items, operand.index);
    for (uint32_t i = 0; i < operand.index; i++) operand.items[i] = relabelled(operand.items[i], places);
    return operand;
}

Lowering lower_function(const PtxFunction *function) {
    Lowering lowering = {0};
    size_t count = function->instructions.count;
    uint32_t *places = allocate(count + 1, sizeof *places);
    for (size_t i = 0; i < function->register_bits.count; i++)
        LIST_ADD(lowering.register_bits, function->register_bits.items[i]);
    for (size_t i = 0; i < count; i++) {
        lowering.original = &function->instructions.items[i];
        if (!rewrite(&lowering)) LIST_ADD(lowering.instructions, *lowering.original);
        places[i + 1] = (uint32_t)lowering.instructions.count;
    }
    for (size_t i = 0; i < count && lowering.instructions.count != count; i++) {
        const PtxInstruction *original = &function->instructions.items[i];
        if (!opcode_is(original->opcode, "bra") && !opcode_is(original->opcode, "brx")) continue;
        PtxOperand operands = {
            .kind = PTX_LIST, .index = original->operand_count, .items = original->operands};
        lowering.instructions.items[places[i]].operands = relabelled(operands, places).items;
    }
    free(places);
    return lowering;
}
