/* A kernel's limits, and how many of its blocks fit on the card. PTX has no fixed registers, so they never
 * limit. */
#include "rank/sim/runtime/runtime.h"

enum { NOMINAL_REGISTERS = 32, ARCHITECTURE = 75 };

uint64_t kernel_most_threads(const Kernel *kernel) {
    uint64_t bound = kernel->function->ptx->most_threads;
    return bound && bound < MOST_THREADS ? bound : MOST_THREADS;
}

size_t kernel_most_dynamic_shared(const Kernel *kernel) {
    uint64_t fixed = function_shared_size(kernel->function);
    if (kernel->most_dynamic_shared) return (size_t)kernel->most_dynamic_shared;
    return fixed < SHARED_PER_BLOCK ? SHARED_PER_BLOCK - fixed : 0;
}

int blocks_per_multiprocessor(const Kernel *kernel, uint64_t threads, size_t dynamic_shared) {
    if (threads > kernel_most_threads(kernel) || dynamic_shared > kernel_most_dynamic_shared(kernel))
        return 0;
    uint64_t shared = function_shared_size(kernel->function) + dynamic_shared;
    uint64_t blocks = THREADS_PER_MULTIPROCESSOR / LANES / ((threads + LANES - 1) / LANES);
    if (shared && SHARED_PER_MULTIPROCESSOR / shared < blocks) blocks = SHARED_PER_MULTIPROCESSOR / shared;
    return blocks < BLOCKS_PER_MULTIPROCESSOR ? (int)blocks : BLOCKS_PER_MULTIPROCESSOR;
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
    size_t left = SHARED_PER_MULTIPROCESSOR / (size_t)numBlocks - function_shared_size(kernel->function);
    *dynamicSmemSize = left < kernel_most_dynamic_shared(kernel) ? left : kernel_most_dynamic_shared(kernel);
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func) {
    ENTER;
    Kernel *kernel = NULL;
    REQUIRE_POINTER(attr);
    TRY(find_kernel(func, &kernel));
    *attr = (struct cudaFuncAttributes){.sharedSizeBytes = function_shared_size(kernel->function),
                                        .localSizeBytes = kernel->function->local_size,
                                        .maxThreadsPerBlock = (int)kernel_most_threads(kernel),
                                        .numRegs = NOMINAL_REGISTERS,
                                        .ptxVersion = ARCHITECTURE,
                                        .binaryVersion = ARCHITECTURE,
                                        .maxDynamicSharedSizeBytes = (int)kernel_most_dynamic_shared(kernel),
                                        .preferredShmemCarveout = cudaSharedmemCarveoutDefault};
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value) {
    ENTER;
    Kernel *kernel = NULL;
    TRY(find_kernel(func, &kernel));
    if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
    if (value < 0 || (uint64_t)value + function_shared_size(kernel->function) > SHARED_PER_BLOCK_OPT_IN)
        return refuse(cudaErrorInvalidValue, "a block can have at most %d bytes of shared memory",
                      SHARED_PER_BLOCK_OPT_IN);
    kernel->most_dynamic_shared = value;
    return cudaSuccess;
}
