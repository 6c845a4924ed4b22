/* Counts how often each value of a byte occurs. A block counts into private bins in shared memory, where few
 * threads compete, and adds those to the counts of the whole grid at the end. */
#include "histogram.h"

#include "cuda_check.h"

#include <stdint.h>

enum { BLOCK = 128, BYTES_EACH = 16, MOST_BLOCKS = 2048 };

typedef uint8_t Byte;

__device__ static void add_to_count(unsigned *count, unsigned more) {
    if (more == 0) return;
    atomicAdd(count, more);
}

__global__ void tally(const Byte *bytes, int n, unsigned *counts) {
    __shared__ unsigned bins[BINS];
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) bins[bin] = 0;
    __syncthreads();

    int threads = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads) {
        int bin = bytes[i];
        atomicAdd(&bins[bin], 1);
    }
    __syncthreads();

    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) add_to_count(&counts[bin], bins[bin]);
}

void count_bytes(const void *h_bytes, int n, unsigned *h_counts) {
    Byte *d_bytes;
    unsigned *d_counts;
    CUDA_CHECK(cudaMalloc(&d_bytes, n));
    CUDA_CHECK(cudaMalloc(&d_counts, BINS * sizeof(unsigned)));
    CUDA_CHECK(cudaMemcpy(d_bytes, h_bytes, n, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemset(d_counts, 0, BINS * sizeof(unsigned)));

    int blocks = min((n + BLOCK * BYTES_EACH - 1) / (BLOCK * BYTES_EACH), MOST_BLOCKS);
    if (blocks > 0) tally<<<blocks, BLOCK>>>(d_bytes, n, d_counts);
    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaMemcpy(h_counts, d_counts, BINS * sizeof(unsigned), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_counts));
    CUDA_CHECK(cudaFree(d_bytes));
}
