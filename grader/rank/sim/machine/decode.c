/* From PTX instructions to the simulator's. One that is not understood in every part becomes OP_UNSUPPORTED,
 * which stops the run if a thread reaches it. */
#include "rank/host/model_clock.h"
#include "rank/sim/machine/bundles.h"
#include "rank/sim/machine/dataflow.h"
#include "rank/sim/machine/layout.h"
#include "rank/sim/machine/lowering.h"
#include "rank/sim/machine/runs.h"
#include "rank/sim/machine/textures.h"

#include <stdlib.h>
#include <string.h>

typedef bool (*Decoder)(Layout *layout, Instruction *instruction);

static LIST(const Instruction *) sites;

const Instruction *instruction_at_site(uint32_t site) { return site ? sites.items[site - 1] : NULL; }

static void number_site(Instruction *instruction) {
    if (sites.count + 1 >= 1U << SITE_BITS) return;
    LIST_ADD(sites, instruction);
    instruction->site = (uint32_t)sites.count;
}

static void add_result(Layout *layout, Instruction *instruction, Operand result) {
    layout->refused |= instruction->mode.results == MOST_RESULTS;
    if (!layout->refused) instruction->results[instruction->mode.results++] = result;
}

static void add_source(Layout *layout, Instruction *instruction, Operand source) {
    layout->refused |= instruction->mode.sources == MOST_SOURCES;
    if (!layout->refused) instruction->sources[instruction->mode.sources++] = source;
}

static void take_results(Layout *layout, Instruction *instruction) {
    const PtxOperand *operand = instruction->ptx->operands;
    for (uint32_t i = 0; i < item_count(operand); i++)
        add_result(layout, instruction, layout_result(layout, item(operand, i)));
}

/* Takes the operands from `first` on. Constants get the lane widths that `fast` wants, if it is given. */
static void take_sources(Layout *layout, Instruction *instruction, uint32_t first,
                         const WarpOperation *fast) {
    for (uint32_t i = first; i < instruction->ptx->operand_count; i++) {
        const PtxOperand *operand = &instruction->ptx->operands[i];
        for (uint32_t j = 0; j < item_count(operand); j++) {
            unsigned index = instruction->mode.sources;
            unsigned width = fast && index < 3 && fast->widths[index + 1] ? fast->widths[index + 1] : 8;
            add_source(layout, instruction,
                       layout_source(layout, item(operand, j), instruction->mode.from, width));
        }
        instruction->mode.last_negated |= operand->negated;
    }
}

static bool widths_match(const Instruction *instruction, const WarpOperation *fast) {
    const Mode *mode = &instruction->mode;
    if (!fast || mode->results != 1 || mode->sources > 3 || mode->last_negated) return false;
    for (unsigned i = 0; i < 3; i++)
        if (instruction->sources[i].width != fast->widths[i + 1]) return false;
    return instruction->results[0].width == fast->widths[0];
}

static bool decode_compute(Layout *layout, Instruction *instruction) {
    const char *opcode = instruction->ptx->opcode;
    Mode *mode = &instruction->mode;
    const Operation *operation = operation_named(opcode, mode);
    if (!operation || mode->modifiers & ~operation->modifiers || !instruction->ptx->operand_count)
        return false;
    const WarpOperation *fast = warp_operation_named(opcode);
    take_results(layout, instruction);
    take_sources(layout, instruction, 1, fast);
    if (mode->sources < operation->sources ||
        (opcode_is(opcode, "cvt") && mode->sources != 1U + mode->type.paired))
        return false;
    if (opcode_is(opcode, "addc") || opcode_is(opcode, "subc") || opcode_is(opcode, "madc"))
        add_source(layout, instruction, layout->carry);
    if (mode_has(mode, MOD(CC))) add_result(layout, instruction, layout->carry);
    bool changes_format =
        operation->flow == FLOW_COPY && (type_is_float(mode->type) || type_is_float(mode->from));
    instruction->flow = changes_format ? FLOW_MIX : operation->flow;
    instruction->divides =
        !type_is_float(mode->type) && (opcode_is(opcode, "div") || opcode_is(opcode, "rem"));
    instruction->lane_function = operation->function;
    instruction->op = widths_match(instruction, fast) ? OP_COMPUTE_WARP : OP_COMPUTE_LANES;
    if (instruction->op == OP_COMPUTE_WARP) instruction->warp_function = fast->function;
    return true;
}

