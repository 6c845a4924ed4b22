/* A transpose at the speed of a copy. What changed from the plain version:
 *
 * 1. The tile has one spare column, so that its columns lie in different banks.
 * 2. A thread moves eight numbers, and starts all its loads before it waits for any.
 * 3. Blocks that start together go down the input, so that together they write whole rows of the output. */
#include "transpose.h"

#include "cuda_check.h"

enum { WARP = 32, TILE = 64, WARPS = 16 };

__global__ void __launch_bounds__(WARP *WARPS) transpose_tiles(const float *__restrict__ in, size_t in_pitch,
                                                               float *__restrict__ out, size_t out_pitch) {
    __shared__ float tile[TILE][TILE + 1];
    int top = blockIdx.x * TILE, left = blockIdx.y * TILE, x = threadIdx.x, y = threadIdx.y;
    in += (top + y) * in_pitch + left + x;
    out += (left + y) * out_pitch + top + x;
    for (int down = 0; down < TILE; down += WARPS)
        for (int across = 0; across < TILE; across += WARP)
            tile[y + down][x + across] = in[down * in_pitch + across];
    __syncthreads();
    for (int down = 0; down < TILE; down += WARPS)
        for (int across = 0; across < TILE; across += WARP)
            out[down * out_pitch + across] = tile[x + across][y + down];
}

void transpose(const float *h_in, float *h_out, int rows, int columns) {
    if (rows == 0) return;
    /* Both matrices are padded to whole tiles, so the kernel needs no tests of bounds. */
    dim3 grid((rows + TILE - 1) / TILE, (columns + TILE - 1) / TILE);
    size_t in_pitch = grid.y * TILE, out_pitch = grid.x * TILE, size = sizeof(float);
    float *d_in, *d_out;
    CUDA_CHECK(cudaMalloc(&d_in, in_pitch * out_pitch * size));
    CUDA_CHECK(cudaMalloc(&d_out, in_pitch * out_pitch * size));
    CUDA_CHECK(cudaMemcpy2D(d_in, in_pitch * size, h_in, columns * size, columns * size, rows,
                            cudaMemcpyHostToDevice));

    transpose_tiles<<<grid, dim3(WARP, WARPS)>>>(d_in, in_pitch, d_out, out_pitch);
    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaMemcpy2D(h_out, rows * size, d_out, out_pitch * size, rows * size, columns,
                            cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_out));
    CUDA_CHECK(cudaFree(d_in));
}
