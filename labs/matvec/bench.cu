/* This lab's part of `make bench`: the size of the input, and the yardstick. */
#include "bench/by_suite.h"
#include "matvec.h"

static Plan plan(int) {
    int n = bench_side(16384, 2);
    double bytes = (n + 2.0) * n * sizeof(double);
    bench_case("rows=%d,columns=%d", n, n);
    return Plan{bench_text("%d x %d doubles", n, n), 2.0 * n * n, bytes, 1.1 * bytes, 2.1 * bytes};
}

const Bench bench = {"cublasDgemv", BENCH_FP64 | BENCH_MPI, 1, plan, BY_SUITE};

#ifdef BENCH_LIBRARY
#include <cublas_v2.h>

void matvec(const double *h_matrix, const double *h_x, double *h_y, int rows, int columns, MPI_Comm) {
    static cublasHandle_t blas;
    if (!blas) LIBRARY_CHECK(cublasCreate(&blas));
    OnDevice<double> d_y(rows), d_matrix((size_t)rows * columns, h_matrix), d_x(columns, h_x);
    const double one = 1, zero = 0;
    /* cuBLAS stores matrices by columns, so it sees the transpose. */
    LIBRARY_TIMED(cublasDgemv(blas, CUBLAS_OP_T, columns, rows, &one, d_matrix.items, columns, d_x.items, 1,
                              &zero, d_y.items, 1));
    d_y.download(h_y);
}
#endif
