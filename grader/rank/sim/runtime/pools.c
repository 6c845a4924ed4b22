/* Memory pools. They decide only how soon the card reuses memory, and the simulator never does, so a pool is
 * its attributes and the time that it takes to grow. */
#include "rank/host/probe.h"
#include "rank/sim/checks/checkers.h"
#include "rank/sim/runtime/runtime.h"

#include <string.h>

enum { POOL_ATTRIBUTES = cudaMemPoolAttrUsedMemHigh + 1 };

struct CUmemPoolHandle_st {
    bool is_alive;
    int device;
    uint64_t attributes[POOL_ATTRIBUTES];
};

static struct CUmemPoolHandle_st default_pools[MOST_DEVICES];
static cudaMemPool_t chosen_pools[MOST_DEVICES];
static LIST(cudaMemPool_t) pools;

static void open_pool(cudaMemPool_t pool, int device) {
    LIST_ADD(pools, pool);
    *pool = (struct CUmemPoolHandle_st){true,
                                        device,
                                        {[cudaMemPoolReuseFollowEventDependencies] = 1,
                                         [cudaMemPoolReuseAllowOpportunistic] = 1,
                                         [cudaMemPoolReuseAllowInternalDependencies] = 1}};
}

/* Returns whether the pool had to grow. */
static bool note_use(cudaMemPool_t pool) {
    uint64_t *values = pool->attributes, used = pooled_bytes(pool->device);
    bool grows = used > values[cudaMemPoolAttrReservedMemCurrent];
    values[cudaMemPoolAttrUsedMemCurrent] = used;
    raise_to(&values[cudaMemPoolAttrReservedMemCurrent], used);
    raise_to(&values[cudaMemPoolAttrUsedMemHigh], used);
    raise_to(&values[cudaMemPoolAttrReservedMemHigh], values[cudaMemPoolAttrReservedMemCurrent]);
    return grows;
}

/* What is freed stays reserved until a synchronize, and after it up to the pool's threshold. */
void pools_release(void) {
    for (size_t i = 0; i < pools.count; i++) {
        uint64_t *values = pools.items[i]->attributes, kept = values[cudaMemPoolAttrReleaseThreshold];
        if (values[cudaMemPoolAttrReservedMemCurrent] <= kept) continue;
        values[cudaMemPoolAttrReservedMemCurrent] = kept;
        note_use(pools.items[i]);
    }
}

static cudaError_t check_pool(cudaMemPool_t pool) {
    return pool && pool->is_alive
               ? cudaSuccess
               : refuse(cudaErrorInvalidValue, "the pool was never created, or has been destroyed");
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *memPool, int device) {
    ENTER;
    REQUIRE_POINTER(memPool);
    TRY(check_device(device));
    *memPool = &default_pools[device];
    if (!(*memPool)->is_alive) open_pool(*memPool, device);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *memPool, int device) {
    ENTER;
    TRY(cudaDeviceGetDefaultMemPool(memPool, device));
    if (chosen_pools[device] && chosen_pools[device]->is_alive) *memPool = chosen_pools[device];
    return cudaSuccess;
}

void pools_note_use(int device) {
    cudaMemPool_t pool = NULL;
    /* To get the memory, and later to give it back. */
    if (cudaDeviceGetMemPool(&pool, device) == cudaSuccess && note_use(pool))
        model_spend(from_microseconds(2 * card_figures()->allocation_us));
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t memPool) {
    ENTER;
    TRY(check_device(device));
    TRY(check_pool(memPool));
    chosen_pools[device] = memPool;
    return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *memPool, const struct cudaMemPoolProps *poolProps) {
    ENTER;
    REQUIRE_POINTER(memPool && poolProps);
    if (poolProps->allocType != cudaMemAllocationTypePinned)
        return refuse(cudaErrorInvalidValue, "its allocType must be cudaMemAllocationTypePinned");
    if (poolProps->location.type != cudaMemLocationTypeDevice)
        probe_unsupported(site_caller(), "memory pools on the host");
    TRY(check_device(poolProps->location.id));
    open_pool(*memPool = allocate(1, sizeof **memPool), poolProps->location.id);
    return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t memPool) {
    ENTER;
    TRY(check_pool(memPool));
    if (memPool == &default_pools[memPool->device])
        return refuse(cudaErrorInvalidValue, "a device's default pool cannot be destroyed");
    memPool->is_alive = false;
    return cudaSuccess;
}

/* The first three are ints. */
static cudaError_t attribute_size(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, const void *value,
                                  size_t *size) {
    TRY(check_pool(pool));
    REQUIRE_POINTER(value);
    *size = attribute < cudaMemPoolAttrReleaseThreshold ? sizeof(int) : sizeof(uint64_t);
    return attribute > 0 && (int)attribute < POOL_ATTRIBUTES
               ? cudaSuccess
               : refuse(cudaErrorInvalidValue, "there is no attribute %d", (int)attribute);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value) {
    ENTER;
    size_t size = 0;
    TRY(attribute_size(memPool, attr, value, &size));
    memcpy(&memPool->attributes[attr], value, size);
    return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value) {
    ENTER;
    size_t size = 0;
    TRY(attribute_size(memPool, attr, value, &size));
    note_use(memPool);
    memcpy(value, &memPool->attributes[attr], size);
    return cudaSuccess;
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t minBytesToKeep) {
    ENTER;
    TRY(check_pool(memPool));
    uint64_t *reserved = &memPool->attributes[cudaMemPoolAttrReservedMemCurrent];
    if (*reserved > minBytesToKeep) *reserved = minBytesToKeep;
    return cudaSuccess;
}

cudaError_t cudaMallocFromPoolAsync(void **ptr, size_t size, cudaMemPool_t memPool, cudaStream_t stream) {
    ENTER;
    TRY(check_pool(memPool));
    int current = current_device();
    cudaSetDevice(memPool->device);
    cudaMemPool_t chosen = chosen_pools[memPool->device];
    chosen_pools[memPool->device] = memPool;
    cudaError_t error = cudaMallocAsync(ptr, size, stream);
    chosen_pools[memPool->device] = chosen;
    cudaSetDevice(current);
    return error;
}
