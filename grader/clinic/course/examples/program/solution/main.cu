/* Adds the squares of 1 to N. With no argument, it reads a count and that many numbers from stdin. */
#include <stdio.h>
#include <stdlib.h>

__global__ void add_squares(const int *numbers, int n, unsigned long long *sum) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    long long number = numbers[i];
    atomicAdd(sum, number * number);
}

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 0, *numbers;
    unsigned long long *sum;
    if (argc < 2 && scanf("%d", &n) != 1) return 1;
    cudaMallocManaged(&numbers, n * sizeof *numbers);
    cudaMallocManaged(&sum, sizeof *sum);
    *sum = 0;
    for (int i = 0; i < n; i++) {
        numbers[i] = i + 1;
        if (argc < 2 && scanf("%d", &numbers[i]) != 1) return 1;
    }
    add_squares<<<(n + 127) / 128, 128>>>(numbers, n, sum);
    cudaDeviceSynchronize();
    printf("sum of squares: %llu\n", *sum);
    return 0;
}
