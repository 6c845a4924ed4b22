#include "squares.h"

#include "cuda_check.h"

__global__ void add_squares(const int *numbers, int n, unsigned long long *sum) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    long long number = numbers[i];
    atomicAdd(sum, number * number);
}

long long sum_of_squares(const int *h_numbers, int n) {
    if (n == 0) return 0;
    int *d_numbers;
    unsigned long long *d_sum, sum;
    CUDA_CHECK(cudaMalloc(&d_numbers, n * sizeof(int)));
    CUDA_CHECK(cudaMalloc(&d_sum, sizeof sum));
    CUDA_CHECK(cudaMemcpy(d_numbers, h_numbers, n * sizeof(int), cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemset(d_sum, 0, sizeof sum));
    add_squares<<<(n + 127) / 128, 128>>>(d_numbers, n, d_sum);
    CUDA_CHECK(cudaMemcpy(&sum, d_sum, sizeof sum, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_sum));
    CUDA_CHECK(cudaFree(d_numbers));
    return (long long)sum;
}
