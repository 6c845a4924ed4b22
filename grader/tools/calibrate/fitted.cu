/* The kernels that the model's own constants were chosen on. */
#include "stopwatch.h"

__global__ void add(const float *a, const float *b, float *c) { c[THREAD] = a[THREAD] + b[THREAD]; }
__global__ void add_looping(const float *a, const float *b, float *c, int n) {
    for (int i = THREAD; i < n; i += ALL_THREADS) c[i] = a[i] + b[i];
}
__global__ void add_stretches(const float *a, const float *b, float *c) {
    for (int i = THREAD * 32; i < THREAD * 32 + 32; i++) c[i] = a[i] + b[i];
}
__global__ void read_strided(const float *a, float *c, int stride) { c[THREAD] = a[THREAD * stride]; }
__global__ void write_strided(float *c, int stride) { c[THREAD * stride] = 1; }
__global__ void gather(const float *a, const int *index, float *c) { c[THREAD] = a[index[THREAD]]; }

__global__ void transpose(const float *a, float *c, int n) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    c[x * n + y] = a[y * n + x];
}
template <int PAD> __global__ void transpose_tiled(const float *a, float *c, int n) {
    __shared__ float tile[32][32 + PAD];
    int x = threadIdx.x, left = blockIdx.x * 32, top = blockIdx.y * 32;
    for (int k = 0; k < 32; k += 8) tile[threadIdx.y + k][x] = a[(top + threadIdx.y + k) * n + left + x];
    __syncthreads();
    for (int k = 0; k < 32; k += 8) c[(left + threadIdx.y + k) * n + top + x] = tile[x][threadIdx.y + k];
}

__global__ void sum_atomically(const float *a, float *c) { atomicAdd(c, a[THREAD]); }
__global__ void count_atomically(const int *a, int *c) { atomicAdd(c, a[THREAD] & 1); }
template <bool DIVERGES> __global__ void sum_tree(const float *a, float *c) {
    __shared__ float s[BLOCK];
    int t = threadIdx.x;
    s[t] = a[THREAD];
    __syncthreads();
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        if (DIVERGES && t % (2 * step) == 0) s[t] += s[t + step];
        if (!DIVERGES && t < (int)(blockDim.x >> __ffs(step))) s[t] += s[t + (blockDim.x >> __ffs(step))];
        __syncthreads();
    }
    if (t == 0) c[blockIdx.x] = s[0];
}
__global__ void sum_shuffling(const float *a, float *c, int n) {
    float sum = 0;
    for (int i = THREAD; i < n; i += ALL_THREADS) sum += a[i];
    for (int step = 16; step; step /= 2) sum += __shfl_down_sync(~0U, sum, step);
    if (threadIdx.x % 32 == 0) atomicAdd(c, sum);
}

__global__ void histogram(const int *a, int *bins, int mask) { atomicAdd(&bins[a[THREAD] & mask], 1); }
__global__ void histogram_shared(const int *a, int *bins, int n) {
    __shared__ int own[BLOCK];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = THREAD; i < n; i += ALL_THREADS) atomicAdd(&own[a[i] % BLOCK], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void product(const float *a, const float *b, float *c, int n) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}
