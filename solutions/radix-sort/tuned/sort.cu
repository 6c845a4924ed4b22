/* A radix sort after Adinets and Merrill's Onesweep. What changed from the plain version:
 *
 * 1. A digit has 8 bits, so there are four passes and not eight.
 * 2. A warp ranks 32 keys with eight votes, where each thread used to count its way along the block.
 * 3. A block sorts its tile in shared memory first, so that its stores are to runs of neighbouring places.
 * 4. One kernel counts for all the passes. In a pass, a tile learns where it begins from the tiles before it,
 *    so the keys are read only once. */
#include "sort.h"

#include "cuda_check.h"

#include <limits.h>

enum { WARP = 32, BLOCK = 256, ITEMS = 32, BLOCKS_EACH = 2, WARPS = BLOCK / WARP, TILE = BLOCK * ITEMS };
enum { BITS = 8, DIGITS = 1 << BITS, PASSES = 32 / BITS, COUNTING_BLOCKS = 1024 };
static const unsigned ALL_LANES = 0xFFFFFFFF;

/* What a tile publishes for each digit: a count, and above it what the count is of. 0 is nothing yet. */
enum { OWN_COUNT = 1 << 29, RUNNING_COUNT = 1 << 30, COUNT_BITS = OWN_COUNT - 1 };

typedef struct {
    int *keys, *values;
} Pairs;

/* All of it starts at 0. */
typedef struct {
    int totals[PASSES][DIGITS], tiles_taken[PASSES];
} Tallies;

__device__ static int digit_of(int key, int pass) {
    return (unsigned)(key ^ INT_MIN) >> pass * BITS & DIGITS - 1;
}

/* The pairs that fill up the last tile are sorted to the very end. */
__global__ void pad(Pairs pairs, int from) {
    pairs.keys[from + blockIdx.x] = INT_MAX;
    pairs.values[from + blockIdx.x] = 0;
}

__global__ void count_digits(const int4 *__restrict__ keys, int fours, Tallies *tallies) {
    __shared__ int counts[PASSES][DIGITS];
    for (int pass = 0; pass < PASSES; pass++) counts[pass][threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * DIGITS + threadIdx.x; i < fours; i += gridDim.x * DIGITS) {
        int4 four = keys[i];
        for (int pass = 0; pass < PASSES; pass++) {
            atomicAdd(&counts[pass][digit_of(four.x, pass)], 1);
            atomicAdd(&counts[pass][digit_of(four.y, pass)], 1);
            atomicAdd(&counts[pass][digit_of(four.z, pass)], 1);
            atomicAdd(&counts[pass][digit_of(four.w, pass)], 1);
        }
    }
    __syncthreads();
    for (int pass = 0; pass < PASSES; pass++)
        atomicAdd(&tallies->totals[pass][threadIdx.x], counts[pass][threadIdx.x]);
}

/* The sum of `value` over the threads before this one. The whole block calls it. */
__device__ static int sum_before(int value, int *warp_sums) {
    int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, sum = value;
    for (int offset = 1; offset < WARP; offset *= 2) {
        int before = __shfl_up_sync(ALL_LANES, sum, offset);
        if (lane >= offset) sum += before;
    }
    if (lane == WARP - 1) warp_sums[warp] = sum;
    __syncthreads();
    for (int other = 0; other < DIGITS / WARP; other++) sum += other < warp ? warp_sums[other] : 0;
    return sum - value;
}

/* Each digit's total becomes its first place in the output. */
__global__ void find_starts(Tallies *tallies) {
    __shared__ int warp_sums[DIGITS / WARP];
    int *total = &tallies->totals[blockIdx.x][threadIdx.x];
    *total = sum_before(*total, warp_sums);
}

/* The lanes take the next places for their digits, in the lanes' order. */
__device__ static int take_place(int digit, int *next_places) {
    unsigned peers = ALL_LANES;
    for (int bit = 0; bit < BITS; bit++) {
        bool is_set = digit >> bit & 1;
        unsigned set = __ballot_sync(ALL_LANES, is_set);
        peers &= is_set ? set : ~set;
    }
    int leader = 31 - __clz(peers), lane = threadIdx.x % WARP, first = 0;
    if (lane == leader) first = atomicAdd(&next_places[digit], __popc(peers));
    return __shfl_sync(ALL_LANES, first, leader) + __popc(peers & (1U << lane) - 1);
}

