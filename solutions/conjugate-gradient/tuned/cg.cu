/* Conjugate gradients, at the speed of memory. What changed from the plain version:
 *
 * 1. The matrix is stored in slices of 32 rows: first the first entry of each row, then the second of each,
 *    and so on. A thread still takes one row, but a warp's loads are now contiguous.
 * 2. Columns and values are in separate arrays, with no row numbers: 12 bytes for an entry, not 16.
 * 3. Each dot product is formed by the kernel that makes its vector: three launches an iteration, not six.
 * 4. With one rank, p never leaves the GPU. */
#include "cg.h"

#include "cuda_check.h"
#include "host_memory.h"

enum { BLOCK = 256, LOADS = 4, WARP = 32, ROOT = 0 };
static const unsigned ALL_LANES = 0xFFFFFFFF;

/* Slice s lies from start[s] up to start[s + 1]. Its rows are padded with zeros to the length of the longest,
 * so this suits matrices whose neighbouring rows are about equally long. */
typedef struct {
    size_t *start;
    int *columns;
    double *values;
} Slices;

/* Each kernel that adds to one of these clears the other, which saves two fills an iteration. */
typedef struct {
    double pq, rr;
} Totals;

/* Every thread of the block must call this. */
__device__ static void add_to_total(double *total, double sum) {
    __shared__ double warp_sums[BLOCK / WARP];
    for (int offset = WARP / 2; offset > 0; offset /= 2) sum += __shfl_down_sync(ALL_LANES, sum, offset);
    if (threadIdx.x % WARP == 0) warp_sums[threadIdx.x / WARP] = sum;
    __syncthreads();
    if (threadIdx.x > 0) return;
    for (int warp = 1; warp < BLOCK / WARP; warp++) sum += warp_sums[warp];
    atomicAdd(total, sum);
}

/* q = A p, and p . q, for the stripe of n rows from row `first`. */
__global__ void multiply(Slices a, const double *__restrict__ whole_p, double *q, int first, int n,
                         Totals *totals) {
    int row = blockIdx.x * BLOCK + threadIdx.x;
    double product = 0;
    if (row < n) {
        size_t begin = a.start[row / WARP];
        int length = (a.start[row / WARP + 1] - begin) / WARP;
        const int *columns = a.columns + begin + row % WARP;
        const double *values = a.values + begin + row % WARP;
        double sum = 0;
        /* __ldcs marks a number as read only once, which leaves the cache to p. */
#pragma unroll LOADS
        for (int e = 0; e < length; e++, columns += WARP, values += WARP)
            sum += __ldcs(values) * whole_p[__ldcs(columns)];
        q[row] = sum;
        product = whole_p[first + row] * sum;
    }
    if (row == 0) totals->rr = 0;
    add_to_total(&totals->pq, product);
}

/* r -= alpha q, and r . r. Each thread takes LOADS numbers. */
__global__ void update_residual(double *__restrict__ r, const double *__restrict__ q, double alpha, int n,
                                Totals *totals) {
    int start = blockIdx.x * BLOCK * LOADS + threadIdx.x;
    double fresh[LOADS] = {}, sum = 0;
    for (int load = 0, i = start; load < LOADS; load++, i += BLOCK)
        if (i < n) fresh[load] = r[i] - alpha * q[i];
    for (int load = 0, i = start; load < LOADS; load++, i += BLOCK) {
        if (i < n) r[i] = fresh[load];
        sum += fresh[load] * fresh[load];
    }
    if (start == 0) totals->pq = 0;
    add_to_total(&totals->rr, sum);
}

/* x += alpha p, and then p = r + beta p. x has waited until now so that p is read only once. */
__global__ void advance(double *__restrict__ x, double *__restrict__ p, const double *__restrict__ r,
                        double alpha, double beta, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= n) return;
    double direction = p[i];
    x[i] += alpha * direction;
    p[i] = r[i] + beta * direction;
}

/* A new array on the device: a copy of h_items, or zeros if that is NULL. */
template <typename Item> static Item *device_array(const Item *h_items, size_t count) {
    Item *d_items = NULL;
    if (count == 0) return NULL;
    CUDA_CHECK(cudaMalloc(&d_items, count * sizeof(Item)));
    CUDA_CHECK(h_items ? cudaMemcpy(d_items, h_items, count * sizeof(Item), cudaMemcpyHostToDevice)
                       : cudaMemset(d_items, 0, count * sizeof(Item)));
    return d_items;
}

