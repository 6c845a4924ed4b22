/* Kernels from the textbooks. The model is fitted to these and to the simpler ones in fitted.cu. */
#include "stopwatch.h"

enum { RADIUS = 3, WIDTH = 2048 };

struct Particle {
    float x, y, z, vx, vy, vz, mass, charge;
};

__constant__ float weights[2 * RADIUS + 1] = {1, 2, 3, 4, 3, 2, 1};

__global__ void saxpy(float a, const float *x, float *y, int n) {
    if (THREAD < n) y[THREAD] += a * x[THREAD];
}
__global__ void saxpy_wide(float a, const float4 *x, float4 *y) {
    float4 p = x[THREAD], q = y[THREAD];
    y[THREAD] = make_float4(q.x + a * p.x, q.y + a * p.y, q.z + a * p.z, q.w + a * p.w);
}
__global__ void move_structs(Particle *p) { p[THREAD].x += p[THREAD].vx; }
__global__ void scatter(const float *a, float *c, int n) { c[(THREAD * 40503U) % n] = a[THREAD]; }
__global__ void reverse(const float *a, float *c, int n) { c[n - 1 - THREAD] = a[THREAD]; }

template <bool BY_ROWS> __global__ void jacobi(const float *a, float *c) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int i = BY_ROWS ? y * WIDTH + x : x * WIDTH + y;
    if (x && y && x < WIDTH - 1 && y < WIDTH - 1)
        c[i] = 0.25f * (a[i - 1] + a[i + 1] + a[i - WIDTH] + a[i + WIDTH]);
}
__global__ void convolve(const float *a, float *c) {
    float sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++) sum += weights[k] * a[THREAD + k];
    c[THREAD] = sum;
}
__global__ void convolve_tiled(const float *a, float *c) {
    __shared__ float tile[BLOCK + 2 * RADIUS];
    tile[threadIdx.x] = a[THREAD];
    if (threadIdx.x < 2 * RADIUS) tile[BLOCK + threadIdx.x] = a[THREAD + BLOCK];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++) sum += weights[k] * tile[threadIdx.x + k];
    c[THREAD] = sum;
}
__global__ void to_grey(const unsigned char *rgb, unsigned char *grey) {
    grey[THREAD] = 0.21f * rgb[3 * THREAD] + 0.72f * rgb[3 * THREAD + 1] + 0.07f * rgb[3 * THREAD + 2];
}

__global__ void scan_doubling(const float *a, float *c) {
    __shared__ float s[BLOCK];
    int t = threadIdx.x;
    s[t] = a[THREAD];
    for (int step = 1; step < BLOCK; step *= 2) {
        __syncthreads();
        float before = t >= step ? s[t - step] : 0;
        __syncthreads();
        s[t] += before;
    }
    c[THREAD] = s[t];
}
__global__ void scan_serially(const float *a, float *c) {
    float sum = 0;
    for (int i = THREAD * BLOCK; i < (THREAD + 1) * BLOCK; i++) c[i] = sum += a[i];
}
__global__ void sort_blocks(const float *a, float *c) {
    __shared__ float s[BLOCK];
    int t = threadIdx.x;
    s[t] = a[THREAD];
    for (int size = 2; size <= BLOCK; size *= 2)
        for (int step = size / 2; step; step /= 2) {
            __syncthreads();
            if ((t ^ step) < t) continue;
            float mine = s[t], other = s[t ^ step];
            if ((mine > other) == !(t & size)) s[t] = other, s[t ^ step] = mine;
        }
    __syncthreads();
    c[THREAD] = s[t];
}

