/* Runs one pattern of access over a given amount of device memory, and prints the CPU time of its kernels and
 * the process's peak memory. The host holds no copy of the data.
 *
 *     growth vectors|stencil|scatter|bytes|reversed MEBIBYTES */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum { BLOCK = 256, MEBIBYTE = 1 << 20 };
#define INDEX ((size_t)blockIdx.x * BLOCK + threadIdx.x)

__global__ void vectors(const float *in, float *out) { out[INDEX] += 2 * in[INDEX]; }
__global__ void stencil(const float *in, float *out, size_t n) {
    if (INDEX > 0 && INDEX < n - 1) out[INDEX] = in[INDEX - 1] + in[INDEX] + in[INDEX + 1];
}
__global__ void scatter(const float *in, float *out, size_t n) {
    out[INDEX * 4099 % n] += in[INDEX / 2] + in[INDEX];
}
__global__ void bytes(const char *in, char *out, size_t n) {
    if (INDEX > 0 && INDEX < n - 1) out[INDEX] = in[INDEX - 1] + in[INDEX + 1];
}
__global__ void reversed(char *data, size_t n) { data[n - 1 - INDEX] += 1; }

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    size_t mebibytes = strtoul(argv[2], NULL, 10), size = mebibytes * MEBIBYTE / 2, n = size / sizeof(float);
    float *d_a, *d_b;
    cudaMalloc(&d_a, size);
    cudaMalloc(&d_b, size);
    cudaMemset(d_a, 0, size);
    cudaMemset(d_b, 0, size);
    struct timespec start, end;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &start);
    for (int pass = 0; pass < 2; pass++) {
        float *in = pass ? d_b : d_a, *out = pass ? d_a : d_b;
        if (strcmp(argv[1], "vectors") == 0) vectors<<<n / BLOCK, BLOCK>>>(in, out);
        if (strcmp(argv[1], "stencil") == 0) stencil<<<n / BLOCK, BLOCK>>>(in, out, n);
        if (strcmp(argv[1], "scatter") == 0) scatter<<<n / BLOCK, BLOCK>>>(in, out, n);
        if (strcmp(argv[1], "reversed") == 0) reversed<<<size / BLOCK, BLOCK>>>((char *)out, size);
        if (strcmp(argv[1], "bytes") == 0) bytes<<<size / BLOCK, BLOCK>>>((char *)in, (char *)out, size);
    }
    cudaDeviceSynchronize();
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &end);
    double seconds = (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    double peak = usage.ru_maxrss * 1024.;
    printf("%-10s %12zu %8.2f %10.0f %26.1f\n", argv[1], mebibytes, seconds, peak / MEBIBYTE,
           (peak - 100e6) / (2. * size));
    return 0;
}
