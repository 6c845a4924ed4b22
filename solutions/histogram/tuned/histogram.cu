/* Counts bytes as fast as memory can deliver them. What changed from the plain version:
 *
 * 1. A thread loads 16 bytes at once, and starts its next load before it counts them.
 * 2. Each lane has its own copy of the bins, in its own bank. So no two lanes of a warp ever meet, whatever
 *    the data.
 * 3. There are only as many blocks as the card holds at once, so few bins are cleared and merged. */
#include "histogram.h"

#include "cuda_check.h"

enum { WARP = 32, BLOCK = 1024, BLOCKS_EACH = 2 };

__device__ static void count_word(unsigned *own_bins, unsigned word) {
    for (int shift = 0; shift < 32; shift += 8) atomicAdd(&own_bins[(word >> shift & 0xFF) * WARP], 1);
}

__global__ void __launch_bounds__(BLOCK, BLOCKS_EACH)
    tally(const unsigned char *__restrict__ bytes, int n, unsigned *counts) {
    __shared__ unsigned bins[BINS * WARP];
    int t = threadIdx.x, thread = blockIdx.x * BLOCK + t, threads = gridDim.x * BLOCK;
    for (int i = t; i < BINS * WARP; i += BLOCK) bins[i] = 0;
    __syncthreads();

    unsigned *own_bins = &bins[t % WARP];
    const uint4 *vectors = (const uint4 *)bytes;
    int whole = n / 16;
    uint4 next = {};
    if (thread < whole) next = vectors[thread];
    for (int i = thread; i < whole; i += threads) {
        uint4 now = next;
        if (i + threads < whole) next = vectors[i + threads];
        count_word(own_bins, now.x);
        count_word(own_bins, now.y);
        count_word(own_bins, now.z);
        count_word(own_bins, now.w);
    }
    if (thread < n % 16) atomicAdd(&own_bins[bytes[16 * whole + thread] * WARP], 1);
    __syncthreads();

    if (t >= BINS) return;
    unsigned sum = 0;
    for (int lane = 0; lane < WARP; lane++) sum += bins[t * WARP + (t + lane) % WARP];
    if (sum > 0) atomicAdd(&counts[t], sum);
}

void count_bytes(const void *h_bytes, int n, unsigned *h_counts) {
    unsigned char *d_bytes;
    unsigned *d_counts;
    int device, multiprocessors;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    CUDA_CHECK(cudaMalloc(&d_bytes, n));
    CUDA_CHECK(cudaMalloc(&d_counts, BINS * sizeof(unsigned)));
    CUDA_CHECK(cudaMemcpy(d_bytes, h_bytes, n, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemset(d_counts, 0, BINS * sizeof(unsigned)));

    int blocks =
        min(n / (BLOCK * 16 * 16) + 1, BLOCKS_EACH * multiprocessors); /* 16 loads a thread or more */
    tally<<<blocks, BLOCK>>>(d_bytes, n, d_counts);
    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaMemcpy(h_counts, d_counts, BINS * sizeof(unsigned), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_counts));
    CUDA_CHECK(cudaFree(d_bytes));
}
