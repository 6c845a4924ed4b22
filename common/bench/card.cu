#include "bench/card.h"

#include "cuda_check.h"

#include <math.h>
#include <mma.h>

enum {
    HOLD_CYCLES = 80000,
    BLOCK = 256,
    LOADS = 8,
    CHAINS = 16,
    ROUNDS = 4096,
    BLOCKS_PER_SM = 32,
    TRIES = 5
};
static const size_t LARGEST_ARRAY = (size_t)4 << 30;

__global__ static void hold(void) {
    for (long long start = clock64(); clock64() - start < HOLD_CYCLES;) {
    }
}

void card_hold(cudaStream_t stream) { hold<<<1, 1, 0, stream>>>(); }

/* None of these kernels ever stores, but the compiler cannot know that. */
__global__ static void read_all(const int4 *from, int *sink) {
    from += (size_t)blockIdx.x * BLOCK * LOADS + threadIdx.x;
    int bits = 0;
    for (int load = 0; load < LOADS; load++) {
        int4 quad = __ldcs(&from[load * BLOCK]);
        bits |= quad.x | quad.y | quad.z | quad.w;
    }
    if (bits == 0) *sink = bits;
}

template <typename Real> __global__ static void multiply_and_add(Real factor, int *sink) {
    Real chains[CHAINS], sum = 0;
    for (int c = 0; c < CHAINS; c++) chains[c] = threadIdx.x + c;
#pragma unroll 32
    for (int round = 0; round < ROUNDS; round++)
        for (int c = 0; c < CHAINS; c++) chains[c] = chains[c] * factor + 1;
    for (int c = 0; c < CHAINS; c++) sum += chains[c];
    if (sum < 0) *sink = 0;
}

__global__ static void multiply_halves(const half *tile, int *sink) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, col_major> b;
    fragment<accumulator, 16, 16, 16, float> sums;
    load_matrix_sync(a, tile, 16), load_matrix_sync(b, tile, 16), fill_fragment(sums, 0);
    for (int round = 0; round < ROUNDS; round++) mma_sync(sums, a, b, sums);
    if (sums.x[0] + sums.x[sums.num_elements - 1] < 0) *sink = 0;
}

template <typename Work> static double least_seconds(Work work) {
    cudaEvent_t begun, ended;
    CUDA_CHECK(cudaEventCreate(&begun));
    CUDA_CHECK(cudaEventCreate(&ended));
    float least = INFINITY, milliseconds = 0;
    for (int i = 0; i < TRIES; i++) {
        card_hold(NULL);
        CUDA_CHECK(cudaEventRecord(begun));
        work();
        CUDA_CHECK(cudaGetLastError());
        CUDA_CHECK(cudaEventRecord(ended));
        CUDA_CHECK(cudaEventSynchronize(ended));
        CUDA_CHECK(cudaEventElapsedTime(&milliseconds, begun, ended));
        least = fminf(least, milliseconds);
    }
    CUDA_CHECK(cudaEventDestroy(ended));
    CUDA_CHECK(cudaEventDestroy(begun));
    return least / 1e3;
}

Peaks card_peaks(void) {
    int multiprocessors = 0;
    size_t free_bytes = 0, total_bytes = 0, block_bytes = BLOCK * LOADS * sizeof(int4);
    CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    CUDA_CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
    size_t readers = min(free_bytes / 2, LARGEST_ARRAY) / block_bytes, bytes = readers * block_bytes;
    int *d_array;
    CUDA_CHECK(cudaMalloc(&d_array, bytes));
    CUDA_CHECK(cudaMemset(d_array, 1, bytes));

    int blocks = multiprocessors * BLOCKS_PER_SM;
    double flops = 2.0 * CHAINS * ROUNDS * BLOCK * blocks;
    Peaks peaks = {
        bytes / least_seconds([=] { read_all<<<readers, BLOCK>>>((const int4 *)d_array, d_array); }),
        flops / least_seconds([=] { multiply_and_add<<<blocks, BLOCK>>>(0.999f, d_array); }),
        flops / least_seconds([=] { multiply_and_add<<<blocks, BLOCK>>>(0.999, d_array); }),
        2.0 * 16 * 16 * 16 * ROUNDS * (BLOCK / 32) * blocks /
            least_seconds([=] { multiply_halves<<<blocks, BLOCK>>>((const half *)d_array, d_array); })};
    CUDA_CHECK(cudaFree(d_array));
    return peaks;
}
