/* A 5 x 5 filter. A block makes a square tile of the result. It first brings into shared memory the pixels
 * under that tile, and the halo around them that the filter reaches. The weights are in constant memory. */
#include "filter.h"

#include "cuda_check.h"

enum { TILE = 16, WITH_HALO = TILE + 2 * RADIUS };

__constant__ float weights[SIDE][SIDE];

__device__ static void set(float *pixel, float sum) { *pixel = sum; }
__device__ static void set(unsigned char *pixel, float sum) { *pixel = rintf(fminf(fmaxf(sum, 0), 255)); }

template <typename Pixel> __global__ void filter_tiles(const Pixel *in, Pixel *out, int rows, int columns) {
    __shared__ float tile[WITH_HALO][WITH_HALO];
    int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    auto fetch = [&](int tile_row, int tile_column) {
        int row = top + tile_row - RADIUS, column = left + tile_column - RADIUS;
        bool inside = row >= 0 && row < rows && column >= 0 && column < columns;
        tile[tile_row][tile_column] = inside ? in[row * columns + column] : 0;
    };
    bool has_pixel = top + y < rows && left + x < columns;

    for (int tile_row = y; tile_row < WITH_HALO; tile_row += TILE)
        for (int tile_column = x; tile_column < WITH_HALO; tile_column += TILE) fetch(tile_row, tile_column);
    __syncthreads();

    float sum = 0;
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++) sum += weights[i][j] * tile[y + i][x + j];
    if (has_pixel) set(&out[(top + y) * columns + left + x], sum);
}

template <typename Pixel>
static void filter(const Pixel *h_in, Pixel *h_out, int rows, int columns, const float *h_weights) {
    size_t bytes = (size_t)rows * columns * sizeof(Pixel);
    Pixel *d_in, *d_out;
    CUDA_CHECK(cudaMalloc(&d_in, bytes));
    CUDA_CHECK(cudaMalloc(&d_out, bytes));
    CUDA_CHECK(cudaMemcpy(d_in, h_in, bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpyToSymbol(weights, h_weights, sizeof weights));

    dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    filter_tiles<<<grid, dim3(TILE, TILE)>>>(d_in, d_out, rows, columns);
    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaMemcpy(h_out, d_out, bytes, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_out));
    CUDA_CHECK(cudaFree(d_in));
}

void filter_floats(const float *h_in, float *h_out, int rows, int columns, const float *h_weights) {
    filter(h_in, h_out, rows, columns, h_weights);
}

void filter_bytes(const unsigned char *h_in, unsigned char *h_out, int rows, int columns,
                  const float *h_weights) {
    filter(h_in, h_out, rows, columns, h_weights);
}
