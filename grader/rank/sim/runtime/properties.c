/* What the simulated card says about itself, and the tuning hints that it takes and ignores. */
#include "rank/sim/runtime/runtime.h"

#include "rank/host/probe.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define CARD(name) static const char card_name[] = name;
#define ATTRIBUTE(name, value)
#include "rank/sim/runtime/h100.def"
#undef CARD
#undef ATTRIBUTE

#define CARD(name)
#define ATTRIBUTE(name, value) [cudaDevAttr##name] = (value),
const int card_attributes[cudaDevAttrMax] = {
#include "rank/sim/runtime/h100.def"
};

static int bus_of(int device) { return device_in_node(device) + 1; }

static struct cudaDeviceProp properties(int device) {
    return (struct cudaDeviceProp) {
        .uuid.bytes = {'c', 'l', 'i', 'n', 'i', 'c', (char)bus_of(device)},
        .major = LIMIT(ComputeCapabilityMajor), .minor = LIMIT(ComputeCapabilityMinor),
        .totalGlobalMem = device_memory(), .totalConstMem = LIMIT(TotalConstantMemory),
        .sharedMemPerBlock = LIMIT(MaxSharedMemoryPerBlock),
        .sharedMemPerBlockOptin = LIMIT(MaxSharedMemoryPerBlockOptin),
        .sharedMemPerMultiprocessor = LIMIT(MaxSharedMemoryPerMultiprocessor),
        .reservedSharedMemPerBlock = LIMIT(ReservedSharedMemoryPerBlock),
        .regsPerBlock = LIMIT(MaxRegistersPerBlock),
        .regsPerMultiprocessor = LIMIT(MaxRegistersPerMultiprocessor), .warpSize = LIMIT(WarpSize),
        .memPitch = LIMIT(MaxPitch), .maxThreadsPerBlock = LIMIT(MaxThreadsPerBlock),
        .maxThreadsDim = {LIMIT(MaxBlockDimX), LIMIT(MaxBlockDimY), LIMIT(MaxBlockDimZ)},
        .maxGridSize = {LIMIT(MaxGridDimX), LIMIT(MaxGridDimY), LIMIT(MaxGridDimZ)},
        .multiProcessorCount = LIMIT(MultiProcessorCount),
        .maxThreadsPerMultiProcessor = LIMIT(MaxThreadsPerMultiProcessor),
        .maxBlocksPerMultiProcessor = LIMIT(MaxBlocksPerMultiprocessor),
        .textureAlignment = LIMIT(TextureAlignment), .texturePitchAlignment = LIMIT(TexturePitchAlignment),
        .surfaceAlignment = LIMIT(SurfaceAlignment), .maxTexture1D = LIMIT(MaxTexture1DWidth),
        .maxTexture2D = {LIMIT(MaxTexture2DWidth), LIMIT(MaxTexture2DHeight)},
        .maxTexture3D = {LIMIT(MaxTexture3DWidth), LIMIT(MaxTexture3DHeight), LIMIT(MaxTexture3DDepth)},
        .maxTexture2DLinear = {LIMIT(MaxTexture2DLinearWidth), LIMIT(MaxTexture2DLinearHeight),
                               LIMIT(MaxTexture2DLinearPitch)},
        .maxTextureCubemap = LIMIT(MaxTextureCubemapWidth),
        .maxTexture1DLayered = {LIMIT(MaxTexture1DLayeredWidth), LIMIT(MaxTexture1DLayeredLayers)},
        .maxTexture2DLayered = {LIMIT(MaxTexture2DLayeredWidth), LIMIT(MaxTexture2DLayeredHeight),
                                LIMIT(MaxTexture2DLayeredLayers)},
        .maxSurface1D = LIMIT(MaxSurface1DWidth),
        .maxSurface2D = {LIMIT(MaxSurface2DWidth), LIMIT(MaxSurface2DHeight)},
        .maxSurface3D = {LIMIT(MaxSurface3DWidth), LIMIT(MaxSurface3DHeight), LIMIT(MaxSurface3DDepth)},
        .memoryBusWidth = LIMIT(GlobalMemoryBusWidth), .l2CacheSize = LIMIT(L2CacheSize),
        .persistingL2CacheMaxSize = LIMIT(MaxPersistingL2CacheSize),
        .accessPolicyMaxWindowSize = LIMIT(MaxAccessPolicyWindowSize), .pciBusID = bus_of(device),
        .ECCEnabled = LIMIT(EccEnabled), .asyncEngineCount = LIMIT(AsyncEngineCount),
        .concurrentKernels = LIMIT(ConcurrentKernels), .canMapHostMemory = LIMIT(CanMapHostMemory),
        .unifiedAddressing = LIMIT(UnifiedAddressing), .managedMemory = LIMIT(ManagedMemory),
        .concurrentManagedAccess = LIMIT(ConcurrentManagedAccess),
        .cooperativeLaunch = LIMIT(CooperativeLaunch),
        .computePreemptionSupported = LIMIT(ComputePreemptionSupported),
        .globalL1CacheSupported = LIMIT(GlobalL1CacheSupported),
        .localL1CacheSupported = LIMIT(LocalL1CacheSupported),
        .streamPrioritiesSupported = LIMIT(StreamPrioritiesSupported),
        .hostRegisterSupported = LIMIT(HostRegisterSupported),
        .canUseHostPointerForRegisteredMem = LIMIT(CanUseHostPointerForRegisteredMem),
        .memoryPoolsSupported = LIMIT(MemoryPoolsSupported), .ipcEventSupported = LIMIT(IpcEventSupport),
#if CUDART_VERSION < 13000
        .clockRate = LIMIT(ClockRate), .memoryClockRate = LIMIT(MemoryClockRate),
        .deviceOverlap = LIMIT(GpuOverlap),
#endif
    };
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device) {
    ENTER;
    REQUIRE_POINTER(prop);
    TRY(check_device(device));
    *prop = properties(device);
    memcpy(prop->name, card_name, sizeof card_name);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device) {
    ENTER;
    REQUIRE_POINTER(value);
    TRY(check_device(device));

    if (attr < 1 || attr >= cudaDevAttrMax)
        return refuse(cudaErrorInvalidValue, "there is no attribute %d", (int)attr);
    *value = attr == cudaDevAttrPciBusId ? bus_of(device) : card_attributes[attr];
    return cudaSuccess;
}

