/* y = A x, at the speed of memory. What changed from the plain version:
 *
 * 1. A block takes a row, and neighbouring threads read neighbouring numbers of it. So a warp's load uses all
 *    that it fetches, and there are threads enough to keep memory busy.
 * 2. The threads' sums meet by shuffles, with one barrier for the whole row.
 * 3. Rank 0 uploads its stripe from where it already is. */
#include "matvec.h"

#include "cuda_check.h"
#include "host_memory.h"

#include <string.h>

enum { BLOCK = 256, LOADS = 4, WARP = 32, ROOT = 0 };
static const unsigned ALL_LANES = 0xFFFFFFFF;

/* One block for each row. */
__global__ void multiply_row(const double *__restrict__ matrix, const double *__restrict__ x, double *y,
                             int columns) {
    __shared__ double warp_sums[BLOCK / WARP];
    const double *row = matrix + (size_t)blockIdx.x * columns;
    int t = threadIdx.x;
    double sum = 0;
    /* __ldcs marks a number as read only once, which leaves the cache to x. */
#pragma unroll LOADS
    for (int column = t; column < columns; column += BLOCK) sum += __ldcs(&row[column]) * x[column];

    for (int offset = WARP / 2; offset > 0; offset /= 2) sum += __shfl_down_sync(ALL_LANES, sum, offset);
    if (t % WARP == 0) warp_sums[t / WARP] = sum;
    __syncthreads();
    if (t > 0) return;
    for (int warp = 1; warp < BLOCK / WARP; warp++) sum += warp_sums[warp];
    y[blockIdx.x] = sum;
}

static void multiply_on_gpu(const double *h_matrix, const double *h_x, double *h_y, int rows, int columns) {
    if (rows == 0) return;
    size_t x_bytes = columns * sizeof(double), y_bytes = rows * sizeof(double);
    double *d_matrix, *d_x, *d_y;
    CUDA_CHECK(cudaMalloc(&d_matrix, rows * x_bytes));
    CUDA_CHECK(cudaMalloc(&d_x, x_bytes));
    CUDA_CHECK(cudaMalloc(&d_y, y_bytes));
    CUDA_CHECK(cudaMemcpy(d_matrix, h_matrix, rows * x_bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(d_x, h_x, x_bytes, cudaMemcpyHostToDevice));

    multiply_row<<<rows, BLOCK>>>(d_matrix, d_x, d_y, columns);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(h_y, d_y, y_bytes, cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaFree(d_y));
    CUDA_CHECK(cudaFree(d_x));
    CUDA_CHECK(cudaFree(d_matrix));
}

void matvec(const double *matrix, const double *x, double *y, int rows, int columns, MPI_Comm comm) {
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);

    /* These count rows, which serves for both A and y once a row is an MPI type. */
    int *counts = HOST_ARRAY(int, ranks), *starts = HOST_ARRAY(int, ranks);
    for (int r = 0; r < ranks; r++) counts[r] = rows / ranks + (r < rows % ranks ? 1 : 0);
    for (int r = 1; r < ranks; r++) starts[r] = starts[r - 1] + counts[r - 1];
    int my_rows = counts[rank];
    counts[ROOT] = 0; /* it sends itself nothing */
    MPI_Datatype row_type;
    MPI_Type_contiguous(columns, MPI_DOUBLE, &row_type);
    MPI_Type_commit(&row_type);

    double *my_x = HOST_ARRAY(double, columns), *my_y = HOST_ARRAY(double, counts[rank]);
    double *my_matrix = HOST_ARRAY(double, (size_t)counts[rank] * columns);
    if (rank == ROOT) memcpy(my_x, x, columns * sizeof(double));
    MPI_Bcast(my_x, columns, MPI_DOUBLE, ROOT, comm);
    MPI_Scatterv(matrix, counts, starts, row_type, my_matrix, counts[rank], row_type, ROOT, comm);

    multiply_on_gpu(rank == ROOT ? matrix : my_matrix, my_x, rank == ROOT ? y : my_y, my_rows, columns);
    MPI_Gatherv(my_y, counts[rank], MPI_DOUBLE, y, counts, starts, MPI_DOUBLE, ROOT, comm);

    MPI_Type_free(&row_type);
    free(my_matrix);
    free(my_y);
    free(my_x);
    free(starts);
    free(counts);
}
