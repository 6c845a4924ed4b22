/* The sums of the segments of an array, at the speed of memory. What changed from the plain version:
 *
 * 1. A long segment is split between several blocks, so a few long segments still fill the GPU.
 * 2. A thread reads four numbers with each load, and asks for several loads before it needs the first.
 * 3. Shuffles take the place of the tree in shared memory.
 * 4. A chunk is as large as memory allows: an array that fits takes one launch. */
#include "segments.h"

enum { BLOCK = 128, LOADS = 8, PIECE = 16384, WARP = 32 };
static const unsigned ALL_LANES = 0xFFFFFFFF;

/* Every segment has `length` values, and the first `longer` of them have one more. */
typedef struct {
    int length, longer;
    int pieces; /* the blocks that share a segment */
    bool whole; /* one block sees all of a segment, so the sums need no zeroing and no atomics */
} Cut;

__device__ static int segment_start(Cut cut, int segment) {
    return segment * cut.length + min(segment, cut.longer);
}

/* This thread's share of the values from `begin` up to `end`. A load of four must start at a multiple of
 * four, so up to three values at each end are read singly. */
__device__ static float thread_sum(const float *chunk, int begin, int end) {
    int t = threadIdx.x;
    int inner_begin = min((begin + 3) & ~3, end), inner_end = max(end & ~3, inner_begin);
    float sum = 0.0f;
    for (int i = inner_begin + 4 * t; i < inner_end; i += 4 * BLOCK * LOADS) {
        float4 loaded[LOADS] = {};
#pragma unroll
        for (int load = 0; load < LOADS; load++)
            if (i + 4 * BLOCK * load < inner_end)
                loaded[load] = __ldcs((const float4 *)&chunk[i + 4 * BLOCK * load]);
#pragma unroll
        for (float4 quad : loaded) sum += (quad.x + quad.y) + (quad.z + quad.w);
    }
    if (begin + t < inner_begin) sum += chunk[begin + t];
    if (inner_end + t < end) sum += chunk[inner_end + t];
    return sum;
}

/* The chunk holds `count` values, from number `first` on. */
__global__ void add_pieces(const float *chunk, int first, int count, Cut cut, float *sums) {
    __shared__ float warp_sums[BLOCK / WARP];
    int t = threadIdx.x, segment = blockIdx.x / cut.pieces;
    int begin = segment_start(cut, segment) + blockIdx.x % cut.pieces * PIECE - first;
    int end = min(min(begin + PIECE, segment_start(cut, segment + 1) - first), count);
    begin = max(begin, 0);
    if (begin >= end) return;

    float sum = thread_sum(chunk, begin, end);
    for (int offset = WARP / 2; offset > 0; offset /= 2) sum += __shfl_down_sync(ALL_LANES, sum, offset);
    if (t % WARP == 0) warp_sums[t / WARP] = sum;
    __syncthreads();
    if (t > 0) return;
    for (int warp = 1; warp < BLOCK / WARP; warp++) sum += warp_sums[warp];
    if (cut.whole)
        sums[segment] = sum;
    else
        atomicAdd(&sums[segment], sum);
}

cudaError_t segmented_sum(const float *h_values, int n, int segments, float *h_sums) {
    size_t sums_bytes = segments * sizeof(float), free_bytes = 0, total_bytes = 0;
    float *d_sums = NULL, *d_chunk = NULL;

    /* Each step runs only if all before it have succeeded. */
    cudaError_t status = cudaMalloc(&d_sums, sums_bytes);
    if (status == cudaSuccess) status = cudaMemGetInfo(&free_bytes, &total_bytes);
    /* At most half of the free memory: other programs may be using the GPU too. */
    int chunk = (int)min((size_t)n, max(free_bytes / 2 / sizeof(float), (size_t)1));
    if (status == cudaSuccess) status = cudaMalloc(&d_chunk, chunk * sizeof(float));

    int pieces = max(n - 1, 0) / segments / PIECE + 1;
    Cut cut = {n / segments, n % segments, pieces, pieces == 1 && chunk == n && n >= segments};
    if (status == cudaSuccess && !cut.whole) status = cudaMemset(d_sums, 0, sums_bytes);

    for (int first = 0; first < n && status == cudaSuccess; first += chunk) {
        int count = min(chunk, n - first);
        status = cudaMemcpy(d_chunk, h_values + first, count * sizeof(float), cudaMemcpyHostToDevice);
        if (status != cudaSuccess) break;
        add_pieces<<<segments * pieces, BLOCK>>>(d_chunk, first, count, cut, d_sums);
        status = cudaGetLastError();
    }
    if (status == cudaSuccess) status = cudaMemcpy(h_sums, d_sums, sums_bytes, cudaMemcpyDeviceToHost);

    /* Freeing NULL does nothing, and an error here must not hide an earlier one. */
    cudaFree(d_chunk);
    cudaFree(d_sums);
    return status;
}
