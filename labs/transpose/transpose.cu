/* A transpose through tiles. A block reads a tile along the rows of the input, and writes it along the rows
 * of the output, so that neighbouring threads use neighbouring addresses both times. It turns the tile in
 * shared memory. */
#include "transpose.h"

#include "cuda_check.h"

enum { TILE = 32 };

/* On the device a row is padded, so that each begins at a well aligned address. */
typedef struct {
    float *numbers;
    size_t pitch;
    int width, height;
} Matrix;

__device__ static float *element(Matrix matrix, int row, int column) {
    float *row_start = matrix.numbers + row * matrix.pitch;
    return row_start + column;
}

__global__ void transpose_tiles(Matrix in, Matrix out) {
    __shared__ float tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    if (row < in.height && column < in.width) tile[y][x] = *element(in, row, column);
    __syncthreads();

    int out_row = blockIdx.y * TILE + y, out_column = blockIdx.x * TILE + x;
    float turned = tile[x][y];
    if (out_row < out.height && out_column < out.width) *element(out, out_row, out_column) = turned;
}

static Matrix new_matrix(int width, int height) {
    Matrix matrix = {NULL, 0, width, height};
    CUDA_CHECK(cudaMallocPitch(&matrix.numbers, &matrix.pitch, width * sizeof(float), height));
    return matrix;
}

static int tiles_in(int length) { return max(length / TILE, 1); }

void transpose(const float *h_in, float *h_out, int rows, int columns) {
    if (rows == 0) return;
    Matrix in = new_matrix(columns, rows);
    size_t in_row_bytes = columns * sizeof(float);
    CUDA_CHECK(
        cudaMemcpy2D(in.numbers, in.pitch, h_in, in_row_bytes, in_row_bytes, rows, cudaMemcpyHostToDevice));

    Matrix out = new_matrix(columns, rows);
    dim3 grid(tiles_in(in.width), tiles_in(in.height));
    transpose_tiles<<<grid, dim3(TILE, TILE)>>>(in, out);
    CUDA_CHECK(cudaGetLastError());

    size_t out_row_bytes = out.width * sizeof(float);
    CUDA_CHECK(cudaMemcpy2D(h_out, out_row_bytes, out.numbers, out.pitch, out_row_bytes, out.height,
                            cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(out.numbers));
    CUDA_CHECK(cudaFree(in.numbers));
}
