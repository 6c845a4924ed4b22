/* Y = X times the transpose of W, on the tensor cores. A block is one warp, and makes one tile of Y. The
 * tensor cores take only whole tiles, so each passes through shared memory, where it can be filled up or cut
 * down. */
#include "product.h"

#include "cuda_check.h"

#include <mma.h>

using namespace nvcuda;

enum { WARP = 32, TILE = 16 };

/* Copies the tile whose first element is at `top` and `left`. The whole warp calls it. */
__device__ static void fetch(half *tile, const half *matrix, int rows, int columns, int top, int left) {
    for (int i = threadIdx.x; i < TILE * TILE; i += WARP) {
        int row = top + i / TILE, column = left + i % TILE;
        tile[i] = row < rows && column < columns ? matrix[row * columns + column] : half(0);
    }
}

__global__ void multiply_tiles(const half *x, const half *w, float *y, int m, int n, int k) {
    __shared__ __align__(32) half x_tile[TILE * TILE], w_tile[TILE * TILE];
    __shared__ __align__(32) float y_tile[TILE * TILE];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    wmma::fragment<wmma::matrix_a, TILE, TILE, TILE, half, wmma::row_major> inputs;
    wmma::fragment<wmma::matrix_b, TILE, TILE, TILE, half, wmma::col_major> weights;
    wmma::fragment<wmma::accumulator, TILE, TILE, TILE, float> sums;
    wmma::fill_fragment(sums, 0.0f);

    for (int start = 0; start < k; start += TILE) {
        fetch(x_tile, x, m, k, top, start);
        fetch(w_tile, w, n, k, left, start);
        __syncwarp();
        wmma::load_matrix_sync(inputs, x_tile, TILE);
        wmma::load_matrix_sync(weights, w_tile, TILE);
        wmma::mma_sync(sums, inputs, weights, sums);
        __syncwarp();
    }

    wmma::store_matrix_sync(y_tile, sums, TILE, wmma::mem_row_major);
    __syncwarp();
    for (int i = threadIdx.x; i < TILE * TILE; i += WARP) {
        int row = top + i / TILE, column = left + i % TILE;
        if (row < m && column < n) y[row * n + column] = y_tile[i];
    }
}

static half *upload(const HalfBits *h_matrix, int count) {
    half *d_matrix;
    CUDA_CHECK(cudaMalloc(&d_matrix, count * sizeof(half)));
    CUDA_CHECK(cudaMemcpy(d_matrix, h_matrix, count * sizeof(half), cudaMemcpyHostToDevice));
    return d_matrix;
}

void apply_layer(const HalfBits *h_x, const HalfBits *h_w, float *h_y, int m, int n, int k) {
    if (m == 0) return;
    half *d_x = upload(h_x, m * k), *d_w = upload(h_w, n * k);
    float *d_y;
    CUDA_CHECK(cudaMalloc(&d_y, m * n * sizeof(float)));

    dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
    multiply_tiles<<<grid, WARP>>>(d_x, d_w, d_y, m, n, k);
    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaMemcpy(h_y, d_y, m * n * sizeof(float), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_y));
    CUDA_CHECK(cudaFree(d_w));
    CUDA_CHECK(cudaFree(d_x));
}