static uint64_t window_of(PtxSpace space) {
    return space == PTX_SHARED                            ? SHARED_WINDOW
           : space == PTX_LOCAL || space == PTX_PARAMETER ? LOCAL_WINDOW
                                                          : 0;
}

/* Taking a name's address, and moving an address between windows, are both one addition. */
static bool decode_address_sum(Layout *layout, Instruction *instruction) {
    if (instruction->ptx->operand_count != 2) return false;
    Address address = layout_address(layout, &instruction->ptx->operands[1]);
    uint64_t window = window_of(instruction->mode.space);
    address.offset += mode_has(&instruction->mode, MOD(TO)) ? -window : window;
    take_results(layout, instruction);
    add_source(layout, instruction, address.base);
    add_source(layout, instruction, layout_constant(layout, address.offset, 8));
    instruction->mode.modifiers = 0;
    instruction->flow = FLOW_COPY;
    instruction->warp_function = warp_operation_named("add.u64")->function;
    instruction->op = OP_COMPUTE_WARP;
    return widths_match(instruction, warp_operation_named("add.u64"));
}

static bool decode_move(Layout *layout, Instruction *instruction) {
    if (instruction->ptx->operand_count != 2) return false;
    const PtxOperand *source = &instruction->ptx->operands[1];
    if (source->kind == PTX_VARIABLE && window_of(source->variable->space) == LOCAL_WINDOW)
        return decode_address_sum(layout, instruction);
    if (source->kind != PTX_SPECIAL ||
        (!strstr(source->name, "%clock") && !strstr(source->name, "%globaltimer")))
        return decode_compute(layout, instruction);
    instruction->op = OP_CLOCK;
    time_begin_use();
    take_results(layout, instruction);
    return true;
}

/* An atomic or a warp reduction names the operation that it combines with as a modifier. */
static bool take_combiner(Instruction *instruction) {
    for (const char *part = instruction->ptx->opcode; part; part = strchr(part + 1, '.')) {
        const Operation *operation = operation_named(part + (*part == '.'), &instruction->mode);
        if (operation) instruction->lane_function = operation->function;
    }
    return instruction->lane_function != NULL;
}

static bool decode_access(Layout *layout, Instruction *instruction) {
    const PtxInstruction *ptx = instruction->ptx;
    Mode *mode = &instruction->mode;
    bool has_result = instruction->op != OP_STORE && !opcode_is(ptx->opcode, "red");
    instruction->is_async = opcode_is(ptx->opcode, "st_async");
    if (ptx->operand_count < 2 || mode->type.bits < 8) return false;
    if (has_result) take_results(layout, instruction);
    const PtxOperand *named = &ptx->operands[has_result];
    Address address = layout_address(layout, named);
    add_source(layout, instruction, address.base);
    take_sources(layout, instruction, has_result + 1U, NULL);
    instruction->displacement = address.offset + window_of(mode->space);
    unsigned elements = mode_has(mode, MOD(V4)) ? 4 : mode_has(mode, MOD(V2)) ? 2 : 1;
    instruction->element_size = (uint16_t)((mode->type.bits / 8) << mode->type.paired);
    instruction->size = (uint16_t)(elements * instruction->element_size);
    if (instruction->op == OP_LOAD && named->kind == PTX_VARIABLE && mode->space == PTX_PARAMETER &&
        !address.base.reg) {
        instruction->op = OP_PARAMETER;
        instruction->displacement = address.offset - slot_start(KERNEL_PARAMETER_SLOT, LOCAL_SLOT_BITS);
        return mode->results == elements && instruction->displacement < UINT32_MAX &&
               instruction->displacement + instruction->size <= layout->function->parameter_size;
    }
    number_site(instruction);
    if (instruction->op == OP_ATOMIC) return elements == 1 && take_combiner(instruction);
    return instruction->size <= 16 &&
           elements == (instruction->op == OP_LOAD ? mode->results : mode->sources - 1U);
}

static bool decode_branch(Layout *layout, Instruction *instruction) {
    const PtxInstruction *ptx = instruction->ptx;
    if (instruction->op == OP_BRANCH_TABLE) {
        if (ptx->operand_count != 2 || ptx->operands[1].kind != PTX_LIST) return false;
        add_source(layout, instruction, layout_source(layout, ptx->operands, instruction->mode.from, 4));
        return true;
    }
    instruction->target = ptx->operand_count ? ptx->operands[0].index : 0;
    return ptx->operand_count == 1 && ptx->operands[0].kind == PTX_LABEL;
}

