/* Softmax and layer normalization. A block takes one row. Each needs two figures of the whole row before it
 * can write anything, so the block reduces twice. */
#include "rows.h"

#include "cuda_check.h"

enum { BLOCK = 128 };
typedef enum { SUM, MAXIMUM } Reduction;

/* Every thread of the block calls this, and every thread gets the result. */
__device__ static float across_block(Reduction how, float value) {
    __shared__ float slots[BLOCK];
    int t = threadIdx.x;
    slots[t] = value;
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) slots[t] = how == SUM ? slots[t] + slots[t + half] : fmaxf(slots[t], slots[t + half]);
        __syncthreads();
    }
    float result = slots[0];
    __syncthreads();
    return result;
}

__device__ static float row_maximum(const float *row, int columns) {
    float most = -INFINITY;
    for (int i = threadIdx.x; i < columns; i += BLOCK) most = fmaxf(most, row[i]);
    return across_block(MAXIMUM, most);
}

__global__ void softmax(const float *in, float *out, int columns) {
    in += blockIdx.x * columns, out += blockIdx.x * columns;
    float most = row_maximum(in, columns), sum = 0;

    for (int i = threadIdx.x; i < columns; i += BLOCK) sum += expf(in[i] - most);
    float total = across_block(SUM, sum);
    for (int i = threadIdx.x; i < columns; i += BLOCK) out[i] = expf(in[i] - most) / total;
}

__device__ static float row_mean(const float *row, int columns) {
    float sum = 0;
    for (int i = threadIdx.x; i < columns; i += BLOCK) sum += row[i];
    return across_block(SUM, sum) / columns;
}

__global__ void normalize(const float *in, float *out, int columns) {
    in += blockIdx.x * columns, out += blockIdx.x * columns;
    float mean = row_mean(in, columns), squares = 0;
    for (int i = threadIdx.x; i < columns; i += BLOCK) squares += (in[i] - mean) * (in[i] - mean);
    float variance = across_block(SUM, squares) / columns;

    float scale = rsqrtf(variance + VARIANCE_FLOOR);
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
    by_rows(softmax, h_in, h_out, rows, columns);
}

void normalize_rows(const float *h_in, float *h_out, int rows, int columns) {
    by_rows(normalize, h_in, h_out, rows, columns);
}
