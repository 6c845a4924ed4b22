/* Conjugate gradients. Each rank keeps a stripe of the matrix's rows on its GPU, with the same stripe of each
 * vector. Only the search direction p is needed whole, since a row may have an entry in any column. */
#include "cg.h"

#include "cuda_check.h"
#include "host_memory.h"

enum { BLOCK = 128, WARP = 32, ROOT = 0 };
static const unsigned ALL_LANES = 0xFFFFFFFF;

/* Never 0, which a launch would refuse: a rank may have no rows. */
static int blocks_for(int n) { return n > 0 ? (n + BLOCK - 1) / BLOCK : 1; }

/* A new array on the device: a copy of h_items, or zeros if that is NULL. */
static void *device_array(const void *h_items, size_t bytes) {
    void *d_items = NULL;
    if (bytes == 0) return NULL;
    CUDA_CHECK(cudaMalloc(&d_items, bytes));
    CUDA_CHECK(h_items ? cudaMemcpy(d_items, h_items, bytes, cudaMemcpyHostToDevice)
                       : cudaMemset(d_items, 0, bytes));
    return d_items;
}

/* Each warp adds up its products by shuffles, and its first lane adds them to the total. */
__global__ void add_products(const double *u, const double *v, int n, double *total) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    double sum = u[i] * v[i];
    for (int offset = WARP / 2; offset > 0; offset /= 2) sum += __shfl_down_sync(ALL_LANES, sum, offset);
    if (threadIdx.x % WARP == 0) atomicAdd(total, sum);
}

static double stripe_dot(const double *d_u, const double *d_v, int n, double *d_total) {
    double total;
    CUDA_CHECK(cudaMemset(d_total, 0, sizeof total));
    add_products<<<blocks_for(n), BLOCK>>>(d_u, d_v, n, d_total);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(&total, d_total, sizeof total, cudaMemcpyDeviceToHost));
    return total;
}

static double sum_over_ranks(double value, MPI_Comm comm) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, comm);
    return value;
}

/* The stripe of n rows from row `first`, on the device. */
static CompressedRows upload_rows(const Matrix *matrix, int first, int n) {
    Entry *mine = HOST_ARRAY(Entry, 2 * matrix->entry_count);
    int count = 0;
    for (int e = 0; e < matrix->entry_count; e++) {
        int i = matrix->entries[e].row, j = matrix->entries[e].column;
        double value = matrix->entries[e].value;
        if (i >= first && i < first + n) {
            mine[count++] = Entry{i - first, j - first, value};
        }
    }
    CompressedRows h_rows = compress_rows(n, mine, count), d_rows = h_rows;
    d_rows.start = (int *)device_array(h_rows.start, (n + 1) * sizeof(int));
    d_rows.entries = (Entry *)device_array(h_rows.entries, count * sizeof(Entry));
    free(h_rows.entries);
    free(h_rows.start);
    free(mine);
    return d_rows;
}

/* q = A p, with one thread for each row of the stripe. */
__global__ void multiply(CompressedRows a, const double *whole_p, double *q) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= a.count) return;
    int begin = a.start[row], end = a.start[row + 1];
    for (int entry = begin; entry < end; entry++)
        q[row] += a.entries[entry].value * whole_p[a.entries[entry].column];
}

/* out = u + factor * v */
__global__ void add_multiple(double *out, const double *u, double factor, const double *v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = u[i] + factor * v[i];
}

int conjugate_gradient(const Matrix *matrix, const double *b, double *x, double tolerance,
                       int most_iterations, MPI_Comm comm) {
    int rank, ranks, size = matrix->size;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    int *counts = HOST_ARRAY(int, ranks), *starts = HOST_ARRAY(int, ranks);
    for (int r = 0; r < ranks; r++) counts[r] = size / ranks + (r < size % ranks ? 1 : 0);
    for (int r = 1; r < ranks; r++) starts[r] = starts[r - 1] + counts[r - 1];
    int first = starts[rank], n = counts[rank], blocks = blocks_for(n);
    size_t bytes = n * sizeof(double), whole_bytes = size * sizeof(double);

    CompressedRows d_a = upload_rows(matrix, first, n);
    double *d_x = (double *)device_array(NULL, bytes), *d_q = (double *)device_array(NULL, bytes);
    double *d_r = (double *)device_array(b + first, bytes),
           *d_total = (double *)device_array(NULL, sizeof(double));
    double *d_whole_p = (double *)device_array(b, whole_bytes), *d_p = d_whole_p + first;
    double *h_whole_p = HOST_ARRAY(double, size), *h_stripe = HOST_ARRAY(double, n);

    double rr = sum_over_ranks(stripe_dot(d_r, d_r, n, d_total), comm), goal = tolerance * tolerance * rr;
    int iterations = 0;
    for (; rr > goal && iterations < most_iterations; iterations++) {
        multiply<<<blocks, BLOCK>>>(d_a, d_whole_p, d_q);
        double alpha = rr / stripe_dot(d_p, d_q, n, d_total);
        add_multiple<<<blocks, BLOCK>>>(d_x, d_x, alpha, d_p, n);
        add_multiple<<<blocks, BLOCK>>>(d_r, d_r, -alpha, d_q, n);

        double old_rr = rr;
        rr = sum_over_ranks(stripe_dot(d_r, d_r, n, d_total), comm);
        add_multiple<<<blocks, BLOCK>>>(d_p, d_r, rr / old_rr, d_p, n);
        CUDA_CHECK(cudaGetLastError());

        CUDA_CHECK(cudaMemcpy(h_stripe, d_p, bytes, cudaMemcpyDeviceToHost));
        MPI_Allgatherv(h_stripe, n, MPI_DOUBLE, h_whole_p, counts, starts, MPI_DOUBLE, comm);
        CUDA_CHECK(cudaMemcpy(d_whole_p, h_whole_p, whole_bytes, cudaMemcpyHostToDevice));
    }
    CUDA_CHECK(cudaMemcpy(h_stripe, d_x, bytes, cudaMemcpyDeviceToHost));
    MPI_Gatherv(h_stripe, n, MPI_DOUBLE, x, counts, starts, MPI_DOUBLE, ROOT, comm);

    void *on_device[] = {d_whole_p, d_total, d_r, d_q, d_x, d_a.entries, d_a.start};
    for (void *d_items : on_device) CUDA_CHECK(cudaFree(d_items));
    free(h_stripe);
    free(h_whole_p);
    free(starts);
    free(counts);
    return iterations;
}
