/* The kernels that the model's error is reported on. Nothing in the model may be chosen by looking at them.
 */
#include "stopwatch.h"

enum { SIDE = 2048, CUBE = 160, CENTRES = 16, ROW = 1024 };

__global__ void triad(const double *a, const double *b, double *c) { c[THREAD] = a[THREAD] + 3 * b[THREAD]; }
__global__ void triad_in_stretches(const double *a, const double *b, double *c) {
    for (int i = THREAD * 16; i < (THREAD + 1) * 16; i++) c[i] = a[i] + 3 * b[i];
}
__global__ void triad_looping(const double *a, const double *b, double *c, int n) {
    for (int i = THREAD; i < n; i += ALL_THREADS) c[i] = a[i] + 3 * b[i];
}

__global__ void blur(const unsigned char *in, unsigned char *out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, sum = 0;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            if (x + dx >= 0 && x + dx < SIDE && y + dy >= 0 && y + dy < SIDE)
                sum += in[(y + dy) * SIDE + x + dx];
    out[y * SIDE + x] = sum / 25;
}
__global__ void live(const unsigned char *in, unsigned char *out) {
    int x = THREAD % SIDE, y = THREAD / SIDE, near = 0;
    for (int i = 0; i < 9; i++)
        near += in[(y + SIDE + i / 3 - 1) % SIDE * SIDE + (x + SIDE + i % 3 - 1) % SIDE] & 1;
    out[THREAD] = near == 3 || (near == 4 && in[THREAD] & 1);
}
__global__ void rotate(const float *a, float *c) {
    c[THREAD % SIDE * SIDE + SIDE - 1 - THREAD / SIDE] = a[THREAD];
}
__global__ void mirror(const float *a, float *c) {
    c[THREAD / SIDE * SIDE + SIDE - 1 - THREAD % SIDE] = a[THREAD];
}
__global__ void seven_points(const float *a, float *c) {
    int i = THREAD + CUBE * CUBE;
    c[i] =
        a[i - 1] + a[i + 1] + a[i - CUBE] + a[i + CUBE] + a[i - CUBE * CUBE] + a[i + CUBE * CUBE] - 6 * a[i];
}

__global__ void largest_by_atomics(const int *a, int *most) { atomicMax(most + THREAD % 4, a[THREAD]); }
__global__ void largest_by_warps(const int *a, int *most) {
    int value = a[THREAD];
    for (int step = 16; step; step /= 2) value = max(value, __shfl_down_sync(~0U, value, step));
    if (threadIdx.x % 32 == 0) atomicMax(most, value);
}
__global__ void largest_by_blocks(const int *a, int *c) {
    __shared__ int s[BLOCK];
    s[threadIdx.x] = max(a[THREAD], a[THREAD + ALL_THREADS]);
    for (int step = BLOCK / 2; step; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step) s[threadIdx.x] = max(s[threadIdx.x], s[threadIdx.x + step]);
    }
    if (threadIdx.x == 0) c[blockIdx.x] = s[0];
}
__global__ void keep_small(const int *a, int *kept, unsigned *count) {
    if (a[THREAD] % 8 == 0) kept[atomicAdd(count, 1) % MILLION] = a[THREAD];
}
__global__ void add_to_centres(const int *which, const float *a, float *sums, int centres) {
    atomicAdd(&sums[which[THREAD] % centres], a[THREAD]);
}
__global__ void nearest_centre(const float2 *points, const float2 *centres, int *which) {
    float best = INFINITY;
    int at = 0;
    for (int i = 0; i < CENTRES; i++) {
        float dx = points[THREAD].x - centres[i].x, dy = points[THREAD].y - centres[i].y;
        if (dx * dx + dy * dy < best) best = dx * dx + dy * dy, at = i;
    }
    which[THREAD] = at;
}

