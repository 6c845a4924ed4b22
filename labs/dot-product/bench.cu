/* This lab's part of `make bench`: the input, the test of the answer, and the yardstick. */
#include "bench/bench.h"

#include "dot.h"

enum { FULL = 1 << 28, LARGEST = 100000 }; /* whole numbers of both signs, whose products add exactly */

static int n, held;
static double *a, *b, answer, expected;

static Plan plan(int) {
    n = bench_side(FULL, 1);
    double bytes = 2.0 * n * sizeof(double);
    return Plan{bench_text("%d doubles in each vector", n), 2.0 * n, bytes, 1.1 * bytes, 2.1 * bytes};
}

static void draw(void) {
    if (bench_rank() != 0) return;
    held = n;
    a = HOST_ARRAY(double, n), b = HOST_ARRAY(double, n);
#pragma omp parallel for reduction(+ : expected)
    for (int i = 0; i < n; i++) {
        a[i] = bench_whole(0, i, LARGEST);
        b[i] = bench_whole(1, i, LARGEST);
        expected += a[i] * b[i];
    }
}

static void call(void) { answer = dot_product(a, b, held, MPI_COMM_WORLD); }

static void verify(void) {
    if (bench_rank() == 0 && answer != expected)
        bench_wrong("the dot product of %d elements is %.17g, and should be %.17g", n, answer, expected);
}

const Bench bench = {"cublasDdot", BENCH_FP64 | BENCH_MPI, 1, plan, draw, NULL, call, verify};

#ifdef BENCH_LIBRARY
#include <cublas_v2.h>

double dot_product(const double *h_a, const double *h_b, int count, MPI_Comm) {
    static cublasHandle_t blas;
    if (!blas) LIBRARY_CHECK(cublasCreate(&blas));
    LIBRARY_CHECK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE)); /* or it would wait for a copy */
    OnDevice<double> d_dot(1), d_a(count, h_a), d_b(count, h_b);
    LIBRARY_TIMED(cublasDdot(blas, count, d_a.items, 1, d_b.items, 1, d_dot.items));
    double dot;
    d_dot.download(&dot);
    return dot;
}
#endif
