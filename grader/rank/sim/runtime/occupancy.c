/* A kernel's limits, and how many of its blocks fit on the card.  */
#include "rank/sim/runtime/runtime.h"

/* A multiprocessor has four quarters, each with its own registers. A warp takes its own in multiples of 256,
 * and a block its shared memory in multiples of 128 bytes. */
enum { QUARTERS = 4, REGISTER_UNIT = 256, SHARED_UNIT = 128 };

static uint64_t lesser(uint64_t a, uint64_t b) { return a < b ? a : b; }

static uint64_t warps_that_fit(const Kernel *kernel) {
    uint64_t most = (uint64_t)LIMIT(MaxThreadsPerMultiProcessor) / LANES,
             registers = (uint64_t)kernel->registers * LANES;
    registers += -registers % REGISTER_UNIT;
    return registers ? lesser(most, (uint64_t)LIMIT(MaxRegistersPerMultiprocessor) / QUARTERS / registers *
                                        QUARTERS)
                     : most;
}

uint64_t kernel_most_threads(const Kernel *kernel) {
    uint64_t bound = kernel->function->ptx->most_threads;
    return lesser(lesser(MOST_THREADS, warps_that_fit(kernel) * LANES), bound ? bound : MOST_THREADS);
}

size_t kernel_most_dynamic_shared(const Kernel *kernel) {
    uint64_t fixed = function_shared_size(kernel->function);
    if (kernel->most_dynamic_shared) return (size_t)kernel->most_dynamic_shared;
    return (uint64_t)LIMIT(MaxSharedMemoryPerBlock) - lesser(fixed, (uint64_t)LIMIT(MaxSharedMemoryPerBlock));
}

int blocks_per_multiprocessor(const Kernel *kernel, uint64_t threads, size_t dynamic_shared) {
    if (threads > kernel_most_threads(kernel) || dynamic_shared > kernel_most_dynamic_shared(kernel))
        return 0;
    uint64_t shared = function_shared_size(kernel->function) + dynamic_shared +
                      (uint64_t)LIMIT(ReservedSharedMemoryPerBlock);
    uint64_t by_shared = (uint64_t)LIMIT(MaxSharedMemoryPerMultiprocessor) / (shared + -shared % SHARED_UNIT);
    return (int)lesser(lesser(warps_that_fit(kernel) / ((threads + LANES - 1) / LANES), by_shared),
                       (uint64_t)LIMIT(MaxBlocksPerMultiprocessor));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func, int blockSize,
                                                          size_t dynamicSMemSize) {
    ENTER;
    Kernel *kernel = NULL;
    REQUIRE_POINTER(numBlocks);
    TRY(find_kernel(func, &kernel));
    if (blockSize < 1) return refuse(cudaErrorInvalidValue, "the block size is %d", blockSize);
    *numBlocks = blocks_per_multiprocessor(kernel, (uint64_t)blockSize, dynamicSMemSize);
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, const void *func,
                                                                   int blockSize, size_t dynamicSMemSize,
                                                                   unsigned flags) {
    (void)flags;
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, func, blockSize, dynamicSMemSize);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *dynamicSmemSize, const void *func,
                                                      int numBlocks, int blockSize) {
    ENTER;
    Kernel *kernel = NULL;
    REQUIRE_POINTER(dynamicSmemSize);
    TRY(find_kernel(func, &kernel));
    if (numBlocks < 1 || blockSize < 1 ||
        numBlocks > blocks_per_multiprocessor(kernel, (uint64_t)blockSize, 0))
        return refuse(cudaErrorInvalidValue, "%d blocks of %d threads do not fit", numBlocks, blockSize);
    size_t left =
        (size_t)(LIMIT(MaxSharedMemoryPerMultiprocessor) / numBlocks - LIMIT(ReservedSharedMemoryPerBlock)) -
        function_shared_size(kernel->function);
    *dynamicSmemSize = left < kernel_most_dynamic_shared(kernel) ? left : kernel_most_dynamic_shared(kernel);
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func) {
    ENTER;
    Kernel *kernel = NULL;
    REQUIRE_POINTER(attr);
    TRY(find_kernel(func, &kernel));
    int architecture = 10 * LIMIT(ComputeCapabilityMajor) + LIMIT(ComputeCapabilityMinor);
    *attr = (struct cudaFuncAttributes){.sharedSizeBytes = function_shared_size(kernel->function),
                                        .localSizeBytes = kernel->function->local_size,
                                        .maxThreadsPerBlock = (int)kernel_most_threads(kernel),
                                        .numRegs = kernel->registers,
                                        .ptxVersion = architecture,
                                        .binaryVersion = architecture,
                                        .maxDynamicSharedSizeBytes = (int)kernel_most_dynamic_shared(kernel),
                                        .preferredShmemCarveout = cudaSharedmemCarveoutDefault};
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value) {
    ENTER;
    Kernel *kernel = NULL;
    TRY(find_kernel(func, &kernel));
    if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
    if (value < 0 || (uint64_t)value + function_shared_size(kernel->function) >
                         (uint64_t)LIMIT(MaxSharedMemoryPerBlockOptin))
        return refuse(cudaErrorInvalidValue, "a block can have at most %d bytes of shared memory",
                      LIMIT(MaxSharedMemoryPerBlockOptin));
    kernel->most_dynamic_shared = value;
    return cudaSuccess;
}
