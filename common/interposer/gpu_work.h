/* The calls that give a real GPU work: launches, copies and fills. The linker routes a program's calls of
 * them through gpu_work.c, which describes each to the two functions below. In a checked program those are
 * the GPU back end's, and in a benchmark they are the meter's. */
#ifndef COMMON_INTERPOSER_GPU_WORK_H
#define COMMON_INTERPOSER_GPU_WORK_H

#include <cuda_runtime_api.h>
#include <stdbool.h>

/* Before this toolkit, <<<...>>> called cudaLaunchKernel, and kernels had no handles. */
#define LAUNCHES_BY_HANDLE (CUDART_VERSION >= 12090)

typedef enum { GPU_KERNEL, GPU_GRAPH, GPU_COPY, GPU_FILL } GpuWorkKind;

typedef struct {
    GpuWorkKind kind;
    const char *call;
    cudaStream_t stream;

    const void *kernel; /* its host function, or its cudaKernel_t */
    dim3 grid, block;

    bool asynchronous;     /* a copy's or a fill's form with Async */
    const void *to, *from; /* of a copy; NULL for the side that is a symbol */
    size_t bytes;          /* in its first row */
    enum cudaMemcpyKind direction;
} GpuWork;

void gpu_work_begin(const GpuWork *work);
void gpu_work_end(const GpuWork *work, cudaError_t result);

#endif
