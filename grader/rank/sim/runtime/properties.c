/* What the simulated card says about itself, and the tuning hints that it takes and ignores. */
#include "rank/sim/runtime/runtime.h"

#include "rank/host/probe.h"

#include <stddef.h>

enum { CLOCK_KHZ = 1500000, MEMORY_CLOCK_KHZ = 5000000 };

static struct cudaDeviceProp properties(int device) {
    return (struct cudaDeviceProp){
        .name = "Kernel Clinic simulator",
        .major = 7,
        .minor = 5,
        .totalGlobalMem = device_memory(),
        .totalConstMem = 64 << 10,
        .sharedMemPerBlock = SHARED_PER_BLOCK,
        .sharedMemPerBlockOptin = SHARED_PER_BLOCK_OPT_IN,
        .sharedMemPerMultiprocessor = SHARED_PER_MULTIPROCESSOR,
        .regsPerBlock = 1 << 16,
        .regsPerMultiprocessor = 1 << 16,
        .warpSize = LANES,
        .memPitch = INT32_MAX,
        .maxThreadsPerBlock = MOST_THREADS,
        .maxThreadsDim = {MOST_THREADS, MOST_THREADS, DEEPEST_BLOCK},
        .maxGridSize = {INT32_MAX, TALLEST_GRID, TALLEST_GRID},
        .multiProcessorCount = MULTIPROCESSORS,
        .maxThreadsPerMultiProcessor = THREADS_PER_MULTIPROCESSOR,
        .maxBlocksPerMultiProcessor = BLOCKS_PER_MULTIPROCESSOR,
        .textureAlignment = 512,
        .texturePitchAlignment = 32,
        .memoryBusWidth = 256,
        .l2CacheSize = 4 << 20,
        .pciBusID = device + 1,
        .asyncEngineCount = 2,
        .concurrentKernels = 1,
        .canMapHostMemory = 1,
        .unifiedAddressing = 1,
        .managedMemory = 1,
        .concurrentManagedAccess = 1,
        .cooperativeLaunch = 1,
        .streamPrioritiesSupported = 1,
        .hostRegisterSupported = 1,
        .canUseHostPointerForRegisteredMem = 1,
    };
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device) {
    ENTER;
    REQUIRE_POINTER(prop);
    TRY(check_device(device));
    *prop = properties(device);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device) {
    ENTER;
    REQUIRE_POINTER(value);
    TRY(check_device(device));
    struct cudaDeviceProp card = properties(device);
    /* The features that are not listed are ones that the card does not have. */
    const int values[cudaDevAttrMax] = {
        [cudaDevAttrComputeCapabilityMajor] = card.major,
        [cudaDevAttrComputeCapabilityMinor] = card.minor,
        [cudaDevAttrTotalConstantMemory] = (int)card.totalConstMem,
        [cudaDevAttrMaxSharedMemoryPerBlock] = (int)card.sharedMemPerBlock,
        [cudaDevAttrMaxSharedMemoryPerBlockOptin] = (int)card.sharedMemPerBlockOptin,
        [cudaDevAttrMaxSharedMemoryPerMultiprocessor] = (int)card.sharedMemPerMultiprocessor,
        [cudaDevAttrMaxRegistersPerBlock] = card.regsPerBlock,
        [cudaDevAttrMaxRegistersPerMultiprocessor] = card.regsPerMultiprocessor,
        [cudaDevAttrWarpSize] = card.warpSize,
        [cudaDevAttrMaxPitch] = (int)card.memPitch,
        [cudaDevAttrMaxThreadsPerBlock] = card.maxThreadsPerBlock,
        [cudaDevAttrMaxBlockDimX] = card.maxThreadsDim[0],
        [cudaDevAttrMaxBlockDimY] = card.maxThreadsDim[1],
        [cudaDevAttrMaxBlockDimZ] = card.maxThreadsDim[2],
        [cudaDevAttrMaxGridDimX] = card.maxGridSize[0],
        [cudaDevAttrMaxGridDimY] = card.maxGridSize[1],
        [cudaDevAttrMaxGridDimZ] = card.maxGridSize[2],
        [cudaDevAttrMultiProcessorCount] = card.multiProcessorCount,
        [cudaDevAttrMaxThreadsPerMultiProcessor] = card.maxThreadsPerMultiProcessor,
        [cudaDevAttrMaxBlocksPerMultiprocessor] = card.maxBlocksPerMultiProcessor,
        [cudaDevAttrTextureAlignment] = (int)card.textureAlignment,
        [cudaDevAttrTexturePitchAlignment] = (int)card.texturePitchAlignment,
        [cudaDevAttrGlobalMemoryBusWidth] = card.memoryBusWidth,
        [cudaDevAttrL2CacheSize] = card.l2CacheSize,
        [cudaDevAttrPciBusId] = card.pciBusID,
        [cudaDevAttrAsyncEngineCount] = card.asyncEngineCount,
        [cudaDevAttrGpuOverlap] = card.asyncEngineCount > 0,
        [cudaDevAttrConcurrentKernels] = card.concurrentKernels,
        [cudaDevAttrCanMapHostMemory] = card.canMapHostMemory,
        [cudaDevAttrUnifiedAddressing] = card.unifiedAddressing,
        [cudaDevAttrManagedMemory] = card.managedMemory,
        [cudaDevAttrConcurrentManagedAccess] = card.concurrentManagedAccess,
        [cudaDevAttrCooperativeLaunch] = card.cooperativeLaunch,
        [cudaDevAttrStreamPrioritiesSupported] = card.streamPrioritiesSupported,
        [cudaDevAttrHostRegisterSupported] = card.hostRegisterSupported,
        [cudaDevAttrCanUseHostPointerForRegisteredMem] = card.canUseHostPointerForRegisteredMem,
        [cudaDevAttrClockRate] = CLOCK_KHZ,
        [cudaDevAttrMemoryClockRate] = MEMORY_CLOCK_KHZ,
    };
    if (attr < 1 || attr >= cudaDevAttrMax)
        return refuse(cudaErrorInvalidValue, "there is no attribute %d", (int)attr);
    *value = values[attr];
    return cudaSuccess;
}

