/* Heat spreading through a plate, faster than it could be copied. What changed from the plain version:
 *
 * 1. Rows are padded so that the owned cells of each begin on a cache line.
 * 2. A thread goes down a column, and keeps the cells above in registers. Those beside it come by shuffles.
 * 3. Up to four steps are taken in one pass, each a row behind the one before. So the plate is read and
 * written once for four steps. This needs four ghost rows, so with several ranks a pass takes one step.
 * 4. Only whether some cell still moves matters, not by how much: one lane of a warp reports that. */
#include "heat.h"

#include "cuda_check.h"
#include "host_memory.h"

enum { WARP = 32, BLOCK = 256, RUN = 64, FUSED = 4, LINE = 16 /* doubles in a cache line */ };
/* Each step spoils one more lane at both ends of a warp, so warps overlap. */
enum { KEPT = WARP - 2 * FUSED, BATCH = 4 /* rows that are loaded together */ };
static const unsigned ALL_LANES = 0xFFFFFFFF;

typedef struct {
    int rows, columns;
    size_t pitch;
    double tolerance;
    int *last_moving_step; /* in which a cell changed by the tolerance or more */
} Plate;

/* Takes `steps` steps, after the `done` that there have been. */
__global__ void average(const double *__restrict__ from, double *__restrict__ to, Plate plate, int done,
                        int steps) {
    int lane = threadIdx.x % WARP, left = 1 + (blockIdx.x * BLOCK + threadIdx.x) / WARP * KEPT;
    if (left > plate.columns) return;
    int column = left + lane - FUSED, first = 1 + blockIdx.y * RUN, last = min(first + RUN - 1, plate.rows);
    bool is_owned = column >= 1 && column <= plate.columns;
    bool is_kept = is_owned && lane >= FUSED && lane < FUSED + KEPT;
    from += min(max(column, 0), plate.columns + 1);

    double above[FUSED] = {}, here[FUSED] = {}; /* before each step */
    int moving = 0;
    for (int top = first - FUSED; top <= last + FUSED; top += BATCH) {
        double cells[BATCH];
        for (int i = 0; i < BATCH; i++) cells[i] = from[min(max(top + i, 0), plate.rows + 1) * plate.pitch];
        for (int i = 0; i < BATCH; i++) {
            double below = cells[i];
            for (int step = 0; step < FUSED; step++) {
                int row = top + i - 1 - step;
                double mean = (above[step] + below + __shfl_up_sync(ALL_LANES, here[step], 1) +
                               __shfl_down_sync(ALL_LANES, here[step], 1)) /
                              4;
                bool changes = is_owned && step < steps && row >= 1 && row <= plate.rows;
                if (changes && row >= first && row <= last && fabs(mean - here[step]) >= plate.tolerance)
                    moving = max(moving, done + step + 1);
                above[step] = here[step], here[step] = below;
                below = changes ? mean : above[step];
            }
            int row = top + i - FUSED;
            if (is_kept && row >= first && row <= last) to[row * plate.pitch + column] = below;
        }
    }
    moving = is_kept ? moving : 0;
    for (int offset = WARP / 2; offset > 0; offset /= 2)
        moving = max(moving, __shfl_xor_sync(ALL_LANES, moving, offset));
    /* Writes to one address queue up, while reads of it come from the cache. */
    if (lane == 0 && *plate.last_moving_step < moving) atomicMax(plate.last_moving_step, moving);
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

static int last_moving_step(Plate plate, MPI_Comm comm) {
    int last;
    CUDA_CHECK(cudaMemcpy(&last, plate.last_moving_step, sizeof last, cudaMemcpyDeviceToHost));
    MPI_Allreduce(MPI_IN_PLACE, &last, 1, MPI_INT, MPI_MAX, comm);
    return last;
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

    Plate plate = {rows, columns, pitch, tolerance, d_last_moving_step};
    int across = BLOCK / WARP * KEPT, steps = 0;
    dim3 grid((columns + across - 1) / across, (rows + RUN - 1) / RUN);
    while (steps < most_steps) {
        if (ranks > 1 && steps > 0) {
            double *d_above = d_now + 1, *d_below = d_above + (rows + 1) * pitch;
            shift_row(d_above + pitch, up, d_below, down, columns, h_rows, comm);
            shift_row(d_below - pitch, down, d_above, up, columns, h_rows, comm);
        }
        int taken = ranks > 1 ? 1 : min(FUSED, most_steps - steps);
        average<<<grid, BLOCK>>>(d_now, d_spare, plate, steps, taken);
        CUDA_CHECK(cudaGetLastError());
        /* With a tolerance of 0 it never settles, so there is no need to ask. */
        if (tolerance > 0) {
            int last = last_moving_step(plate, comm);
            if (last < steps + taken) most_steps = last + 1;
        }
        if (steps + taken > most_steps) continue; /* it settled part of the way, so this pass is made again */
        steps += taken;
        double *d_before = d_now;
        d_now = d_spare;
        d_spare = d_before;
    }

    CUDA_CHECK(
        cudaMemcpy2D(h_stripe, row_bytes, d_now, pitch_bytes, row_bytes, rows + 2, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_last_moving_step));
    CUDA_CHECK(cudaFree(d_both));
    free(h_rows);
    return steps;
}
