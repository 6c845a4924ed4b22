/* Reads a count and that many numbers from the file named, or from stdin. Prints how many are above a
 * threshold, and their mean. */
#include <stdio.h>
#include <stdlib.h>

__global__ void add_above(const double *numbers, int n, double threshold, int *count, float *sum) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n || numbers[i] <= threshold) return;
    atomicAdd(count, 1);
    atomicAdd(sum, (float)numbers[i]);
}

int main(int argc, char **argv) {
    FILE *input = argc > 2 ? fopen(argv[2], "r") : stdin;
    int n, *count;
    double *numbers;
    float *sum;
    if (argc < 2 || !input || fscanf(input, "%d", &n) != 1) return 1;
    cudaMallocManaged(&numbers, (n + 1) * sizeof *numbers);
    cudaMallocManaged(&count, sizeof *count);
    cudaMallocManaged(&sum, sizeof *sum);
    for (int i = 0; i < n; i++)
        if (fscanf(input, "%lf", &numbers[i]) != 1) return 1;
    *count = 0;
    *sum = 0;
    add_above<<<n / 64 + 1, 64>>>(numbers, n, atof(argv[1]), count, sum);
    cudaDeviceSynchronize();
    printf("above: %d\nmean: %.9f\n", *count, *count ? *sum / *count : 0);
    return 0;
}