cudaError_t cudaDeviceGetPCIBusId(char *pciBusId, int len, int device) {
    ENTER;
    REQUIRE_POINTER(pciBusId && len > 0);
    TRY(check_device(device));
    snprintf(pciBusId, (size_t)len, "0000:%02x:00.0", (unsigned)properties(device).pciBusID);
    return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int *runtimeVersion) {
    ENTER;
    REQUIRE_POINTER(runtimeVersion);
    *runtimeVersion = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *driverVersion) { return cudaRuntimeGetVersion(driverVersion); }

static size_t limits[] = {[cudaLimitStackSize] = 1 << 10,
                          [cudaLimitPrintfFifoSize] = 1 << 20,
                          [cudaLimitMallocHeapSize] = 8 << 20,
                          [cudaLimitPersistingL2CacheSize] = 0};

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value) {
    ENTER;
    if (limit >= COUNT_OF(limits)) return refuse(cudaErrorInvalidValue, "there is no limit %d", (int)limit);
    limits[limit] = value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *pValue, enum cudaLimit limit) {
    ENTER;
    REQUIRE_POINTER(pValue);
    if (limit >= COUNT_OF(limits)) return refuse(cudaErrorInvalidValue, "there is no limit %d", (int)limit);
    *pValue = limits[limit];
    return cudaSuccess;
}

/* These affect only speed. They are defined by symbol alone, since their parameters differ between toolkits.
 */
#define HINT(name)                                                                                           \
    cudaError_t hint_##name(void) __asm__(#name);                                                            \
    cudaError_t hint_##name(void) { return cudaSuccess; }

HINT(cudaMemPrefetchAsync)
HINT(cudaMemAdvise)
HINT(cudaStreamAttachMemAsync)
HINT(cudaDeviceSetCacheConfig)
HINT(cudaDeviceSetSharedMemConfig)
HINT(cudaFuncSetCacheConfig)
HINT(cudaFuncSetSharedMemConfig)
HINT(cudaProfilerStart)
HINT(cudaProfilerStop)