cudaError_t cudaDeviceGetPCIBusId(char *pciBusId, int len, int device) {
    ENTER;
    REQUIRE_POINTER(pciBusId && len > 0);
    TRY(check_device(device));
    snprintf(pciBusId, (size_t)len, "0000:%02x:00.0", (unsigned)bus_of(device));
    return cudaSuccess;
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *pciBusId) {
    ENTER;
    REQUIRE_POINTER(device && pciBusId);
    const char *bus = strchr(pciBusId, ':');
    *device = device_count() - 1;
    while (*device >= 0 && (!bus || strtol(bus + 1, NULL, 16) != bus_of(*device))) --*device;
    return check_device(*device);
}

cudaError_t cudaRuntimeGetVersion(int *runtimeVersion) {
    ENTER;
    REQUIRE_POINTER(runtimeVersion);
    *runtimeVersion = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *driverVersion) { return cudaRuntimeGetVersion(driverVersion); }

static size_t limits[] = {
    [cudaLimitStackSize] = 1 << 10,        [cudaLimitPrintfFifoSize] = 1 << 20,
    [cudaLimitMallocHeapSize] = 8 << 20,   [cudaLimitDevRuntimePendingLaunchCount] = 2048,
    [cudaLimitMaxL2FetchGranularity] = 64, [cudaLimitPersistingL2CacheSize] = 0};

size_t device_heap_size(void) { return limits[cudaLimitMallocHeapSize]; }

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

HINT(cudaMemAdvise)
HINT(cudaStreamAttachMemAsync)
HINT(cudaDeviceSetCacheConfig)
HINT(cudaDeviceSetSharedMemConfig)
HINT(cudaFuncSetCacheConfig)
HINT(cudaFuncSetSharedMemConfig)
HINT(cudaProfilerStart)
HINT(cudaProfilerStop)
HINT(cudaCtxResetPersistingL2Cache)

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *pCacheConfig) {
    ENTER;
    REQUIRE_POINTER(pCacheConfig);
    *pCacheConfig = cudaFuncCachePreferNone;
    return cudaSuccess;
}