static bool decode_call(Layout *layout, Instruction *instruction) {
    const PtxInstruction *ptx = instruction->ptx;
    for (uint32_t i = 0; i < ptx->operand_count; i++) {
        const PtxOperand *operand = &ptx->operands[i];
        if (operand->kind == PTX_REGISTER) add_source(layout, instruction, layout->registers[operand->index]);
        if (operand->kind == PTX_FUNCTION)
            instruction->callee = module_function(layout->function->module, operand->function->name);
        for (uint32_t j = 0; operand->kind == PTX_LIST && j < operand->index; j++)
            layout->refused |= operand->items[j].kind != PTX_VARIABLE;
    }
    Function *callee = instruction->callee;
    if (!callee || callee == layout->function) return callee || instruction->mode.sources;
    function_decode(callee);
    for (size_t i = 0; i < callee->shared_arrays.count; i++)
        layout_uses_shared(layout->function, callee->shared_arrays.items[i]);
    return true;
}

/* A barrier for part of a block has a second operand, the number of threads, and is not supported. */
static bool decode_barrier(Layout *layout, Instruction *instruction) {
    Mode *mode = &instruction->mode;
    bool reduces = mode_has(mode, MOD(RED));
    if (instruction->ptx->operand_count != (reduces ? 3 : 1)) return false;
    if (mode_has(mode, MOD(WARP))) instruction->op = OP_WARP_BARRIER;
    if (reduces) take_results(layout, instruction);
    take_sources(layout, instruction, reduces, NULL);
    return true;
}

static bool decode_warp_operation(Layout *layout, Instruction *instruction) {
    uint32_t expected = instruction->op == OP_ACTIVE_MASK ? 1 : instruction->op == OP_SHUFFLE ? 5 : 3;
    if (instruction->ptx->operand_count != expected) return false;
    take_results(layout, instruction);
    take_sources(layout, instruction, 1, NULL);
    return instruction->op != OP_REDUCE || take_combiner(instruction);
}

static bool decode_sources(Layout *layout, Instruction *instruction) {
    take_sources(layout, instruction, 0, NULL);
    return true;
}

/* There are no mipmaps, so a level or gradients change nothing. */
static bool decode_texture(Layout *layout, Instruction *instruction) {
    const PtxInstruction *ptx = instruction->ptx;
    uint32_t operands = opcode_has(ptx->opcode, "grad") ? 4 : opcode_has(ptx->opcode, "level") ? 3 : 2;
    instruction->op = OP_TEXTURE;
    instruction->target = geometry_of(ptx->opcode);
    instruction->mode.from = ptx_type_named(strrchr(ptx->opcode, '.') + 1, strlen("f32"));
    instruction->size = instruction->element_size = 1;
    if (ptx->operand_count != operands || item_count(ptx->operands) != MOST_RESULTS ||
        item_count(&ptx->operands[1]) != 2 || opcode_has(ptx->opcode, "f16"))
        return false;
    take_results(layout, instruction);
    const PtxOperand *coordinates = item(&ptx->operands[1], 1);
    add_source(layout, instruction, layout_source(layout, item(&ptx->operands[1], 0), (PtxType){0}, 8));
    for (uint32_t i = 0; i < item_count(coordinates); i++)
        add_source(layout, instruction, layout_source(layout, item(coordinates, i), (PtxType){0}, 8));
    number_site(instruction);
    return instruction->target != 0;
}

#define ACCESSING (MOD_STRONG | MOD(CTA) | MOD(V2) | MOD(V4))
#define COMBINING (MOD_LOGIC | MOD(ADD) | MOD(MIN) | MOD(MAX))
#define UPDATING (ACCESSING | COMBINING | MOD(INC) | MOD(DEC) | MOD(CAS) | MOD(EXCH) | MOD(NOFTZ))
#define MEETING (MOD(SYNC) | MOD(CTA) | MOD(WARP) | MOD(RED) | MOD(POPC) | MOD(AND) | MOD(OR))

