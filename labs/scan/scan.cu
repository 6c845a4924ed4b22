/* Prefix sums of any length. Each block scans its own numbers and notes their total. The totals are scanned
 * in the same way, which tells each block what comes before it. */
#include "scan.h"

#include "cuda_check.h"

enum { BLOCK = 128 };

static int blocks_for(int n) { return (n + BLOCK - 1) / BLOCK; }

/* After the round with some `step`, each slot has the sum of the 2 * step numbers that end there. */
__global__ void scan_blocks(const int *in, int *out, int *totals, int n) {
    __shared__ int sums[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    int count = min(BLOCK, n - (int)blockIdx.x * BLOCK);
    int own = t < count ? in[i] : 0;
    sums[t] = own;
    __syncthreads();

    for (int step = 1; step <= count / 2; step *= 2) {
        bool has_partner = t >= step;
        if (has_partner) sums[t] += sums[t - step];
        __syncthreads();
    }

    if (t == count - 1) totals[blockIdx.x] = sums[t];
    if (t >= count) return;
    out[i] = sums[t] - own;
}

__global__ void add_offsets(int *out, const int *offsets, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < n) out[i] += offsets[blockIdx.x];
}

static void scan(const int *d_in, int *d_out, int n) {
    int blocks = blocks_for(n), *d_totals;
    CUDA_CHECK(cudaMalloc(&d_totals, blocks * sizeof(int)));
    scan_blocks<<<blocks, BLOCK>>>(d_in, d_out, d_totals, n);
    if (blocks > 1) {
        add_offsets<<<blocks - 1, BLOCK>>>(d_out + BLOCK, d_totals, n - BLOCK);
    }
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaFree(d_totals));
}

static int *upload(const int *h_numbers, int n) {
    int *d_numbers;
    CUDA_CHECK(cudaMalloc(&d_numbers, n * sizeof(int)));
    CUDA_CHECK(cudaMemcpy(d_numbers, h_numbers, n * sizeof(int), cudaMemcpyHostToDevice));
    return d_numbers;
}

void prefix_sums(const int *h_in, int *h_out, int n) {
    if (n == 0) return;
    int *d_numbers = upload(h_in, n);
    scan(d_numbers, d_numbers, n);
    CUDA_CHECK(cudaMemcpy(h_out, d_numbers, n * sizeof(int), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_numbers));
}

__global__ void mark_positive(const int *in, int *marks, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < n) marks[i] = in[i] > 0;
}

/* A number's place is how many are kept before it. */
__global__ void move_positive(const int *in, const int *places, int *out, int *kept, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= n) return;
    if (in[i] > 0) out[places[i]] = in[i];

    if (i == n - 1) *kept = places[i];
}

int keep_positive(const int *h_in, int *h_out, int n) {
    if (n == 0) return 0;
    int *d_in = upload(h_in, n), *d_places, *d_out, *d_kept, kept;
    CUDA_CHECK(cudaMalloc(&d_places, n * sizeof(int)));
    CUDA_CHECK(cudaMalloc(&d_out, n * sizeof(int)));
    CUDA_CHECK(cudaMalloc(&d_kept, sizeof(int)));

    mark_positive<<<blocks_for(n), BLOCK>>>(d_in, d_places, n);
    scan(d_places, d_places, n);
    move_positive<<<blocks_for(n), BLOCK>>>(d_in, d_places, d_out, d_kept, n);
    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaMemcpy(&kept, d_kept, sizeof kept, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaMemcpy(h_out, d_out, kept * sizeof(int), cudaMemcpyDeviceToHost));
    int *on_device[] = {d_kept, d_out, d_places, d_in};
    for (int *d_numbers : on_device) CUDA_CHECK(cudaFree(d_numbers));
    return kept;
}
