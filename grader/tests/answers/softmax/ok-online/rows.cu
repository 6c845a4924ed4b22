/* A warp for each row: online softmax, and Welford's variance, merged by shuffles. */
#include "cuda_check.h"
#include "rows.h"
#include <float.h>
#define X(v) __shfl_xor_sync(~0u, v, o)
__global__ void soft(float *a, int R, int C) {
    int r = blockIdx.x * 4 + threadIdx.y, l = threadIdx.x;
    if (r >= R) return;
    a += (size_t)r * C;
    float m = -FLT_MAX, s = 0;
    for (int c = l; c < C; c += 32) {
        float x = a[c], M = fmaxf(m, x);
        s = s * expf(m - M) + expf(x - M);
        m = M;
    }
    for (int o = 16; o; o /= 2) {
        float m2 = X(m), s2 = X(s), M = fmaxf(m, m2);
        s = s * expf(m - M) + s2 * expf(m2 - M);
        m = M;
    }
    for (int c = l; c < C; c += 32) a[c] = expf(a[c] - m) / s;
}
__global__ void norm_rows(float *a, int R, int C) {
    int r = blockIdx.x * 4 + threadIdx.y, l = threadIdx.x;
    if (r >= R) return;
    a += (size_t)r * C;
    float n = 0, mu = 0, q = 0;
    for (int c = l; c < C; c += 32) {
        float x = a[c], d = x - mu;
        n++;
        mu += d / n;
        q += d * (x - mu);
    }
    for (int o = 16; o; o /= 2) {
        float n2 = X(n), m2 = X(mu), q2 = X(q), N = n + n2;
        if (N > 0) {
            float d = m2 - mu;
            mu += d * (n2 / N);
            q += q2 + d * d * (n * n2 / N);
        }
        n = N;
    }
    mu = __shfl_sync(~0u, mu, 0);
    q = __shfl_sync(~0u, q, 0);
    float k = rsqrtf(q / C + VARIANCE_FLOOR);
    for (int c = l; c < C; c += 32) a[c] = (a[c] - mu) * k;
}
static void go(void (*f)(float *, int, int), const float *h, float *o, int R, int C) {
    if (!R) return;
    size_t b = (size_t)R * C * 4;
    float *d;
    CUDA_CHECK(cudaMalloc(&d, b));
    CUDA_CHECK(cudaMemcpy(d, h, b, cudaMemcpyHostToDevice));
    f<<<(R + 3) / 4, dim3(32, 4)>>>(d, R, C);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(o, d, b, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d));
}
void softmax_rows(const float *h, float *o, int R, int C) { go(soft, h, o, R, C); }
void normalize_rows(const float *h, float *o, int R, int C) { go(norm_rows, h, o, R, C); }
