/* This lab's part of `make bench`: the input, the test of the answer, and the yardstick. */
#include "bench/bench.h"

#include "matvec.h"

#include <math.h>

enum { FULL = 16384, LARGEST = 100000 }; /* whole numbers, whose products add exactly */

static int n;
static double *matrix, *x, *y, *expected;

static Plan plan(int) {
    n = bench_side(FULL, 2);
    double bytes = (n + 2.0) * n * sizeof(double);
    return Plan{bench_text("%d x %d doubles", n, n), 2.0 * n * n, bytes, 1.1 * bytes, 2.1 * bytes};
}

static void draw(void) {
    if (bench_rank() != 0) return;
    matrix = HOST_ARRAY(double, n *n), x = HOST_ARRAY(double, n);
    y = HOST_ARRAY(double, n), expected = HOST_ARRAY(double, n);
    for (int j = 0; j < n; j++) x[j] = bench_whole(0, j, LARGEST);
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            matrix[i * n + j] = bench_whole(1, i * n + j, LARGEST);
            expected[i] += matrix[i * n + j] * x[j];
        }
}

static void reset(void) {
    for (int i = 0; y && i < n; i++) y[i] = NAN;
}

static void call(void) { matvec(matrix, x, y, n, n, MPI_COMM_WORLD); }

static void verify(void) {
    for (int i = 0; y && i < n; i++)
        if (y[i] != expected[i])
            bench_wrong("with %d rows, y[%d] is %.17g, and should be %.17g", n, i, y[i], expected[i]);
}

const Bench bench = {"cublasDgemv", BENCH_FP64 | BENCH_MPI, 1, plan, draw, reset, call, verify};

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
