/* A stencil on a grid of ranks. The halo goes straight from one GPU's memory to another's, by a CUDA-aware
 * MPI. A tile's rim and its inside have a kernel and a stream each. */
#include "relax.h"

#include "cuda_check.h"

enum { BLOCK = 128, RUN = 8 };
enum { UP, DOWN, LEFT, RIGHT, SIDES }; /* so the opposite of a side is side ^ 1 */

/* What is exchanged with one neighbour. `edge` and `ghost` are the first cells to send and to receive. */
typedef struct {
    int neighbour, count;
    MPI_Datatype type;
    int edge, ghost;
} Side;

__device__ static void average(const float *from, float *to, int row, int column, int columns) {
    int width = columns + 2, at = row * width + column;
    to[at] = (from[at - width] + from[at + width] + from[at - 1] + from[at + 1]) / 4;
}

/* The rim is the owned cells that touch a ghost cell. Thread i takes those of row i and of column i. */
__global__ void step_rim(const float *from, float *to, int rows, int columns) {
    int i = 1 + blockIdx.x * BLOCK + threadIdx.x;
    if (i <= columns) average(from, to, 1, i, columns);
    if (i <= columns && rows > 1) average(from, to, rows, i, columns);
    if (i > 1 && i < rows) average(from, to, i, 1, columns);
    if (i > 1 && i < rows && columns > 1) average(from, to, i, columns, columns);
}

__global__ void step_inside(const float *__restrict__ from, float *__restrict__ to, int rows, int columns) {
    int column = 2 + blockIdx.x * BLOCK + threadIdx.x, top = 2 + blockIdx.y * RUN;
    for (int i = 0; i < RUN; i++)
        if (top + i < rows && column < columns) average(from, to, top + i, column, columns);
}

/* One cell of a column: the next one is a whole row further on. */
static MPI_Datatype new_column_type(int width) {
    MPI_Datatype type;
    MPI_Type_create_resized(MPI_FLOAT, 0, width, &type);
    MPI_Type_commit(&type);
    return type;
}

static void find_sides(Side *sides, int rows, int columns, MPI_Datatype column_type, MPI_Comm grid) {
    int width = columns + 2, up, down, left, right;
    MPI_Cart_shift(grid, 0, 1, &up, &down);
    MPI_Cart_shift(grid, 1, 1, &left, &right);
    sides[UP] = Side{up, columns, MPI_FLOAT, width + 1, 1};
    sides[DOWN] = Side{down, columns, MPI_FLOAT, rows * width + 1, (rows + 1) * width + 1};
    sides[LEFT] = Side{left, rows, column_type, width + 1, width};
    sides[RIGHT] = Side{right, rows, column_type, width + columns, width + columns + 1};
}

/* A message's tag is the side by which it leaves. */
static void start_exchange(float *d_tile, const Side *sides, MPI_Request *sends, MPI_Request *receives,
                           MPI_Comm grid) {
    for (int s = 0; s < SIDES; s++) {
        Side side = sides[s];
        MPI_Irecv(d_tile + side.ghost, side.count, side.type, side.neighbour, s ^ 1, grid, &receives[s]);
        MPI_Isend(d_tile + side.edge, side.count, side.type, side.neighbour, s, grid, &sends[s]);
    }
}

float *relax(float *d_tile, float *d_spare, int rows, int columns, int steps, MPI_Comm grid) {
    MPI_Datatype column_type = new_column_type(columns + 2);
    Side sides[SIDES];
    find_sides(sides, rows, columns, column_type, grid);
    int rim_blocks = max(rows, columns) / BLOCK + 1;
    dim3 inside_blocks(columns / BLOCK + 1, rows / RUN + 1);
    cudaStream_t rim_stream, inside_stream;
    CUDA_CHECK(cudaStreamCreateWithFlags(&rim_stream, cudaStreamNonBlocking));
    CUDA_CHECK(cudaStreamCreateWithFlags(&inside_stream, cudaStreamNonBlocking));

    for (int step = 0; step < steps; step++) {
        MPI_Request sends[SIDES], receives[SIDES];
        start_exchange(d_tile, sides, sends, receives, grid);
        MPI_Waitall(SIDES, sends, MPI_STATUSES_IGNORE);

        step_rim<<<rim_blocks, BLOCK, 0, rim_stream>>>(d_tile, d_spare, rows, columns);
        step_inside<<<inside_blocks, BLOCK, 0, inside_stream>>>(d_tile, d_spare, rows, columns);
        CUDA_CHECK(cudaGetLastError());
        CUDA_CHECK(cudaStreamSynchronize(0));

        float *d_before = d_tile;
        d_tile = d_spare;
        d_spare = d_before;
    }

    CUDA_CHECK(cudaDeviceSynchronize());
    CUDA_CHECK(cudaStreamDestroy(inside_stream));
    CUDA_CHECK(cudaStreamDestroy(rim_stream));
    MPI_Type_free(&column_type);
    return d_tile;
}
