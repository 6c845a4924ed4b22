/* A radix sort. Each pass sorts by one digit of the keys, from the lowest to the highest. In a pass every
 * block counts its keys by digit, a scan turns the counts into places, and every block moves its pairs there.
 */
#include "sort.h"

#include "cuda_check.h"

enum { BLOCK = 128, BITS = 4, DIGITS = 1 << BITS, PASSES = 32 / BITS };

typedef struct {
    int *keys, *values;
} Pairs;

__device__ static int digit_of(int key, int pass) {
    unsigned bits = key;
    return (bits >> pass * BITS) % DIGITS;
}

/* The table has a row for each digit, and a column for each block. */
__device__ static int *own_entry(int *table, int digit) { return &table[digit * gridDim.x + blockIdx.x]; }

__global__ void count_digits(const int *keys, int n, int pass, int *counts) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < n) atomicAdd(own_entry(counts, digit_of(keys[i], pass)), 1);
}

/* Exclusive prefix sums by one block, in which each thread has a stretch. */
__global__ void find_starts(const int *counts, int *starts, int n) {
    __shared__ int totals[BLOCK];
    int each = (n + BLOCK - 1) / BLOCK, first = threadIdx.x * each, end = min(first + each, n), sum = 0;
    for (int i = first; i < end; i++) sum += counts[i];
    totals[threadIdx.x] = sum;
    __syncthreads();
    sum = 0;
    for (int other = 0; other < threadIdx.x; other++) sum += totals[other];
    for (int i = first; i < end; sum += counts[i++]) starts[i] = sum;
}

__global__ void move_pairs(Pairs in, Pairs out, int n, int pass, int *starts) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= n) return;
    int digit = digit_of(in.keys[i], pass);

    int place = atomicAdd(own_entry(starts, digit), 1);

    out.keys[place] = in.keys[i];
    out.values[place] = in.values[i];
}

static int *device_ints(int n) {
    int *d_ints;
    CUDA_CHECK(cudaMalloc(&d_ints, n * sizeof(int)));
    CUDA_CHECK(cudaMemset(d_ints, 0, n * sizeof(int)));
    return d_ints;
}

void sort_pairs(int *h_keys, int *h_values, int n) {
    if (n == 0) return;
    int blocks = (n + BLOCK - 1) / BLOCK, entries = DIGITS * blocks;
    int *d_counts = device_ints(entries), *d_starts = device_ints(entries);
    Pairs in = {device_ints(n), device_ints(n)}, out = {device_ints(n), device_ints(n)};
    CUDA_CHECK(cudaMemcpy(in.keys, h_keys, n * sizeof(int), cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(in.values, h_values, n * sizeof(int), cudaMemcpyHostToDevice));

    for (int pass = 0; pass < PASSES; pass++) {
        count_digits<<<blocks, BLOCK>>>(in.keys, n, pass, d_counts);
        find_starts<<<1, BLOCK>>>(d_counts, d_starts, entries);
        move_pairs<<<blocks, BLOCK>>>(in, out, n, pass, d_starts);
        CUDA_CHECK(cudaGetLastError());

        Pairs emptied = in;
        in = out;
        out = emptied;
    }

    Pairs sorted = out;
    CUDA_CHECK(cudaMemcpy(h_keys, sorted.keys, n * sizeof(int), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaMemcpy(h_values, sorted.values, n * sizeof(int), cudaMemcpyDeviceToHost));
    int *on_device[] = {out.values, out.keys, in.values, in.keys, d_starts, d_counts};
    for (int *d_ints : on_device) CUDA_CHECK(cudaFree(d_ints));
}