__global__ void normalize_by_threads(const float *a, float *c) {
    float sum = 0;
    for (int i = 0; i < ROW; i++) sum += expf(a[THREAD * ROW + i]);
    for (int i = 0; i < ROW; i++) c[THREAD * ROW + i] = expf(a[THREAD * ROW + i]) / sum;
}
__global__ void normalize_by_warps(const float *a, float *c) {
    int first = THREAD / 32 * ROW;
    float sum = 0;
    for (int i = THREAD % 32; i < ROW; i += 32) sum += expf(a[first + i]);
    for (int step = 16; step; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
    for (int i = THREAD % 32; i < ROW; i += 32) c[first + i] = expf(a[first + i]) / sum;
}
__global__ void price_options(const float *a, const float *b, float *c) {
    float price = a[THREAD] + 1, years = b[THREAD] + 1, spread = 0.3f * sqrtf(years);
    float d = (logf(price / 5) + 0.065f * years) / spread;
    c[THREAD] = price * normcdff(d) - 5 * expf(-0.02f * years) * normcdff(d - spread);
}
__global__ void throw_darts(int *c) {
    unsigned state = THREAD * 2654435761U + 1;
    int hits = 0;
    for (int i = 0; i < 128; i++) {
        float x = (state = state * 1664525 + 1013904223) * 0x1p-32f;
        float y = (state = state * 1664525 + 1013904223) * 0x1p-32f;
        hits += x * x + y * y < 1;
    }
    c[THREAD] = hits;
}
__global__ void integrate(double *c) {
    double sum = 0;
    for (int i = 0; i < 32; i++) {
        double x = (THREAD * 32.0 + i) / ALL_THREADS / 32;
        sum += 4 / (1 + x * x);
    }
    c[THREAD] = sum;
}
__global__ void collatz(int *c) {
    int steps = 0;
    for (unsigned long long value = THREAD + 1; value > 1; steps++)
        value = value % 2 ? 3 * value + 1 : value / 2;
    c[THREAD] = steps;
}

__global__ void count_up(int *a) { a[THREAD] = 3 * THREAD; }
__global__ void bisect(const int *sorted, int n, const int *wanted, int *c) {
    int low = 0, value = wanted[THREAD];
    for (int high = n; high - low > 1;) {
        int middle = (low + high) / 2;
        if (sorted[middle] <= value)
            low = middle;
        else
            high = middle;
    }
    c[THREAD] = low;
}
__global__ void look_up_rows(const int *which, const float *table, float *c) {
    c[THREAD] = table[which[THREAD / 64] % 65536 * 64 + THREAD % 64];
}
__global__ void shorten(float *lengths, int via) {
    float other = lengths[THREAD / SIDE * SIDE + via] + lengths[via * SIDE + THREAD % SIDE];
    if (other < lengths[THREAD]) lengths[THREAD] = other;
}
template <bool BY_ROWS> __global__ void times_transpose(const float *a, float *c, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += BY_ROWS ? a[y * n + k] * a[x * n + k] : a[k * n + y] * a[k * n + x];
    c[y * n + x] = sum;
}

int main(int argc, char **argv) {
    const int n = 4 * MILLION, grid = n / BLOCK;
    read_repeats(argc, argv);
    float *a = random_array<float>(2 * n, 9), *b = random_array<float>(n, 7),
          *c = random_array<float>(2 * n, 5);
    double *x = random_array<double>(n, 9), *y = random_array<double>(n, 7), *z = random_array<double>(n, 5);
    int *numbers = random_array<int>(n, 3 * MILLION), *out = random_array<int>(n, 1),
        *sorted = random_array<int>(MILLION, 1);
    unsigned char *bytes = random_array<unsigned char>(n, 256);
    count_up<<<MILLION / BLOCK, BLOCK>>>(sorted);
    TIME("triad", "plain", triad<<<grid, BLOCK>>>(x, y, z));
    TIME("triad", "stretches", triad_in_stretches<<<grid / 16, BLOCK>>>(x, y, z));
    TIME("triad", "16 blocks", triad_looping<<<16, BLOCK>>>(x, y, z, n));
    TIME("blur", "plain", blur<<<dim3(SIDE / 16, SIDE / 16), dim3(16, 16)>>>(bytes, (unsigned char *)out));
    TIME("life", "plain", live<<<grid, BLOCK>>>(bytes, (unsigned char *)out));
    TIME("picture", "rotate", rotate<<<grid, BLOCK>>>(a, c));
    TIME("picture", "mirror", mirror<<<grid, BLOCK>>>(a, c));
    TIME("stencil", "seven points", seven_points<<<CUBE * CUBE * CUBE / BLOCK, BLOCK>>>(a, c));
    TIME("largest", "atomics", largest_by_atomics<<<grid, BLOCK>>>(numbers, out));
    TIME("largest", "by warps", largest_by_warps<<<grid, BLOCK>>>(numbers, out));
    TIME("largest", "by blocks", largest_by_blocks<<<grid / 2, BLOCK>>>(numbers, out));
    TIME("filter", "atomics", keep_small<<<grid, BLOCK>>>(numbers, out, (unsigned *)c));
    TIME("centres", "16 sums", add_to_centres<<<grid / 4, BLOCK>>>(numbers, a, c, CENTRES));
    TIME("centres", "4096 sums", add_to_centres<<<grid / 4, BLOCK>>>(numbers, a, c, 4096));
    TIME("nearest", "plain", nearest_centre<<<grid / 2, BLOCK>>>((float2 *)a, (float2 *)b, out));
    TIME("softmax", "by threads", normalize_by_threads<<<n / ROW / BLOCK, BLOCK>>>(a, c));
    TIME("softmax", "by warps", normalize_by_warps<<<n / ROW * 32 / BLOCK, BLOCK>>>(a, c));
    TIME("options", "plain", price_options<<<grid, BLOCK>>>(a, b, c));
    TIME("darts", "plain", throw_darts<<<grid / 4, BLOCK>>>(out));
    TIME("integral", "doubles", integrate<<<grid / 4, BLOCK>>>(z));
    TIME("collatz", "plain", collatz<<<grid / 4, BLOCK>>>(out));
    TIME("bisection", "plain", bisect<<<grid / 4, BLOCK>>>(sorted, MILLION, numbers, out));
    TIME("embedding", "plain", look_up_rows<<<grid, BLOCK>>>(numbers, a, c));
    TIME("paths", "one round", shorten<<<grid, BLOCK>>>(b, 5));
    TIME("gram", "along rows", times_transpose<true><<<dim3(24, 24), dim3(16, 16)>>>(a, c, 384));
    TIME("gram", "down columns", times_transpose<false><<<dim3(24, 24), dim3(16, 16)>>>(a, c, 384));
    return EXIT_SUCCESS;
}
