/* Counts each kernel's launches for the judge, and reports those that the runtime refuses. */
#include "rank/gpu/wrap.h"

#include "base/map.h"
#include "base/memory.h"
#include "rank/host/debugger.h"
#include "rank/host/probe.h"
#include "rank/queue/launch_site.h"
#include "rank/queue/names.h"

#include <stdlib.h>

typedef struct {
    const char *name;
    uint64_t launches, threads;
} GpuKernel;

static Map kernels_by_handle; /* under their host functions and their cudaKernel_t alike */
static LIST(GpuKernel *) kernels;

static void report_kernels(void) {
    for (size_t i = 0; i < kernels.count; i++) {
        GpuKernel *kernel = kernels.items[i];
        if (!kernel->launches) continue;
        KernelCosts costs = {
            .name = plain_name(kernel->name), .launches = kernel->launches, .threads = kernel->threads};
        probe_event((RankEvent){.kind = EVENT_KERNEL, .kernel = costs});
        kernel->launches = kernel->threads = 0;
    }
}

__attribute__((constructor)) static void install(void) {
    probe_listen(PROBE_CASE_END, report_kernels);
    atexit(report_kernels);
}

void launch_end(const GpuWork *launch, cudaError_t result) {
    STREAMS_LOCKED;
    Site site = launch_site_take();
    dim3 grid = launch->grid, block = launch->block;
    GpuKernel *kernel = map_get(&kernels_by_handle, (uintptr_t)launch->kernel).pointer;
    uint64_t blocks = (uint64_t)grid.x * grid.y * grid.z, threads = (uint64_t)block.x * block.y * block.z;
    if (result == cudaSuccess) {
        note_launch(site);
        if (kernel) kernel->launches++;
        if (kernel && blocks * threads > kernel->threads) kernel->threads = blocks * threads;
        return;
    }
    if (result != cudaErrorInvalidValue && result != cudaErrorInvalidConfiguration &&
        result != cudaErrorInvalidResourceHandle && result != cudaErrorLaunchOutOfResources &&
        result != cudaErrorCooperativeLaunchTooLarge) {
        check_result("a launch", result);
        return;
    }
    Finding finding = {.kind = KIND_INVALID_LAUNCH, .place = site_place(&site)};
    finding_say(finding.message, "the kernel never ran: %s", cudaGetErrorString(result));
    finding_say(finding.detail, "this launch asked for %llu blocks of %llu threads",
                (unsigned long long)blocks, (unsigned long long)threads);
    finding_say(finding.idea,
                "A block has from 1 to 1,024 threads and a grid at least one block. A launch that breaks a "
                "limit does nothing, and only cudaGetLastError() says so.");
    probe_report(&finding);
}

__typeof__(__cudaRegisterFunction) REAL(__cudaRegisterFunction), __wrap___cudaRegisterFunction;
void __wrap___cudaRegisterFunction(void **handle, const char *host_function, char *device_function,
                                   const char *name, int thread_limit, uint3 *thread, uint3 *block,
                                   dim3 *block_shape, dim3 *grid_shape, int *warp_size) {
    GpuKernel *kernel = allocate(1, sizeof *kernel);
    kernel->name = name;
    debugger_skip_function(host_function);
    LIST_ADD(kernels, kernel);
    map_slot(&kernels_by_handle, (uintptr_t)host_function)->pointer = kernel;
    REAL(__cudaRegisterFunction)
    (handle, host_function, device_function, name, thread_limit, thread, block, block_shape, grid_shape,
     warp_size);
}

#if LAUNCHES_BY_HANDLE
WRAPPER(__cudaGetKernel, cudaKernel_t *handle, const void *host_function) {
    STREAMS_LOCKED;
    cudaError_t result = REAL(__cudaGetKernel)(handle, host_function);
    MapValue kernel = map_get(&kernels_by_handle, (uintptr_t)host_function);
    if (result == cudaSuccess) *map_slot(&kernels_by_handle, (uintptr_t)*handle) = kernel;
    return result;
}
#endif

__typeof__(__cudaPushCallConfiguration) REAL(__cudaPushCallConfiguration), __wrap___cudaPushCallConfiguration;
unsigned __wrap___cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
    launch_site_expect(site_here());
    return REAL(__cudaPushCallConfiguration)(grid, block, shared, stream);
}
