/* This lab's part of `make bench`: the size of the input, and the yardstick. */
#include "bench/by_suite.h"
#include "dot.h"

static Plan plan(int) {
    int n = bench_side(1 << 28, 1);
    double bytes = 2.0 * n * sizeof(double);
    bench_case("n=%d,values=signed", n);
    return Plan{bench_text("%d doubles in each vector", n), 2.0 * n, bytes, 1.1 * bytes, 2.1 * bytes};
}

const Bench bench = {"cublasDdot", BENCH_FP64 | BENCH_MPI, 1, plan, BY_SUITE};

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