/* How many keys of this thread's digit are in the tiles before this one. Those tiles have all started. */
__device__ static int look_back(volatile int *notices, int tile, int count) {
    int before = 0;
    for (int other = tile - 1, seen = 0; other >= 0 && seen < RUNNING_COUNT; other--) {
        do seen = notices[other * DIGITS];
        while (seen == 0);
        before += seen & COUNT_BITS;
    }
    notices[tile * DIGITS] = RUNNING_COUNT | (before + count);
    return before;
}

__global__ void __launch_bounds__(BLOCK, BLOCKS_EACH)
    sweep(Pairs in, Pairs out, int pass, Tallies *tallies, volatile int *notices) {
    extern __shared__ int2 sorted[];
    __shared__ int tile, places[WARPS][DIGITS], shifts[DIGITS], warp_sums[WARPS];
    int t = threadIdx.x, warp = t / WARP;
    if (t == 0) tile = atomicAdd(&tallies->tiles_taken[pass], 1);
    for (int digit = t % WARP; digit < DIGITS; digit += WARP) places[warp][digit] = 0;
    __syncthreads();

    int first = tile * TILE + warp * WARP * ITEMS + t % WARP, keys[ITEMS], values[ITEMS];
    for (int i = 0; i < ITEMS; i++) keys[i] = in.keys[first + i * WARP];
    for (int i = 0; i < ITEMS; i++) values[i] = in.values[first + i * WARP];
    for (int i = 0; i < ITEMS; i++) atomicAdd(&places[warp][digit_of(keys[i], pass)], 1);
    __syncthreads();

    /* Thread t looks after digit t. It turns the warps' counts into their first places in the tile. */
    int count = 0;
    for (int w = 0; w < WARPS && t < DIGITS; w++) count += places[w][t];
    if (t < DIGITS) notices[tile * DIGITS + t] = OWN_COUNT | count;
    int start = sum_before(count, warp_sums);
    for (int w = 0, next = start; w < WARPS && t < DIGITS; w++) {
        int own = places[w][t];
        places[w][t] = next;
        next += own;
    }
    __syncthreads();

#pragma unroll
    for (int i = 0; i < ITEMS; i++)
        sorted[take_place(digit_of(keys[i], pass), places[warp])] = int2{keys[i], values[i]};
    if (t < DIGITS) shifts[t] = tallies->totals[pass][t] + look_back(notices + t, tile, count) - start;
    __syncthreads();

    for (int i = 0; i < ITEMS; i++) {
        int2 pair = sorted[i * BLOCK + t];
        int place = i * BLOCK + t + shifts[digit_of(pair.x, pass)];
        out.keys[place] = pair.x;
        out.values[place] = pair.y;
    }
}

void sort_pairs(int *h_keys, int *h_values, int n) {
    if (n == 0) return;
    int tiles = (n + TILE - 1) / TILE, padded = tiles * TILE, *d_all, shared_bytes = TILE * sizeof(int2);
    size_t bytes = n * sizeof(int), zero_bytes = sizeof(Tallies) + PASSES * tiles * DIGITS * sizeof(int);
    Tallies *d_tallies; /* and after them, each pass's notices */
    CUDA_CHECK(cudaMalloc(&d_all, 4 * (size_t)padded * sizeof(int)));
    CUDA_CHECK(cudaMalloc(&d_tallies, zero_bytes));
    CUDA_CHECK(cudaFuncSetAttribute(sweep, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
    Pairs both[] = {{d_all, d_all + padded}, {d_all + 2 * padded, d_all + 3 * padded}};
    CUDA_CHECK(cudaMemcpy(both[0].keys, h_keys, bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(both[0].values, h_values, bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemset(d_tallies, 0, zero_bytes));

    if (padded > n) pad<<<padded - n, 1>>>(both[0], n);
    count_digits<<<min(tiles, COUNTING_BLOCKS), DIGITS>>>((const int4 *)both[0].keys, padded / 4, d_tallies);
    find_starts<<<PASSES, DIGITS>>>(d_tallies);
    for (int pass = 0; pass < PASSES; pass++)
        sweep<<<tiles, BLOCK, shared_bytes>>>(both[pass % 2], both[1 - pass % 2], pass, d_tallies,
                                              (int *)(d_tallies + 1) + pass * tiles * DIGITS);
    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaMemcpy(h_keys, both[0].keys, bytes, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaMemcpy(h_values, both[0].values, bytes, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_tallies));
    CUDA_CHECK(cudaFree(d_all));
}
