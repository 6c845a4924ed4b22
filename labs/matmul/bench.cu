/* This lab's part of `make bench`. The CPU would take long over the whole product, so the test is
 * Freivalds's: for a random vector v, C v must equal A (B v). All of it is exact, so one wrong element shows.
 */
#include "bench/bench.h"

#include "matmul.h"

#include <math.h>

enum { FULL = 4096, LARGEST = 63 }; /* whole numbers, for which no sum of products reaches 2^24 */

static int side;
static float *a, *b, *c;
static double *v, *expected;

static Plan plan(int) {
    side = bench_side(FULL, 2);
    double bytes = 3.0 * side * side * sizeof(float);
    return Plan{bench_text("%d x %d x %d floats", side, side, side), 2 * pow(side, 3), bytes, 2 * bytes,
                2 * bytes};
}

static double *times(const float *matrix, const double *vector) {
    double *product = HOST_ARRAY(double, side);
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++) product[i] += matrix[i * side + j] * vector[j];
    return product;
}

static void draw(void) {
    a = HOST_ARRAY(float, side *side), b = HOST_ARRAY(float, side *side), c = HOST_ARRAY(float, side *side);
    v = HOST_ARRAY(double, side);
    for (int i = 0; i < side * side; i++)
        a[i] = bench_whole(0, i, LARGEST), b[i] = bench_whole(1, i, LARGEST);
    for (int i = 0; i < side; i++) v[i] = 2 * bench_whole(2, i, FULL) + 1;
    double *bv = times(b, v);
    expected = times(a, bv);
    free(bv);
}

static void reset(void) {
    for (int i = 0; i < side * side; i++) c[i] = NAN;
}

static void call(void) { matmul(a, b, c, side, side, side); }

static void verify(void) {
    double *cv = times(c, v);
    for (int i = 0; i < side; i++)
        if (cv[i] != expected[i]) bench_wrong("with sides of %d, row %d of C has a wrong element", side, i);
    free(cv);
}

const Bench bench = {"cublasSgemm", BENCH_FP32, 1, plan, draw, reset, call, verify};

#ifdef BENCH_LIBRARY
#include <cublas_v2.h>

void matmul(const float *h_a, const float *h_b, float *h_c, int m, int n, int k) {
    static cublasHandle_t blas;
    if (!blas) LIBRARY_CHECK(cublasCreate(&blas));
    LIBRARY_CHECK(cublasSetMathMode(blas, CUBLAS_DEFAULT_MATH)); /* full fp32: no TF32 */
    OnDevice<float> d_c(m * n), d_a(m * k, h_a), d_b(k * n, h_b);
    const float one = 1, zero = 0;
    /* cuBLAS stores matrices by columns, so it is asked for the transpose of C. */
    LIBRARY_TIMED(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, d_b.items, n, d_a.items, k,
                              &zero, d_c.items, n));
    d_c.download(h_c);
}
#endif
