#include "rank/sim/machine/layout.h"

#include "base/text.h"
#include "rank/sim/machine/floats.h"

#include <stdlib.h>
#include <string.h>

static Operand add_register(Function *function, unsigned width) {
    Operand operand = {function->register_bytes, ++function->register_count, BANK_REGISTERS, width};
    function->register_bytes += LANES * width;
    return operand;
}

static void place(Function *function, const PtxVariable *variable, uint32_t *used) {
    *used += (uint32_t)(-(uint64_t)*used % variable->alignment);
    LIST_ADD(function->placements, (Placement){variable, *used});
    *used += (uint32_t)variable->size;
}

uint32_t function_offset_of(const Function *function, const PtxVariable *variable) {
    for (size_t i = 0; i < function->placements.count; i++)
        if (function->placements.items[i].variable == variable) return function->placements.items[i].offset;
    return 0;
}

Layout layout_begin(Function *function, const uint8_t *register_bits, size_t registers) {
    const PtxFunction *ptx = function->ptx;
    Layout layout = {.function = function, .registers = allocate(registers, sizeof(Operand))};
    for (size_t i = 0; i < registers; i++)
        layout.registers[i] = add_register(function, register_bits[i] > 32 ? 8 : 4);
    layout.sink = add_register(function, 8);
    layout.carry = add_register(function, 4);
    function->frame_address = add_register(function, 8);
    function->parameters = allocate(ptx->parameters.count, sizeof(Operand));
    for (size_t i = 0; i < ptx->parameters.count; i++) {
        if (ptx->kernel)
            place(function, ptx->parameters.items[i], &function->parameter_size);
        else
            function->parameters[i] = add_register(function, 8);
    }
    for (size_t i = 0; i < ptx->variables.count; i++) {
        const PtxVariable *variable = ptx->variables.items[i];
        if (variable->space == PTX_LOCAL) place(function, variable, &function->local_size);
        if (variable->space == PTX_PARAMETER) place(function, variable, &function->call_size);
    }
    layout_constant(&layout, 0, 8); /* what a zeroed operand reads */
    return layout;
}

void layout_end(Layout *layout) {
    uint8_t *bank = allocate(layout->constant_bytes, 1);
    for (size_t i = 0; i < layout->constants.count; i++) {
        const Constant *constant = &layout->constants.items[i];
        size_t width = constant->operand.width;
        for (size_t lane = 0; lane < LANES; lane++)
            memcpy(bank + constant->operand.offset + lane * width, &constant->value, width);
    }
    layout->function->constants = bank;
    free(layout->constants.items);
    free(layout->registers);
}

Operand layout_constant(Layout *layout, uint64_t value, unsigned width) {
    for (size_t i = 0; i < layout->constants.count; i++)
        if (layout->constants.items[i].value == value && layout->constants.items[i].operand.width == width)
            return layout->constants.items[i].operand;
    Operand operand = {layout->constant_bytes, 0, BANK_CONSTANTS, width};
    layout->constant_bytes += LANES * width;
    LIST_ADD(layout->constants, (Constant){value, operand});
    return operand;
}

static Operand special_register(Layout *layout, const char *name) {
    static const struct {
        const char *name;
        Bank bank;
        unsigned row;
    } specials[] = {
        {"%tid", BANK_WARP, SPECIAL_TID},
        {"%laneid", BANK_WARP, SPECIAL_LANEID},
        {"%warpid", BANK_WARP, SPECIAL_WARPID},
        {"%lanemask_eq", BANK_WARP, SPECIAL_LANEMASKS},
        {"%lanemask_lt", BANK_WARP, SPECIAL_LANEMASKS + 1},
        {"%lanemask_le", BANK_WARP, SPECIAL_LANEMASKS + 2},
        {"%lanemask_ge", BANK_WARP, SPECIAL_LANEMASKS + 3},
        {"%lanemask_gt", BANK_WARP, SPECIAL_LANEMASKS + 4},
        {"%ctaid", BANK_BLOCK, SPECIAL_CTAID},
        {"%ntid", BANK_BLOCK, SPECIAL_NTID},
        {"%nctaid", BANK_BLOCK, SPECIAL_NCTAID},
        {"%smid", BANK_BLOCK, SPECIAL_SMID},
        {"%nsmid", BANK_BLOCK, SPECIAL_NSMID},
        {"%dynamic_smem_size", BANK_BLOCK, SPECIAL_DYNAMIC_SHARED},
        {"%envreg1", BANK_BLOCK, SPECIAL_ENVREG1},
        {"%envreg2", BANK_BLOCK, SPECIAL_ENVREG2},
        {"%clusterid", BANK_BLOCK, SPECIAL_CTAID},
        {"%nclusterid", BANK_BLOCK, SPECIAL_NCTAID},
    };
    static const PtxVariable reserved = {
        .name = "the reserved part", .space = PTX_SHARED, .is_reserved = true, .size = 1024};
    if (starts_with(name, "%reserved_smem_offset_1"))
        return layout_constant(
            layout, slot_start(shared_slot(layout->function->module, &reserved), SHARED_SLOT_BITS), 4);
    /* Each block is a cluster of its own. */
    if (starts_with(name, "%cluster_") || opcode_is(name, "%is_explicit_cluster"))
        return layout_constant(layout, starts_with(name, "%cluster_n"), 4);
    const char *dot = strchr(name, '.');
    unsigned axis = dot ? (unsigned)(dot[1] - 'x') : 0;
    for (size_t i = 0; i < COUNT_OF(specials) && axis < 3; i++)
        if (opcode_is(name, specials[i].name))
            return (Operand){(specials[i].row + axis) * LANES * 4, 0, specials[i].bank, 4};
    layout->refused = true;
    return (Operand){0};
}

