// With few warps, a loop that may not be unrolled waits for each load in turn.
#include "../case.h"
enum { ROWS = 2048, COLUMNS = 256 };
template <int UNROLLED> __global__ void add_columns(const float *matrix, float *sums) {
    float sum = 0;
#pragma unroll UNROLLED
    for (int row = 0; row < ROWS; row++) sum += matrix[row * COLUMNS + threadIdx.x];
    sums[threadIdx.x] = sum;
}
static float time_of(void (*kernel)(const float *, float *), float *matrix) {
    cudaEvent_t start, stop;
    float milliseconds;
    cudaEventCreate(&start), cudaEventCreate(&stop);
    for (int i = 0; i < 2; i++) {
        cudaEventRecord(start);
        kernel<<<1, COLUMNS>>>(matrix, matrix + ROWS * COLUMNS);
        cudaEventRecord(stop);
    }
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop);
    return milliseconds;
}
int main() {
    float *matrix;
    cudaMalloc(&matrix, (ROWS + 1) * COLUMNS * sizeof(float));
    cudaMemset(matrix, 0, ROWS * COLUMNS * sizeof(float));
    return answer(time_of(add_columns<1>, matrix) > 3.5f * time_of(add_columns<8>, matrix));
}
