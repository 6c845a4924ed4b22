/* This lab's part of `make bench`: the size of the input, and the yardstick. */
#include "bench/by_suite.h"
#include "transpose.h"

static Plan plan(int) {
    int side = bench_side(16384, 2);
    double cells = (double)side * side, bytes = cells * sizeof(float);
    bench_case("rows=%d,columns=%d", side, side);
    return Plan{bench_text("%d x %d floats", side, side), cells, 2 * bytes, 2.1 * bytes, 12 * bytes};
}

const Bench bench = {"cublasSgeam", BENCH_FP32, 1, plan, BY_SUITE};

#ifdef BENCH_LIBRARY
#include <cublas_v2.h>

void transpose(const float *h_in, float *h_out, int rows, int columns) {
    static cublasHandle_t blas;
    if (!blas) LIBRARY_CHECK(cublasCreate(&blas));
    OnDevice<float> d_out(rows * columns), d_in(rows * columns, h_in);
    const float one = 1, zero = 0;
    LIBRARY_TIMED(cublasSgeam(blas, CUBLAS_OP_T, CUBLAS_OP_N, rows, columns, &one, d_in.items, columns, &zero,
                              d_out.items, rows, d_out.items, rows));
    d_out.download(h_out);
}
#endif
