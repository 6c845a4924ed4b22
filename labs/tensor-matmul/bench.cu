/* This lab's part of `make bench`: the size of the input, and the yardstick. */
#include "bench/by_suite.h"
#include "product.h"

static Plan plan(int) {
    int side = bench_side(8192, 2);
    double cells = (double)side * side;
    bench_case("m=%d,n=%d,k=%d,values=fractions", side, side, side);
    return Plan{bench_text("%d cubed, halves in, float sums", side), 2 * cells * side, 8 * cells, 9 * cells,
                60 * cells};
}

const Bench bench = {"cublasGemmEx", BENCH_FP16, 1, plan, BY_SUITE};

#ifdef BENCH_LIBRARY
#include <cublas_v2.h>

void apply_layer(const HalfBits *h_x, const HalfBits *h_w, float *h_y, int m, int n, int k) {
    static cublasHandle_t blas;
    if (!blas) LIBRARY_CHECK(cublasCreate(&blas));
    OnDevice<float> d_y(m * n);
    OnDevice<HalfBits> d_x(m * k, h_x), d_w(n * k, h_w);
    const float one = 1, zero = 0;
    /* cuBLAS stores matrices by columns, so it is asked for the transpose of Y. */
    LIBRARY_TIMED(cublasGemmEx(blas, CUBLAS_OP_T, CUBLAS_OP_N, n, m, k, &one, d_w.items, CUDA_R_16F, k,
                               d_x.items, CUDA_R_16F, k, &zero, d_y.items, CUDA_R_32F, n, CUBLAS_COMPUTE_32F,
                               CUBLAS_GEMM_DEFAULT));
    d_y.download(h_y);
}
#endif