__global__ void dot_by_warps(const float *a, const float *b, float *c) {
    float sum = a[THREAD] * b[THREAD];
    for (int step = 16; step; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
    if (threadIdx.x % 32 == 0) atomicAdd(c, sum);
}
__global__ void dot_by_blocks(const float *a, const float *b, float *c, int n) {
    __shared__ float s[BLOCK];
    int t = threadIdx.x;
    float sum = 0;
    for (int i = THREAD; i < n; i += ALL_THREADS) sum += a[i] * b[i];
    s[t] = sum;
    for (int step = BLOCK / 2; step; step /= 2) {
        __syncthreads();
        if (t < step) s[t] += s[t + step];
    }
    if (t == 0) atomicAdd(c, s[0]);
}

__global__ void matvec_by_threads(const float *a, const float *x, float *y) {
    float sum = 0;
    for (int k = 0; k < WIDTH; k++) sum += a[THREAD * WIDTH + k] * x[k];
    y[THREAD] = sum;
}
__global__ void matvec_by_warps(const float *a, const float *x, float *y) {
    float sum = 0;
    for (int k = threadIdx.x % 32; k < WIDTH; k += 32) sum += a[THREAD / 32 * WIDTH + k] * x[k];
    for (int step = 16; step; step /= 2) sum += __shfl_down_sync(~0U, sum, step);
    if (threadIdx.x % 32 == 0) y[THREAD / 32] = sum;
}
template <bool BY_COLUMNS>
__global__ void sparse_matvec(const float *values, const int *columns, const float *x, float *y, int each) {
    float sum = 0;
    for (int k = 0; k < each; k++) {
        int i = BY_COLUMNS ? k * ALL_THREADS + THREAD : THREAD * each + k;
        sum += values[i] * x[columns[i]];
    }
    y[THREAD] = sum;
}

__global__ void attract(const float4 *bodies, float *c, int n) {
    float4 own = bodies[THREAD];
    float pull = 0;
    for (int i = 0; i < n; i++) {
        float dx = bodies[i].x - own.x, dy = bodies[i].y - own.y, dz = bodies[i].z - own.z;
        float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
        pull += dx * inverse * inverse * inverse;
    }
    c[THREAD] = pull;
}
__global__ void mandelbrot(int *c) {
    float re = THREAD % 1024 / 400.0f - 2, im = THREAD / 1024 / 400.0f - 1.28f, x = 0, y = 0;
    int laps = 0;
    for (float next = 0; laps < 256 && x * x + y * y < 4; laps++, x = next)
        next = x * x - y * y + re, y = 2 * x * y + im;
    c[THREAD] = laps;
}
__global__ void activate(const float *a, float *c) {
    c[THREAD] = logf(1 + expf(a[THREAD])) * tanhf(a[THREAD]);
}
__global__ void count_letters(const unsigned char *text, int *counts) {
    atomicAdd(&counts[text[THREAD] % 26], 1);
}
__global__ void count_letters_shared(const unsigned char *text, int *counts) {
    __shared__ int own[26];
    if (threadIdx.x < 26) own[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&own[text[THREAD] % 26], 1);
    __syncthreads();
    if (threadIdx.x < 26) atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

int main(int argc, char **argv) {
    const int n = 4 * MILLION, grid = n / BLOCK, rows = n / 16;
    read_repeats(argc, argv);
    float *a = random_array<float>(4 * n, 9), *b = random_array<float>(2 * n, 7),
          *c = random_array<float>(2 * n, 5);
    int *columns = random_array<int>(n, rows), *counts = random_array<int>(MILLION, 1);
    unsigned char *bytes = random_array<unsigned char>(3 * n, 256);
    TIME("saxpy", "plain", saxpy<<<2 * grid, BLOCK>>>(2, a, c, 2 * n));
    TIME("saxpy", "float4", saxpy_wide<<<grid / 2, BLOCK>>>(2, (float4 *)a, (float4 *)c));
    TIME("particles", "arrays", saxpy<<<grid / 2, BLOCK>>>(1, a, c, n / 2));
    TIME("particles", "structs", move_structs<<<grid / 2, BLOCK>>>((Particle *)a));
    TIME("permute", "reverse", reverse<<<grid, BLOCK>>>(a, c, n));
    TIME("permute", "scatter", scatter<<<grid, BLOCK>>>(a, c, n));
    TIME("jacobi", "by rows", jacobi<true><<<dim3(WIDTH / 32, WIDTH / 8), dim3(32, 8)>>>(a, c));
    TIME("jacobi", "by columns", jacobi<false><<<dim3(WIDTH / 32, WIDTH / 8), dim3(32, 8)>>>(a, c));
    TIME("convolve", "plain", convolve<<<grid, BLOCK>>>(a, c));
    TIME("convolve", "tiled", convolve_tiled<<<grid, BLOCK>>>(a, c));
    TIME("grey", "plain", to_grey<<<grid, BLOCK>>>(bytes, (unsigned char *)c));
    TIME("scan", "doubling", scan_doubling<<<grid, BLOCK>>>(b, c));
    TIME("scan", "serial", scan_serially<<<grid / BLOCK, BLOCK>>>(b, c));
    TIME("sort", "bitonic", sort_blocks<<<grid / 4, BLOCK>>>(b, c));
    TIME("dot", "by warps", dot_by_warps<<<grid, BLOCK>>>(a, b, c));
    TIME("dot", "by blocks", dot_by_blocks<<<1024, BLOCK>>>(a, b, c, n));
    TIME("dot", "32 blocks", dot_by_blocks<<<32, BLOCK>>>(a, b, c, n));
    TIME("matvec", "by threads", matvec_by_threads<<<WIDTH / BLOCK, BLOCK>>>(a, b, c));
    TIME("matvec", "by warps", matvec_by_warps<<<WIDTH * 32 / BLOCK, BLOCK>>>(a, b, c));
    TIME("sparse", "CSR", sparse_matvec<false><<<rows / BLOCK, BLOCK>>>(a, columns, b, c, 16));
    TIME("sparse", "ELL", sparse_matvec<true><<<rows / BLOCK, BLOCK>>>(a, columns, b, c, 16));
    TIME("n-body", "plain", attract<<<4096 / 128, 128>>>((float4 *)b, c, 4096));
    TIME("mandelbrot", "plain", mandelbrot<<<MILLION / BLOCK, BLOCK>>>(counts));
    TIME("activation", "plain", activate<<<grid, BLOCK>>>(b, c));
    TIME("letters", "global", count_letters<<<grid, BLOCK>>>(bytes, counts));
    TIME("letters", "shared", count_letters_shared<<<grid, BLOCK>>>(bytes, counts));
    return EXIT_SUCCESS;
}
