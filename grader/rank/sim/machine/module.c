/* Loading a module: addresses for its functions and variables, and the variables' first values. */
#include "rank/sim/machine/code.h"

#include "rank/host/probe.h"

#include <string.h>

enum { FUNCTION_SPACING = 16, MANAGED_ALIGNMENT = 256 };

typedef struct {
    Module *module;
    Region *regions; /* one for each device, unless it is managed */
} PlacedVariable;

static LIST(Function *) all_functions;
static LIST(PlacedVariable) all_variables;
static LIST(const PtxVariable *) shared_slots;

Function *function_at(uint64_t address) {
    uint64_t offset = address - FUNCTION_WINDOW;
    if (offset % FUNCTION_SPACING || offset / FUNCTION_SPACING >= all_functions.count) return NULL;
    return all_functions.items[offset / FUNCTION_SPACING];
}

static Function *own_function(const Module *module, const char *name) {
    for (size_t i = 0; i < module->ptx->functions.count; i++)
        if (strcmp(module->functions[i].ptx->name, name) == 0) return &module->functions[i];
    return NULL;
}

Function *module_function(Module *module, const char *name) {
    Function *own = own_function(module, name);
    for (Module *const *other = module->linked; *other && !(own && own->ptx->defined); other++) {
        Function *found = own_function(*other, name);
        if (found && found->ptx->defined) return found;
    }
    return own;
}

static uint64_t address_of(const Module *module, const PtxVariable *variable) {
    return map_get(&module->addresses, (uintptr_t)variable).number;
}

/* 0 if it has none of that name yet. */
static uint64_t address_named(const Module *module, const char *name, bool visible_only) {
    for (size_t i = 0; i < module->ptx->variables.count; i++) {
        const PtxVariable *variable = module->ptx->variables.items[i];
        if (variable->space != PTX_SHARED && (variable->visible || !visible_only) &&
            strcmp(variable->name, name) == 0)
            return address_of(module, variable);
    }
    return 0;
}

static uint64_t linked_address(const Module *module, const char *name, bool visible_only) {
    uint64_t address = 0;
    for (Module *const *other = module->linked; *other && !address; other++)
        address = address_named(*other, name, visible_only);
    return address;
}

Region *module_variable(const Module *module, const char *name, int device) {
    uint64_t address = address_named(module, name, false);
    if (!address) address = linked_address(module, name, false);
    return address ? memory_find(address, device) : NULL;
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

static void initialize(const PlacedVariable *placed, int device) {
    const PtxVariable *variable = placed->regions->variable;
    Region *region = &placed->regions[variable->managed ? 0 : device];
    size_t element = variable->type.bits / 8U;
    for (uint32_t i = 0; i < variable->initial.index; i++) {
        uint64_t value = initial_value(placed->module, &variable->initial.items[i]);
        memcpy(region->bytes + i * element, &value, element);
    }
    region->version++;
}

static uint64_t place_variable(Module *module, const PtxVariable *variable, int devices) {
    uint32_t size = (uint32_t)variable->size;
    Region *regions = NULL;
    if (variable->managed) {
        char *room = allocate((size_t)size + MANAGED_ALIGNMENT, 1);
        regions = memory_add_host(room + -(uintptr_t)room % MANAGED_ALIGNMENT, size, MEMORY_MANAGED);
    } else {
        regions = memory_add_device(size, devices);
    }
    if (!regions) out_of_memory();
    for (Region *region = regions; region < regions + (variable->managed ? 1 : devices); region++) {
        region->space = variable->space;
        region->variable = variable;
        region->starts_defined = true;
    }
    LIST_ADD(all_variables, (PlacedVariable){module, regions});
    return regions->address;
}

/* A visible variable that several files define, as a template's may be, is the first of them. */
static void place_variables(Module *module, bool external, int devices) {
    for (size_t i = 0; i < module->ptx->variables.count; i++) {
        const PtxVariable *variable = module->ptx->variables.items[i];
        if (variable->space == PTX_SHARED || variable->external != external) continue;
        uint64_t address = variable->visible || external ? linked_address(module, variable->name, true) : 0;
        if (!address && !external) address = place_variable(module, variable, devices);
        map_slot(&module->addresses, (uintptr_t)variable)->number = address;
    }
}

static Module *new_module(const PtxModule *ptx, Module *const *linked) {
    Module *module = allocate(1, sizeof *module);
    *module =
        (Module){.ptx = ptx, .functions = allocate(ptx->functions.count, sizeof(Function)), .linked = linked};
    for (size_t i = 0; i < ptx->functions.count; i++) {
        module->functions[i] =
            (Function){.ptx = ptx->functions.items[i],
                       .module = module,
                       .address = FUNCTION_WINDOW + FUNCTION_SPACING * all_functions.count};
        LIST_ADD(all_functions, &module->functions[i]);
    }
    return module;
}

Module *const *modules_load(const PtxModule *const *ptx, size_t count, int devices) {
    Module **linked = allocate(count + 1, sizeof(Module *));
    size_t first_variable = all_variables.count;
    for (size_t i = 0; i < count; i++) linked[i] = new_module(ptx[i], linked);
    for (size_t i = 0; i < count; i++) place_variables(linked[i], false, devices);
    for (size_t i = 0; i < count; i++) place_variables(linked[i], true, devices);
    for (size_t i = first_variable; i < all_variables.count; i++)
        for (int device = 0; device < devices; device++) initialize(&all_variables.items[i], device);
    return linked;
}

void modules_reset(int device) {
    for (const PlacedVariable *placed = all_variables.items;
         placed < all_variables.items + all_variables.count; placed++) {
        Region *region = &placed->regions[placed->regions->variable->managed ? 0 : device];
        memset(region->bytes, 0, region->size);
        initialize(placed, device);
    }
}
