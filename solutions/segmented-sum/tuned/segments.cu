/* The sums of the segments of an array, at the speed of memory. What changed from the plain version:
 *
 * 1. Blocks get equal pieces of the array, not a segment each, so a few long segments still fill the GPU.
 * 2. A thread reads four numbers with each load, and asks for several loads before it needs the first.
 * 3. A warp adds up by shuffles and then atomically, so there is no barrier and no shared memory.
 * 4. A chunk is as large as memory allows: an array that fits takes one launch. */
#include "segments.h"

enum { BLOCK = 128, LOADS = 8, PIECE = 4096, WARP = 32 };
static const unsigned ALL_LANES = 0xFFFFFFFF;

/* Every segment has `length` values, and the first `longer` of them have one more. */
typedef struct {
    int length, longer;
} Cut;

__device__ static int segment_start(Cut cut, int segment) {
    return segment * cut.length + min(segment, cut.longer);
}

__device__ static int segment_holding(Cut cut, int i) {
    return i < segment_start(cut, cut.longer) ? i / (cut.length + 1) : (i - cut.longer) / cut.length;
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

/* The chunk holds `count` values, from number `first` on. A block takes PIECE of them. */
__global__ void add_pieces(const float *chunk, int first, int count, Cut cut, float *sums) {
    int begin = blockIdx.x * PIECE, piece_end = min(begin + PIECE, count);
    for (int segment = segment_holding(cut, first + begin); begin < piece_end; segment++) {
        int end = min(segment_start(cut, segment + 1) - first, piece_end);
        float sum = thread_sum(chunk, begin, end);
        for (int offset = WARP / 2; offset > 0; offset /= 2) sum += __shfl_down_sync(ALL_LANES, sum, offset);
        if (threadIdx.x % WARP == 0) atomicAdd(&sums[segment], sum);
        begin = end;
    }
}

cudaError_t segmented_sum(const float *h_values, int n, int segments, float *h_sums) {
    size_t sums_bytes = segments * sizeof(float), free_bytes = 0, total_bytes = 0;
    float *d_sums = NULL, *d_chunk = NULL;
    Cut cut = {n / segments, n % segments};

    /* Each step runs only if all before it have succeeded. */
    cudaError_t status = cudaMalloc(&d_sums, sums_bytes);
    if (status == cudaSuccess) status = cudaMemGetInfo(&free_bytes, &total_bytes);
    /* At most half of the free memory: other programs may be using the GPU too. */
    int chunk = (int)min((size_t)n, max(free_bytes / 2 / sizeof(float), (size_t)1));
    if (status == cudaSuccess) status = cudaMalloc(&d_chunk, chunk * sizeof(float));
    if (status == cudaSuccess) status = cudaMemset(d_sums, 0, sums_bytes);

    for (int first = 0; first < n && status == cudaSuccess; first += chunk) {
        int count = min(chunk, n - first);
        status = cudaMemcpy(d_chunk, h_values + first, count * sizeof(float), cudaMemcpyHostToDevice);
        if (status != cudaSuccess) break;
        add_pieces<<<(count + PIECE - 1) / PIECE, BLOCK>>>(d_chunk, first, count, cut, d_sums);
        status = cudaGetLastError();
    }
    if (status == cudaSuccess) status = cudaMemcpy(h_sums, d_sums, sums_bytes, cudaMemcpyDeviceToHost);

    /* Freeing NULL does nothing, and an error here must not hide an earlier one. */
    cudaFree(d_chunk);
    cudaFree(d_sums);
    return status;
}
