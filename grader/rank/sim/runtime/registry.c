/* The kernels and variables that each object file registers at start-up. Its PTX is parsed on first use. */
#include "rank/sim/runtime/runtime.h"

#include "rank/host/debugger.h"
#include "rank/host/probe.h"
#include "rank/queue/names.h"
#include "rank/queue/nvcc_abi.h"
#include "rank/sim/runtime/fat_binary.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const void *wrapper;
    Module *module; /* the first, from which those linked with it are found */
} Unit;

typedef struct {
    Unit *unit;
    const char *name;
    bool is_kernel;
    Kernel kernel;
} Registered;

static Map registered; /* by host address */

static Module *module_of(Unit *unit) {
    if (unit->module) return unit->module;
    PtxModules ptx = fat_binary_modules(unit->wrapper);
    unit->module = modules_load(ptx.items, ptx.count, conditions_devices(&probe_settings()->conditions))[0];
    free(ptx.items);
    return unit->module;
}

void **__cudaRegisterFatBinary(void *wrapper) {
    Unit *unit = allocate(1, sizeof *unit);
    unit->wrapper = wrapper;
    return (void **)unit;
}

void __cudaRegisterFatBinaryEnd(void **handle) { (void)handle; }
void __cudaUnregisterFatBinary(void **handle) { (void)handle; }
char __cudaInitModule(void **handle) { return module_of((Unit *)handle) != NULL; }

static void add(const void *host_address, Registered entry) {
    Registered *kept = allocate(1, sizeof *kept);
    *kept = entry;
    map_slot(&registered, (uintptr_t)host_address)->pointer = kept;
}

/* NOLINTBEGIN(readability-non-const-parameter): nvcc fixes these signatures */
void __cudaRegisterFunction(void **handle, const char *host_function, char *device_function, const char *name,
                            int thread_limit, uint3 *thread, uint3 *block, dim3 *block_shape,
                            dim3 *grid_shape, int *warp_size) {
    (void)device_function, (void)thread_limit, (void)thread, (void)block, (void)block_shape, (void)grid_shape,
        (void)warp_size;
    debugger_skip_function(host_function);
    add(host_function, (Registered){.unit = (Unit *)handle, .name = name, .is_kernel = true});
}

void __cudaRegisterVar(void **handle, char *host_variable, char *device_variable, const char *name,
                       int external, size_t size, int constant, int global) {
    (void)device_variable, (void)external, (void)size, (void)constant, (void)global;
    add(host_variable, (Registered){.unit = (Unit *)handle, .name = name});
}

void __cudaRegisterManagedVar(void **handle, void **host_pointer, char *device_variable, const char *name,
                              int external, size_t size, int constant, int global) {
    Region *region = module_variable(module_of((Unit *)handle), name, 0);
    if (!region) return;
    *host_pointer = region->bytes;
    __cudaRegisterVar(handle, *host_pointer, device_variable, name, external, size, constant, global);
}
/* NOLINTEND(readability-non-const-parameter) */

cudaError_t __cudaGetKernel(cudaKernel_t *kernel, const void *host_function) {
    *kernel = (cudaKernel_t)host_function;
    return cudaSuccess;
}

cudaError_t cudaGetKernel(cudaKernel_t *kernelPtr, const void *entryFuncAddr) {
    return __cudaGetKernel(kernelPtr, entryFuncAddr);
}

cudaError_t find_kernel(const void *host_function, Kernel **kernel) {
    Registered *entry = map_get(&registered, (uintptr_t)host_function).pointer;
    if (entry && entry->is_kernel && !entry->kernel.function)
        entry->kernel = (Kernel){.name = plain_name(entry->name),
                                 .registers = fat_binary_registers(entry->unit->wrapper, entry->name),
                                 .function = module_function(module_of(entry->unit), entry->name)};
    if (!entry || !entry->kernel.function || !entry->kernel.function->ptx->defined)
        return refuse(cudaErrorInvalidDeviceFunction,
                      "the function is not a __global__ one that was compiled for the GPU");
    function_decode(entry->kernel.function);
    *kernel = &entry->kernel;
    return cudaSuccess;
}

cudaError_t find_symbol(const void *host_variable, Region **region) {
    Registered *entry = map_get(&registered, (uintptr_t)host_variable).pointer;
    *region = entry ? module_variable(module_of(entry->unit), entry->name, current_device()) : NULL;
    if (*region) return cudaSuccess;
    Finding finding = refusal(KIND_CUDA_ERROR, "its symbol is not a __device__ or __constant__ variable");
    finding_say(finding.idea,
                "A symbol is the variable itself: not its address, not its name in quotes, and not a "
                "pointer from cudaMalloc.");
    return refuse_with(cudaErrorInvalidSymbol, &finding);
}
