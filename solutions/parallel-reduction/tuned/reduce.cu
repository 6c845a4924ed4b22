/* The sum of an array, at the speed of memory. What changed from the plain tree:
 *
 * 1. A thread adds up many numbers in a register before the tree begins, so the tree's cost hardly counts.
 * 2. It reads four numbers with each load, and asks for several loads before it needs the first.
 * 3. A warp's part of the tree uses shuffles, which need no shared memory and no barrier.
 * 4. The last block to finish adds up the blocks' sums, so one launch is enough. */
#include "reduce.h"

#include "cuda_check.h"

enum { BLOCK = 512, LOADS = 4, WARP = 32 };
static const unsigned ALL_LANES = 0xFFFFFFFF;

__device__ static unsigned blocks_finished;

/* These two give the sum to their first thread. */
__device__ static float warp_sum(float sum) {
    for (int offset = WARP / 2; offset > 0; offset /= 2) sum += __shfl_down_sync(ALL_LANES, sum, offset);
    return sum;
}

__device__ static float block_sum(float sum) {
    __shared__ float warp_sums[BLOCK / WARP];
    int t = threadIdx.x;
    sum = warp_sum(sum);
    if (t % WARP == 0) warp_sums[t / WARP] = sum;
    __syncthreads();
    return t < WARP ? warp_sum(t < BLOCK / WARP ? warp_sums[t] : 0.0f) : 0.0f;
}

__device__ static float thread_sum(const float *in, int n) {
    const float4 *quads = (const float4 *)in; /* cudaMalloc aligns its memory well enough for this */
    int quad_count = n / 4;
    float sum = 0.0f;
    for (int i = blockIdx.x * BLOCK * LOADS + threadIdx.x; i < quad_count; i += gridDim.x * BLOCK * LOADS) {
        float4 loaded[LOADS] = {};
#pragma unroll
        for (int load = 0; load < LOADS; load++)
            if (i + load * BLOCK < quad_count) loaded[load] = __ldcs(&quads[i + load * BLOCK]);
#pragma unroll
        for (float4 quad : loaded) sum += (quad.x + quad.y) + (quad.z + quad.w);
    }
    if (blockIdx.x == 0 && threadIdx.x < n % 4) sum += in[4 * quad_count + threadIdx.x];
    return sum;
}

__global__ void sum_all(const float *in, int n, float *block_sums, float *total) {
    float sum = block_sum(thread_sum(in, n));
    bool last = false;
    if (threadIdx.x == 0) {
        block_sums[blockIdx.x] = sum;
        __threadfence(); /* whoever sees the count must see the sum too */
        /* atomicInc wraps round to 0, ready for the next launch. */
        last = atomicInc(&blocks_finished, gridDim.x - 1) == gridDim.x - 1;
        if (last) __threadfence();
    }
    if (!__syncthreads_or(last)) return;

    sum = 0.0f;
    for (int block = threadIdx.x; block < gridDim.x; block += BLOCK) sum += block_sums[block];
    sum = block_sum(sum);
    if (threadIdx.x == 0) *total = sum;
}

/* As many as can run at once. More would only wait their turn, and each has an end to pay for. */
static int blocks_that_fill_gpu(void) {
    int device, multiprocessors, blocks_on_each;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_on_each, sum_all, BLOCK, 0));
    return multiprocessors * blocks_on_each;
}

float reduce_sum(const float *h_in, int n) {
    if (n == 0) return 0.0f;
    int blocks = min((n - 1) / (4 * LOADS * BLOCK) + 1, blocks_that_fill_gpu());
    float *d_in, *d_sums; /* one sum for each block, and then the total */
    CUDA_CHECK(cudaMalloc(&d_in, n * sizeof(float)));
    CUDA_CHECK(cudaMalloc(&d_sums, (blocks + 1) * sizeof(float)));
    CUDA_CHECK(cudaMemcpy(d_in, h_in, n * sizeof(float), cudaMemcpyHostToDevice));

    sum_all<<<blocks, BLOCK>>>(d_in, n, d_sums, d_sums + blocks);
    CUDA_CHECK(cudaGetLastError());

    float sum;
    CUDA_CHECK(cudaMemcpy(&sum, d_sums + blocks, sizeof sum, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_sums));
    CUDA_CHECK(cudaFree(d_in));
    return sum;
}