/* Integer types, and bit types given a float, take a literal's bits as they are. */
static uint64_t literal_as(const PtxOperand *literal, PtxType type) {
    PtxType written = {PTX_FLOAT, literal->kind == PTX_FLOAT32 ? 32 : 64, false};
    if (!type_is_float(type) || literal->kind == PTX_INTEGER || written.bits == type.bits)
        return literal->value;
    return float_pack(float_unpack(literal->value, written, 0), type, 0);
}

Operand layout_source(Layout *layout, const PtxOperand *operand, PtxType type, unsigned width) {
    if (operand->kind == PTX_REGISTER) return layout->registers[operand->index];
    if (operand->kind == PTX_SPECIAL) return special_register(layout, operand->name);
    if (operand->kind == PTX_INTEGER || operand->kind == PTX_FLOAT32 || operand->kind == PTX_FLOAT64)
        return layout_constant(layout, literal_as(operand, type), width);
    Address address = layout_address(layout, operand);
    layout->refused |= address.base.reg != 0;
    return layout_constant(layout, address.offset, width);
}

Operand layout_result(Layout *layout, const PtxOperand *operand) {
    layout->refused |= operand->kind != PTX_REGISTER && operand->kind != PTX_NOTHING;
    return operand->kind == PTX_REGISTER ? layout->registers[operand->index] : layout->sink;
}

void layout_uses_shared(Function *function, const PtxVariable *variable) {
    for (size_t i = 0; i < function->shared_arrays.count; i++)
        if (function->shared_arrays.items[i] == variable) return;
    LIST_ADD(function->shared_arrays, variable);
}

uint64_t function_shared_size(const Function *function) {
    uint64_t size = 0;
    for (size_t i = 0; i < function->shared_arrays.count; i++) size += function->shared_arrays.items[i]->size;
    return size;
}

static Address variable_address(Layout *layout, const PtxVariable *variable) {
    Function *function = layout->function;
    Operand zero = layout_constant(layout, 0, 8);
    if (variable->space == PTX_SHARED) {
        layout_uses_shared(function, variable);
        return (Address){zero, slot_start(shared_slot(function->module, variable), SHARED_SLOT_BITS)};
    }
    if (variable->space == PTX_GLOBAL || variable->space == PTX_CONSTANT) {
        uint64_t address = map_get(&function->module->addresses, (uintptr_t)variable).number;
        layout->refused |= !address;
        return (Address){zero, address};
    }
    uint64_t offset = function_offset_of(function, variable);
    for (size_t i = 0; i < function->ptx->parameters.count; i++) {
        if (function->ptx->parameters.items[i] != variable) continue;
        if (!function->ptx->kernel) return (Address){function->parameters[i], 0};
        return (Address){zero, slot_start(KERNEL_PARAMETER_SLOT, LOCAL_SLOT_BITS) + offset};
    }
    /* A frame has two slots: its local arrays, then the arguments of the calls that it makes. */
    return (Address){function->frame_address,
                     offset + (variable->space == PTX_LOCAL ? 0 : 1U << LOCAL_SLOT_BITS)};
}

Address layout_address(Layout *layout, const PtxOperand *operand) {
    Address address = {layout_constant(layout, 0, 8), 0};
    if (operand->kind == PTX_REGISTER)
        address.base = layout->registers[operand->index];
    else if (operand->kind == PTX_VARIABLE)
        address = variable_address(layout, operand->variable);
    else if (operand->kind == PTX_FUNCTION)
        address.offset = module_function(layout->function->module, operand->function->name)->address;
    else
        layout->refused |= operand->kind != PTX_INTEGER;
    address.offset += operand->value;
    return address;
}