/* Counts the entries of each of the n rows from row `first`, and stores them too if `slices` is given. */
static int *deal_entries(const Matrix *matrix, int first, int n, const Slices *slices) {
    int *lengths = HOST_ARRAY(int, n);
    for (int e = 0; e < matrix->entry_count; e++) {
        Entry entry = matrix->entries[e];
        int images = matrix->symmetric && entry.row != entry.column ? 2 : 1;
        for (int image = 0; image < images; image++) {
            int row = (image == 0 ? entry.row : entry.column) - first;
            if (row < 0 || row >= n) continue;
            size_t turn = lengths[row]++;
            if (!slices) continue;
            size_t at = slices->start[row / WARP] + turn * WARP + row % WARP;
            slices->columns[at] = image == 0 ? entry.column : entry.row;
            slices->values[at] = entry.value;
        }
    }
    return lengths;
}

static Slices upload_slices(const Matrix *matrix, int first, int n) {
    int count = (n + WARP - 1) / WARP, *lengths = deal_entries(matrix, first, n, NULL);
    size_t *start = HOST_ARRAY(size_t, count + 1);
    for (int row = 0; row < n; row++)
        start[row / WARP + 1] = max(start[row / WARP + 1], start[row / WARP] + (size_t)lengths[row] * WARP);
    size_t places = start[count];
    Slices h_a = {start, HOST_ARRAY(int, places), HOST_ARRAY(double, places)};
    free(deal_entries(matrix, first, n, &h_a));

    Slices d_a = {device_array(start, count + 1), device_array(h_a.columns, places),
                  device_array(h_a.values, places)};
    free(h_a.values);
    free(h_a.columns);
    free(start);
    free(lengths);
    return d_a;
}

/* Never 0, which a launch would refuse: a rank may have no rows. */
static int blocks_for(int n, int per_block) { return max((n + per_block - 1) / per_block, 1); }

/* Waits for the kernel that was just launched, and adds up its total over the ranks. */
static double collect(const double *d_total, MPI_Comm comm) {
    double total;
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(&total, d_total, sizeof total, cudaMemcpyDeviceToHost));
    MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_SUM, comm);
    return total;
}

int conjugate_gradient(const Matrix *matrix, const double *b, double *x, double tolerance,
                       int most_iterations, MPI_Comm comm) {
    int rank, ranks, size = matrix->size;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    int *counts = HOST_ARRAY(int, ranks), *starts = HOST_ARRAY(int, ranks);
    for (int r = 0; r < ranks; r++) {
        counts[r] = size / ranks + (r < size % ranks ? 1 : 0);
        starts[r] = r * (size / ranks) + min(r, size % ranks);
    }
    int first = starts[rank], n = counts[rank];
    int blocks = blocks_for(n, BLOCK), fewer_blocks = blocks_for(n, BLOCK * LOADS);

    Slices d_a = upload_slices(matrix, first, n);
    double *d_x = device_array<double>(NULL, n), *d_q = device_array<double>(NULL, n);
    double *d_r = device_array(b + first, n), *d_whole_p = device_array(b, size), *d_p = d_whole_p + first;
    Totals *d_totals = device_array<Totals>(NULL, 1);
    double *h_stripe = HOST_ARRAY(double, n), *h_whole_p = HOST_ARRAY(double, size);

    update_residual<<<fewer_blocks, BLOCK>>>(d_r, d_q, 0, n, d_totals);
    double rr = collect(&d_totals->rr, comm), goal = tolerance * tolerance * rr;
    int iterations = 0;
    for (; rr > goal && iterations < most_iterations; iterations++) {
        if (ranks > 1 && iterations > 0) {
            CUDA_CHECK(cudaMemcpy(h_stripe, d_p, n * sizeof(double), cudaMemcpyDeviceToHost));
            MPI_Allgatherv(h_stripe, n, MPI_DOUBLE, h_whole_p, counts, starts, MPI_DOUBLE, comm);
            CUDA_CHECK(cudaMemcpy(d_whole_p, h_whole_p, size * sizeof(double), cudaMemcpyHostToDevice));
        }
        multiply<<<blocks, BLOCK>>>(d_a, d_whole_p, d_q, first, n, d_totals);
        double alpha = rr / collect(&d_totals->pq, comm), old_rr = rr;
        update_residual<<<fewer_blocks, BLOCK>>>(d_r, d_q, alpha, n, d_totals);
        rr = collect(&d_totals->rr, comm);
        advance<<<blocks, BLOCK>>>(d_x, d_p, d_r, alpha, rr / old_rr, n);
        CUDA_CHECK(cudaGetLastError());
    }
    CUDA_CHECK(cudaMemcpy(h_stripe, d_x, n * sizeof(double), cudaMemcpyDeviceToHost));
    MPI_Gatherv(h_stripe, n, MPI_DOUBLE, x, counts, starts, MPI_DOUBLE, ROOT, comm);

    void *on_device[] = {d_totals, d_whole_p, d_r, d_q, d_x, d_a.values, d_a.columns, d_a.start};
    for (void *d_items : on_device) CUDA_CHECK(cudaFree(d_items));
    free(h_whole_p);
    free(h_stripe);
    free(starts);
    free(counts);
    return iterations;
}
