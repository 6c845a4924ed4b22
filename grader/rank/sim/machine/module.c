/* Loading a module: addresses for its functions and variables, and the variables' first values. */
#include "rank/sim/machine/code.h"

#include "rank/host/probe.h"

#include <string.h>

enum { FUNCTION_SPACING = 16, MANAGED_ALIGNMENT = 256 };

static LIST(Function *) all_functions;
static LIST(const PtxVariable *) shared_slots;

Function *function_at(uint64_t address) {
    uint64_t offset = address - FUNCTION_WINDOW;
    if (offset % FUNCTION_SPACING || offset / FUNCTION_SPACING >= all_functions.count) return NULL;
    return all_functions.items[offset / FUNCTION_SPACING];
}

Function *module_function(Module *module, const char *name) {
    for (size_t i = 0; i < module->ptx->functions.count; i++)
        if (strcmp(module->functions[i].ptx->name, name) == 0) return &module->functions[i];
    return NULL;
}

static uint64_t address_of(const Module *module, const PtxVariable *variable) {
    return map_get(&module->addresses, (uintptr_t)variable).number;
}

Region *module_variable(const Module *module, const char *name, int device) {
    for (size_t i = 0; i < module->ptx->variables.count; i++) {
        const PtxVariable *variable = module->ptx->variables.items[i];
        if (variable->space != PTX_SHARED && strcmp(variable->name, name) == 0)
            return memory_find(address_of(module, variable), device);
    }
    return NULL;
}

uint32_t shared_slot(Module *module, const PtxVariable *variable) {
    if (variable->external) return DYNAMIC_SHARED_SLOT;
    while (shared_slots.count <= DYNAMIC_SHARED_SLOT) LIST_ADD(shared_slots, NULL);
    MapValue *slot = map_slot(&module->addresses, (uintptr_t)variable);
    if (!slot->number) {
        if (shared_slots.count >> (32 - SHARED_SLOT_BITS))
            probe_unsupported((Place){0}, "a program with more than %zu __shared__ arrays",
                              shared_slots.count);
        slot->number = shared_slots.count;
        LIST_ADD(shared_slots, variable);
    }
    return (uint32_t)slot->number;
}

const PtxVariable *shared_variable(uint64_t slot) {
    return slot < shared_slots.count ? shared_slots.items[slot] : NULL;
}

static uint64_t initial_value(Module *module, const PtxOperand *item) {
    if (item->kind == PTX_VARIABLE) return address_of(module, item->variable) + item->value;
    if (item->kind == PTX_FUNCTION) return module_function(module, item->function->name)->address;
    if (item->kind == PTX_LIST) probe_unsupported((Place){0}, "a nested initializer in PTX");
    return item->value;
}

static void place_variable(Module *module, const PtxVariable *variable, int devices) {
    uint32_t size = (uint32_t)variable->size;
    Region *regions = NULL;
    if (variable->managed) {
        char *room = allocate((size_t)size + MANAGED_ALIGNMENT, 1);
        regions = memory_add_host(room + -(uintptr_t)room % MANAGED_ALIGNMENT, size, MEMORY_MANAGED);
    } else {
        regions = memory_add_device(size, devices);
    }
    if (!regions) out_of_memory();
    map_slot(&module->addresses, (uintptr_t)variable)->number = regions->address;
    size_t element = variable->type.bits / 8U;
    for (Region *region = regions; region < regions + (variable->managed ? 1 : devices); region++) {
        region->space = variable->space;
        region->variable = variable;
        region->starts_defined = true;
        for (uint32_t i = 0; i < variable->initial.index; i++) {
            uint64_t value = initial_value(module, &variable->initial.items[i]);
            memcpy(region->bytes + i * element, &value, element);
        }
    }
}

Module *module_load(const PtxModule *ptx, int devices) {
    Module *module = allocate(1, sizeof *module);
    module->ptx = ptx;
    module->functions = allocate(ptx->functions.count, sizeof(Function));
    for (size_t i = 0; i < ptx->functions.count; i++) {
        module->functions[i] =
            (Function){.ptx = ptx->functions.items[i],
                       .module = module,
                       .address = FUNCTION_WINDOW + FUNCTION_SPACING * all_functions.count};
        LIST_ADD(all_functions, &module->functions[i]);
    }
    for (size_t i = 0; i < ptx->variables.count; i++)
        if (ptx->variables.items[i]->space != PTX_SHARED)
            place_variable(module, ptx->variables.items[i], devices);
    return module;
}