__global__ void product_tiled(const float *a, const float *b, float *c, int n) {
    __shared__ float p[16][16], q[16][16];
    int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
    float sum = 0;
    for (int t = 0; t < n; t += 16) {
        p[y][x] = a[row * n + t + x], q[y][x] = b[(t + y) * n + column];
        __syncthreads();
        for (int k = 0; k < 16; k++) sum += p[y][k] * q[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

__global__ void row_sums(const float *a, float *c, int n) {
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[THREAD * n + k];
    c[THREAD] = sum;
}
__global__ void column_sums(const float *a, float *c, int n) {
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[k * n + THREAD];
    c[THREAD] = sum;
}
template <typename Real> __global__ void iterate(float *c, int laps) {
    Real x = THREAD * (Real)1e-7;
    for (int i = 0; i < laps; i++) x = x * x * (Real)0.25 + (Real)0.5;
    c[THREAD] = (float)x;
}
__global__ void divide(const float *a, float *c) {
    float x = a[THREAD] + 1;
    for (int i = 0; i < 16; i++) x = sqrtf(x) + 3 / x;
    c[THREAD] = x;
}
__global__ void wide_remainders(const int *a, int *c, unsigned long long divisor) {
    unsigned long long x = a[THREAD];
    for (int i = 0; i < 16; i++) x = (x * 0x9E3779B97F4A7C15ULL + 1) % divisor;
    c[THREAD] = (int)x;
}

/* Its indices are not constants, so the array is in local memory. Those that `mask` keeps differ by lane. */
__global__ void use_local(const int *a, int *c, int mask, int loads, int stores) {
    int own[16], at = a[THREAD] & mask, sum = 0;
    for (int i = 0; i < 16; i++) own[i] = at + i;
    for (int i = 0; i < stores; i++) own[(at + i) % 16U] = i;
    for (int i = 0; i < loads; i++) sum += own[(at + i) % 16U];
    c[THREAD] = sum;
}

__constant__ int constants[1024];
__global__ void use_constants(const int *a, int *c, int mask) {
    int at = a[THREAD], sum = 0;
    for (int i = 0; i < 8; i++) sum += constants[(at >> i & mask) + i];
    c[THREAD] = sum;
}

__global__ void column_sums_rolled(const float *a, float *c, int n) {
    float sum = 0;
#pragma unroll 1
    for (int row = 0; row < n; row++) sum += a[row * n + THREAD];
    c[THREAD] = sum;
}

int main(int argc, char **argv) {
    const int n = 4 * MILLION, grid = n / BLOCK, side = 2048;
    read_repeats(argc, argv);
    float *a = random_array<float>(4 * n, 9), *b = random_array<float>(4 * n, 7),
          *c = random_array<float>(4 * n, 5);
    int *index = random_array<int>(n, 4 * n), *bins = random_array<int>(MILLION, 1);
    TIME("add 1M", "plain", add<<<grid / 4, BLOCK>>>(a, b, c));
    TIME("add 16M", "plain", add<<<4 * grid, BLOCK>>>(a, b, c));
    TIME("add", "plain", add<<<grid, BLOCK>>>(a, b, c));
    TIME("add", "small blocks", add<<<n / 32, 32>>>(a, b, c));
    TIME("add", "grid-stride", add_looping<<<1056, BLOCK>>>(a, b, c, n));
    TIME("add", "one block", add_looping<<<1, BLOCK>>>(a, b, c, n));
    TIME("add", "stretches", add_stretches<<<grid / 32, BLOCK>>>(a, b, c));
    TIME("read", "stride 2", read_strided<<<grid, BLOCK>>>(a, c, 2));
    TIME("read", "stride 4", read_strided<<<grid, BLOCK>>>(a, c, 4));
    TIME("read", "gather", gather<<<grid, BLOCK>>>(a, index, c));
    TIME("write", "stride 1", write_strided<<<grid / 4, BLOCK>>>(c, 1));
    TIME("write", "stride 4", write_strided<<<grid / 4, BLOCK>>>(c, 4));
    TIME("write", "stride 16", write_strided<<<grid / 4, BLOCK>>>(c, 16));
    TIME("transpose", "plain", transpose<<<dim3(side / 32, side / 8), dim3(32, 8)>>>(a, c, side));
    TIME("transpose", "tiled", transpose_tiled<0><<<dim3(side / 32, side / 32), dim3(32, 8)>>>(a, c, side));
    TIME("transpose", "padded", transpose_tiled<1><<<dim3(side / 32, side / 32), dim3(32, 8)>>>(a, c, side));
    TIME("sum", "atomics", sum_atomically<<<grid, BLOCK>>>(a, c));
    TIME("sum", "integer atomics", count_atomically<<<grid, BLOCK>>>(index, bins));
    TIME("sum", "divergent tree", sum_tree<true><<<grid, BLOCK>>>(a, c));
    TIME("sum", "tree", sum_tree<false><<<grid, BLOCK>>>(a, c));
    TIME("sum", "shuffles", sum_shuffling<<<528, BLOCK>>>(a, c, n));
    TIME("histogram", "256 bins", histogram<<<grid, BLOCK>>>(index, bins, 255));
    TIME("histogram", "65536 bins", histogram<<<grid, BLOCK>>>(index, bins, 65535));
    TIME("histogram", "shared", histogram_shared<<<528, BLOCK>>>(index, bins, n));
    TIME("product", "plain", product<<<dim3(32, 32), dim3(16, 16)>>>(a, b, c, 512));
    TIME("product", "tiled", product_tiled<<<dim3(32, 32), dim3(16, 16)>>>(a, b, c, 512));
    TIME("sums", "of rows", row_sums<<<side / BLOCK, BLOCK>>>(a, c, side));
    TIME("sums", "of columns", column_sums<<<side / BLOCK, BLOCK>>>(a, c, side));
    TIME("iterate", "float", iterate<float><<<grid / 4, BLOCK>>>(c, 256));
    TIME("iterate", "double", iterate<double><<<grid / 4, BLOCK>>>(c, 256));
    TIME("divide", "float", divide<<<grid / 2, BLOCK>>>(a, c));
    TIME("remainder", "64 bits", wide_remainders<<<grid / 4, BLOCK>>>(index, (int *)c, 1000003));
    TIME("local", "loads", use_local<<<grid / 4, BLOCK>>>(index, (int *)c, 0, 64, 0));
    TIME("local", "stores", use_local<<<grid / 4, BLOCK>>>(index, (int *)c, 0, 1, 64));
    TIME("local", "loads at 4 places", use_local<<<grid / 4, BLOCK>>>(index, (int *)c, 3, 64, 0));
    TIME("local", "stores at 4 places", use_local<<<grid / 4, BLOCK>>>(index, (int *)c, 3, 1, 64));
    TIME("local", "loads at 16 places", use_local<<<grid / 4, BLOCK>>>(index, (int *)c, 15, 64, 0));
    TIME("local", "stores at 16 places", use_local<<<grid / 4, BLOCK>>>(index, (int *)c, 15, 1, 64));
    TIME("constants", "4 places", use_constants<<<grid / 4, BLOCK>>>(index, (int *)c, 3));
    TIME("constants", "256 places", use_constants<<<grid / 4, BLOCK>>>(index, (int *)c, 255));
    TIME("sums", "not unrolled", column_sums_rolled<<<side / BLOCK, BLOCK>>>(a, c, side));
    return EXIT_SUCCESS;
}
