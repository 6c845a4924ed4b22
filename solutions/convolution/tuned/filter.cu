/* A filter at nearly the speed of a copy. What changed from the plain version:
 *
 * 1. A thread makes a patch of 4 columns by RUN rows in registers, so a pixel that it loads serves up to 20
 *    products. There is no tile and no barrier: what neighbours share comes from the cache.
 * 2. Pixels move four at a time. */
#include "filter.h"

#include "cuda_check.h"

enum { BLOCK = 128, RUN = 4, ACROSS = 4 };

__constant__ float weights[SIDE][SIDE];

template <typename Pixel, int COUNT> struct alignas(COUNT * sizeof(Pixel)) Pixels { Pixel of[COUNT]; };

template <int COUNT, typename Pixel> __device__ static void load(float *to, const Pixel *from) {
    Pixels<Pixel, COUNT> pixels = *(const Pixels<Pixel, COUNT> *)from;
    for (int i = 0; i < COUNT; i++) to[i] = pixels.of[i];
}

__device__ static void set(float *pixel, float sum) { *pixel = sum; }
__device__ static void set(unsigned char *pixel, float sum) { *pixel = rintf(fminf(fmaxf(sum, 0), 255)); }

/* `pitch` is a multiple of ACROSS, and the rows of `in` are filled up to it with zeros. */
template <typename Pixel>
__global__ void __launch_bounds__(BLOCK)
    filter_patches(const Pixel *__restrict__ in, Pixel *__restrict__ out, int rows, int pitch) {
    int left = (blockIdx.x * BLOCK + threadIdx.x) * ACROSS, top = blockIdx.y * RUN;
    if (left >= pitch) return;
    float sums[RUN][ACROSS] = {};
#pragma unroll
    for (int down = -RADIUS; down < RUN + RADIUS; down++) {
        float line[RADIUS + ACROSS + RADIUS] = {};
        bool inside = top + down >= 0 && top + down < rows;
        const Pixel *at = in + (top + down) * pitch + left;
        if (inside && left > 0) load<RADIUS>(line, at - RADIUS);
        if (inside) load<ACROSS>(line + RADIUS, at);
        if (inside && left + ACROSS < pitch) load<RADIUS>(line + RADIUS + ACROSS, at + ACROSS);
#pragma unroll
        for (int i = 0; i < SIDE; i++) {
            int row = down + RADIUS - i; /* of the patch, to which this line is row i of the filter */
            if (row < 0 || row >= RUN) continue;
            for (int j = 0; j < SIDE; j++)
                for (int x = 0; x < ACROSS; x++) sums[row][x] += weights[i][j] * line[x + j];
        }
    }
#pragma unroll
    for (int row = 0; row < RUN; row++) {
        Pixels<Pixel, ACROSS> made;
        for (int x = 0; x < ACROSS; x++) set(&made.of[x], sums[row][x]);
        if (top + row < rows) *(Pixels<Pixel, ACROSS> *)(out + (top + row) * pitch + left) = made;
    }
}

template <typename Pixel>
static void filter(const Pixel *h_in, Pixel *h_out, int rows, int columns, const float *h_weights) {
    int patches = (columns + ACROSS - 1) / ACROSS;
    size_t row_bytes = columns * sizeof(Pixel), pitch_bytes = patches * ACROSS * sizeof(Pixel);
    Pixel *d_in, *d_out;
    CUDA_CHECK(cudaMalloc(&d_in, rows * pitch_bytes));
    CUDA_CHECK(cudaMalloc(&d_out, rows * pitch_bytes));
    CUDA_CHECK(cudaMemcpyToSymbol(weights, h_weights, sizeof weights));
    CUDA_CHECK(cudaMemcpy2D(d_in, pitch_bytes, h_in, row_bytes, row_bytes, rows, cudaMemcpyHostToDevice));
    if (pitch_bytes > row_bytes)
        CUDA_CHECK(cudaMemset2D(d_in + columns, pitch_bytes, 0, pitch_bytes - row_bytes, rows));

    dim3 grid((patches + BLOCK - 1) / BLOCK, (rows + RUN - 1) / RUN);
    filter_patches<<<grid, BLOCK>>>(d_in, d_out, rows, patches * ACROSS);
    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaMemcpy2D(h_out, row_bytes, d_out, pitch_bytes, row_bytes, rows, cudaMemcpyDeviceToHost));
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