static const struct {
    const char *name;
    Op op;
    Decoder decoder; /* NULL where the operands do not matter */
    Modifiers modifiers;
} forms[] = {
    {"mov", OP_COMPUTE_LANES, decode_move, 0},
    {"cvta", OP_COMPUTE_WARP, decode_address_sum, MOD(TO)},
    {"ld", OP_LOAD, decode_access, ACCESSING},
    {"ldu", OP_LOAD, decode_access, ACCESSING},
    {"st", OP_STORE, decode_access, ACCESSING},
    {"atom", OP_ATOMIC, decode_access, UPDATING},
    {"red", OP_ATOMIC, decode_access, UPDATING},
    {"membar", OP_FENCE, NULL, MOD(CTA)},
    {"fence", OP_FENCE, NULL, MOD(CTA) | MOD(SC) | MOD_STRONG},
    {"bra", OP_BRANCH, decode_branch, MOD(UNI)},
    {"brx", OP_BRANCH_TABLE, decode_branch, MOD(UNI) | MOD(IDX)},
    {"call", OP_CALL, decode_call, MOD(UNI)},
    {"ret", OP_RETURN, NULL, MOD(UNI)},
    {"exit", OP_EXIT, NULL, 0},
    {"trap", OP_TRAP, NULL, 0},
    {"brkpt", OP_TRAP, NULL, 0},
    {"bar", OP_BARRIER, decode_barrier, MEETING},
    {"barrier", OP_BARRIER, decode_barrier, MEETING},
    {"activemask", OP_ACTIVE_MASK, decode_warp_operation, 0},
    {"shfl", OP_SHUFFLE, decode_warp_operation, MOD(SYNC) | MOD(UP) | MOD(DOWN) | MOD(BFLY) | MOD(IDX)},
    {"vote", OP_VOTE, decode_warp_operation, MOD(SYNC) | MOD(ALL) | MOD(ANY) | MOD(UNI) | MOD(BALLOT)},
    {"match", OP_MATCH, decode_warp_operation, MOD(SYNC) | MOD(ALL) | MOD(ANY)},
    {"redux", OP_REDUCE, decode_warp_operation, MOD(SYNC) | COMBINING},
    {"st_async", OP_STORE, decode_access, ACCESSING},
    {"copy_commit", OP_COPY_COMMIT, NULL, 0},
    {"copy_wait", OP_COPY_WAIT, decode_sources, 0},
    {"mbarrier_update", OP_ATOMIC, decode_access, ACCESSING},
    {"matrix_product", OP_MATRIX_PRODUCT, decode_sources, 0},
    {"misaligned", OP_MISALIGNED, decode_sources, 0},
    {"nanosleep", OP_CLOCK, decode_sources, 0},
    {"nothing", OP_NOTHING, NULL, 0},
    {"prefetch", OP_NOTHING, NULL, 0},
    {"prefetchu", OP_NOTHING, NULL, 0},
};

static bool decode(Layout *layout, Instruction *instruction) {
    const PtxInstruction *ptx = instruction->ptx;
    if (ptx->guard.kind == PTX_REGISTER) {
        instruction->guarded = true;
        instruction->guard_negated = ptx->guard.negated;
        instruction->guard = layout->registers[ptx->guard.index];
    }
    if (opcode_is(ptx->opcode, "tex") || opcode_is(ptx->opcode, "tld4"))
        return decode_texture(layout, instruction);
    if (!mode_parse(ptx->opcode, &instruction->mode)) return false;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (!opcode_is(ptx->opcode, forms[i].name)) continue;
        instruction->op = forms[i].op;
        if (instruction->mode.modifiers & ~forms[i].modifiers) return false;
        return !forms[i].decoder || forms[i].decoder(layout, instruction);
    }
    return decode_compute(layout, instruction);
}

void function_decode(Function *function) {
    static const PtxInstruction falling_off_the_end = {.opcode = "ret"};
    const PtxFunction *ptx = function->ptx;
    if (function->code || !ptx->defined) return;
    Lowering lowered = lower_function(ptx);
    function->length = (uint32_t)lowered.instructions.count + 1;
    function->code = allocate(function->length, sizeof(Instruction));
    Layout layout = layout_begin(function, lowered.register_bits.items, lowered.register_bits.count);
    for (uint32_t i = 0; i < function->length; i++) {
        Instruction *instruction = &function->code[i];
        instruction->ptx =
            i < lowered.instructions.count ? &lowered.instructions.items[i] : &falling_off_the_end;
        instruction->function = function;
        layout.refused = false;
        if (!decode(&layout, instruction) || layout.refused) instruction->op = OP_UNSUPPORTED;
    }
    layout_end(&layout);
    free(lowered.register_bits.items);
    find_bundles(function);
    for (const Instruction *at = function->code; at < function->code + function->length; at++)
        if (at->site) sites.items[at->site - 1] = at; /* which may have moved */
    trace_dataflow(function);
    find_runs(function);
}
