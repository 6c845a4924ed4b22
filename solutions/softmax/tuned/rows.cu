/* Softmax at the speed of a copy. What changed from the plain version:
 *
 * 1. A block keeps its row in registers, so each number is read once and not three times, and its exponential
 *    is worked out once and not twice.
 * 2. Numbers move four at a time.
 * 3. Warps reduce by shuffles, so a reduction has one barrier.
 *
 * Rows that are too long for that, or not a multiple of four, take the plain way. */
#include "rows.h"

#include "cuda_check.h"

enum { WARP = 32, BLOCK = 256, KEPT = 4, LONGEST_KEPT = BLOCK * KEPT * 4 };
typedef enum { SUM, MAXIMUM } Reduction;

__device__ static float combine(Reduction how, float a, float b) { return how == SUM ? a + b : fmaxf(a, b); }

/* Every thread gets the result. A kernel's two calls have different turns, so no barrier need part them. */
__device__ static float across_block(Reduction how, float value, int turn) {
    __shared__ float of_warps[2][BLOCK / WARP];
    for (int offset = WARP / 2; offset > 0; offset /= 2)
        value = combine(how, value, __shfl_xor_sync(0xFFFFFFFF, value, offset));
    if (threadIdx.x % WARP == 0) of_warps[turn][threadIdx.x / WARP] = value;
    __syncthreads();
    value = of_warps[turn][0];
    for (int warp = 1; warp < BLOCK / WARP; warp++) value = combine(how, value, of_warps[turn][warp]);
    return value;
}

__global__ void softmax_in_registers(const float *__restrict__ in, float *__restrict__ out, int columns) {
    const float4 *from = (const float4 *)(in + blockIdx.x * columns) + threadIdx.x;
    float4 *to = (float4 *)(out + blockIdx.x * columns) + threadIdx.x, kept[KEPT];
    int remaining = columns / 4 - threadIdx.x;
    float most = -INFINITY, sum = 0;
    for (int i = 0; i < KEPT; i++)
        kept[i] =
            i * BLOCK < remaining ? from[i * BLOCK] : float4{-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (float4 v : kept) most = fmaxf(most, fmaxf(fmaxf(v.x, v.y), fmaxf(v.z, v.w)));
    most = across_block(MAXIMUM, most, 0);

    for (float4 &v : kept) {
        v = float4{__expf(v.x - most), __expf(v.y - most), __expf(v.z - most), __expf(v.w - most)};
        sum += v.x + v.y + v.z + v.w;
    }
    float scale = 1 / across_block(SUM, sum, 1);
    for (int i = 0; i < KEPT; i++)
        if (i * BLOCK < remaining)
            to[i * BLOCK] =
                float4{kept[i].x * scale, kept[i].y * scale, kept[i].z * scale, kept[i].w * scale};
}

__global__ void softmax(const float *in, float *out, int columns) {
    in += blockIdx.x * columns, out += blockIdx.x * columns;
    float most = -INFINITY, sum = 0;
    for (int i = threadIdx.x; i < columns; i += BLOCK) most = fmaxf(most, in[i]);
    most = across_block(MAXIMUM, most, 0);
    for (int i = threadIdx.x; i < columns; i += BLOCK) sum += expf(in[i] - most);
    sum = across_block(SUM, sum, 1);
    for (int i = threadIdx.x; i < columns; i += BLOCK) out[i] = expf(in[i] - most) / sum;
}

__global__ void normalize(const float *in, float *out, int columns) {
    in += blockIdx.x * columns, out += blockIdx.x * columns;
    float sum = 0, squares = 0;
    for (int i = threadIdx.x; i < columns; i += BLOCK) sum += in[i];
    float mean = across_block(SUM, sum, 0) / columns;
    for (int i = threadIdx.x; i < columns; i += BLOCK) squares += (in[i] - mean) * (in[i] - mean);
    float scale = rsqrtf(across_block(SUM, squares, 1) / columns + VARIANCE_FLOOR);
    for (int i = threadIdx.x; i < columns; i += BLOCK) out[i] = (in[i] - mean) * scale;
}

static void by_rows(void (*kernel)(const float *, float *, int), const float *h_in, float *h_out, int rows,
                    int columns) {
    if (rows == 0) return;
    size_t bytes = (size_t)rows * columns * sizeof(float);
    float *d_in, *d_out;
    CUDA_CHECK(cudaMalloc(&d_in, bytes));
    CUDA_CHECK(cudaMalloc(&d_out, bytes));
    CUDA_CHECK(cudaMemcpy(d_in, h_in, bytes, cudaMemcpyHostToDevice));
    kernel<<<rows, BLOCK>>>(d_in, d_out, columns);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(h_out, d_out, bytes, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_out));
    CUDA_CHECK(cudaFree(d_in));
}

void softmax_rows(const float *h_in, float *h_out, int rows, int columns) {
    by_rows(columns % 4 == 0 && columns <= LONGEST_KEPT ? softmax_in_registers : softmax, h_in, h_out, rows,
            columns);
}

void normalize_rows(const float *h_in, float *h_out, int rows, int columns) {
    by_rows(normalize, h_in, h_out, rows, columns);
}
