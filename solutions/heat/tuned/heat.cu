/* Heat spreading through a plate, at the speed of a copy. What changed from the plain version:
 *
 * 1. Rows are padded so that the owned cells of each begin on a cache line: no warp's store straddles one.
 * 2. A thread takes a run of cells down a column, and keeps them in registers as each other's neighbours.
 * 3. Only whether some cell still moves matters, not by how much: a block votes, and one thread reports. */
#include "heat.h"

#include "cuda_check.h"
#include "host_memory.h"

enum { BLOCK = 128, RUN = 8, LINE = 16 /* doubles in a cache line */ };

/* Sets *last_moving_step to `step` if a cell changes by `tolerance` or more. */
__global__ void average(const double *__restrict__ from, double *__restrict__ to, int rows, int columns,
                        size_t pitch, double tolerance, int step, int *last_moving_step) {
    int column = 1 + blockIdx.x * BLOCK + threadIdx.x, first_row = 1 + blockIdx.y * RUN;
    int count = min(RUN, rows + 1 - first_row);
    bool moving = false;
    if (column <= columns) {
        size_t at = first_row * pitch + column;
        double run[RUN + 2] = {}; /* with the cells above and below it */
#pragma unroll
        for (int i = 0; i < RUN + 2; i++)
            if (i < count + 2) run[i] = from[at - pitch + i * pitch];
#pragma unroll
        for (int i = 0; i < RUN; i++, at += pitch)
            if (i < count) {
                /* The threads on each side have just read these two, so the cache has them. */
                double mean = (run[i] + run[i + 2] + from[at - 1] + from[at + 1]) / 4;
                to[at] = mean;
                moving |= fabs(mean - run[i + 1]) >= tolerance;
            }
    }
    /* Writes to one address queue up, while reads of it come from the cache. */
    if (__syncthreads_or(moving) && threadIdx.x == 0 && *last_moving_step < step)
        atomicMax(last_moving_step, step);
}

/* Steps fill all the rest of the second array. */
__global__ void copy_border(const double *from, double *to, int rows, int columns, size_t pitch) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    size_t bottom = (rows + 1) * pitch + i, left = i * pitch, right = left + columns + 1;
    if (i <= columns + 1) to[i] = from[i], to[bottom] = from[bottom];
    if (i >= 1 && i <= rows) to[left] = from[left], to[right] = from[right];
}

/* Sends the row at d_edge to rank `to`, and puts the row from rank `from` at d_ghost. */
static void shift_row(const double *d_edge, int to, double *d_ghost, int from, int n, double *h_row,
                      MPI_Comm comm) {
    size_t bytes = n * sizeof(double);
    if (to != MPI_PROC_NULL) CUDA_CHECK(cudaMemcpy(h_row, d_edge, bytes, cudaMemcpyDeviceToHost));
    MPI_Sendrecv(h_row, n, MPI_DOUBLE, to, 0, h_row + n, n, MPI_DOUBLE, from, 0, comm, MPI_STATUS_IGNORE);
    if (from != MPI_PROC_NULL) CUDA_CHECK(cudaMemcpy(d_ghost, h_row + n, bytes, cudaMemcpyHostToDevice));
}

static bool has_settled(const int *d_last_moving_step, int step, MPI_Comm comm) {
    int last;
    CUDA_CHECK(cudaMemcpy(&last, d_last_moving_step, sizeof last, cudaMemcpyDeviceToHost));
    MPI_Allreduce(MPI_IN_PLACE, &last, 1, MPI_INT, MPI_MAX, comm);
    return last < step;
}

int diffuse(double *h_stripe, int rows, int columns, int most_steps, double tolerance, MPI_Comm comm) {
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    int up = rank > 0 ? rank - 1 : MPI_PROC_NULL, down = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;

    size_t pitch = (size_t)(columns + 2 + LINE - 1) / LINE * LINE, cells = (rows + 2) * pitch;
    size_t row_bytes = (columns + 2) * sizeof(double), pitch_bytes = pitch * sizeof(double);
    double *d_both, *h_rows = HOST_ARRAY(double, 2 * columns);
    int *d_last_moving_step;
    CUDA_CHECK(cudaMalloc(&d_both, (LINE + 2 * cells) * sizeof(double)));
    CUDA_CHECK(cudaMalloc(&d_last_moving_step, sizeof(int)));
    CUDA_CHECK(cudaMemset(d_last_moving_step, 0, sizeof(int)));
    double *d_now = d_both + LINE - 1, *d_spare = d_now + cells; /* column 1 is the one to align */
    CUDA_CHECK(
        cudaMemcpy2D(d_now, pitch_bytes, h_stripe, row_bytes, row_bytes, rows + 2, cudaMemcpyHostToDevice));
    copy_border<<<(max(rows, columns) + 2 + BLOCK - 1) / BLOCK, BLOCK>>>(d_now, d_spare, rows, columns,
                                                                         pitch);
    CUDA_CHECK(cudaGetLastError());

    dim3 grid((columns + BLOCK - 1) / BLOCK, (rows + RUN - 1) / RUN);
    int steps = 0;
    while (steps < most_steps) {
        if (ranks > 1 && steps > 0) {
            double *d_above = d_now + 1, *d_below = d_above + (rows + 1) * pitch;
            shift_row(d_above + pitch, up, d_below, down, columns, h_rows, comm);
            shift_row(d_below - pitch, down, d_above, up, columns, h_rows, comm);
        }
        steps++;
        average<<<grid, BLOCK>>>(d_now, d_spare, rows, columns, pitch, tolerance, steps, d_last_moving_step);
        CUDA_CHECK(cudaGetLastError());
        double *d_before = d_now;
        d_now = d_spare;
        d_spare = d_before;
        /* With a tolerance of 0 it never settles, so there is no need to ask. */
        if (tolerance > 0 && has_settled(d_last_moving_step, steps, comm)) break;
    }

    CUDA_CHECK(
        cudaMemcpy2D(h_stripe, row_bytes, d_now, pitch_bytes, row_bytes, rows + 2, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_last_moving_step));
    CUDA_CHECK(cudaFree(d_both));
    free(h_rows);
    return steps;
}
