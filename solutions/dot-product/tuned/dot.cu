/* The dot product of two vectors, at the speed of memory. What changed from the plain version:
 *
 * 1. A thread adds up many products in a register, and reads two numbers with each load.
 * 2. Shuffles take the place of the tree in shared memory.
 * 3. Each block adds its sum to the total on the GPU, so one number comes back.
 * 4. Rank 0 uploads its stripe from where it already is. */
#include "dot.h"

#include "cuda_check.h"
#include "host_memory.h"

enum { BLOCK = 256, LOADS = 4, MOST_BLOCKS = 65536, WARP = 32, ROOT = 0 };
static const unsigned ALL_LANES = 0xFFFFFFFF;

__device__ static double thread_products(const double *a, const double *b, int n) {
    const double2 *a_pairs = (const double2 *)a, *b_pairs = (const double2 *)b;
    int pairs = n / 2;
    double sum = n % 2 == 1 && blockIdx.x == 0 && threadIdx.x == 0 ? a[n - 1] * b[n - 1] : 0;
    for (int i = blockIdx.x * BLOCK * LOADS + threadIdx.x; i < pairs; i += gridDim.x * BLOCK * LOADS) {
        /* All the loads are asked for before any is used, so that their waits overlap. */
        double2 from_a[LOADS] = {}, from_b[LOADS] = {};
#pragma unroll
        for (int load = 0; load < LOADS; load++)
            if (i + load * BLOCK < pairs) {
                from_a[load] = __ldcs(&a_pairs[i + load * BLOCK]);
                from_b[load] = __ldcs(&b_pairs[i + load * BLOCK]);
            }
#pragma unroll
        for (int load = 0; load < LOADS; load++)
            sum += from_a[load].x * from_b[load].x + from_a[load].y * from_b[load].y;
    }
    return sum;
}

__global__ void add_products(const double *a, const double *b, int n, double *total) {
    __shared__ double warp_sums[BLOCK / WARP];
    double sum = thread_products(a, b, n);
    for (int offset = WARP / 2; offset > 0; offset /= 2) sum += __shfl_down_sync(ALL_LANES, sum, offset);
    if (threadIdx.x % WARP == 0) warp_sums[threadIdx.x / WARP] = sum;
    __syncthreads();
    if (threadIdx.x > 0) return;
    for (int warp = 1; warp < BLOCK / WARP; warp++) sum += warp_sums[warp];
    atomicAdd(total, sum);
}

static double dot_on_gpu(const double *h_a, const double *h_b, int n) {
    if (n == 0) return 0;
    size_t bytes = n * sizeof(double);
    double *d_a, *d_b, *d_total, total;
    CUDA_CHECK(cudaMalloc(&d_a, bytes));
    CUDA_CHECK(cudaMalloc(&d_b, bytes));
    CUDA_CHECK(cudaMalloc(&d_total, sizeof total));
    CUDA_CHECK(cudaMemcpy(d_a, h_a, bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(d_b, h_b, bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemset(d_total, 0, sizeof total));

    int blocks = min((n - 1) / (2 * LOADS * BLOCK) + 1, MOST_BLOCKS);
    add_products<<<blocks, BLOCK>>>(d_a, d_b, n, d_total);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(&total, d_total, sizeof total, cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaFree(d_total));
    CUDA_CHECK(cudaFree(d_b));
    CUDA_CHECK(cudaFree(d_a));
    return total;
}

double dot_product(const double *a, const double *b, int n, MPI_Comm comm) {
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    MPI_Bcast(&n, 1, MPI_INT, ROOT, comm);

    int *counts = HOST_ARRAY(int, ranks), *starts = HOST_ARRAY(int, ranks);
    for (int r = 0; r < ranks; r++) counts[r] = n / ranks + (r < n % ranks ? 1 : 0);
    for (int r = 1; r < ranks; r++) starts[r] = starts[r - 1] + counts[r - 1];
    int my_count = counts[rank];
    counts[ROOT] = 0; /* it sends itself nothing */

    double *my_a = HOST_ARRAY(double, counts[rank]), *my_b = HOST_ARRAY(double, counts[rank]);
    MPI_Scatterv(a, counts, starts, MPI_DOUBLE, my_a, counts[rank], MPI_DOUBLE, ROOT, comm);
    MPI_Scatterv(b, counts, starts, MPI_DOUBLE, my_b, counts[rank], MPI_DOUBLE, ROOT, comm);

    double my_sum = rank == ROOT ? dot_on_gpu(a, b, my_count) : dot_on_gpu(my_a, my_b, my_count), total = 0;
    MPI_Reduce(&my_sum, &total, 1, MPI_DOUBLE, MPI_SUM, ROOT, comm);

    free(my_b);
    free(my_a);
    free(starts);
    free(counts);
    return total;
}
