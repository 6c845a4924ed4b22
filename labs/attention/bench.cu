/* This lab's part of `make bench`. The yardstick is attention as it was done before it was fused: two of
 * cuBLAS's products, with the matrix of scores between them, and a softmax over that. */
#include "attention.h"
#include "bench/by_suite.h"

enum { HEADS = 32, LONGEST = 4096 };

static Plan plan(int) {
    int tokens = bench_side(LONGEST, 2) / 8 * 8; /* for the yardstick's loads of eight halves */
    double rows = (double)HEADS * tokens;
    bench_case("heads=%d,tokens=%d", HEADS, tokens);
    return Plan{bench_text("%d heads, %d tokens, %d wide", HEADS, tokens, WIDTH), 2 * rows * tokens * WIDTH,
                10 * rows * WIDTH, 2.2 * rows * tokens, 70 * rows * WIDTH};
}

const Bench bench = {"two cuBLAS products and a softmax", BENCH_FP16, 1, plan, BY_SUITE};

#ifdef BENCH_LIBRARY
#include <cub/block/block_reduce.cuh>
#include <cublas_v2.h>

enum { BLOCK = 128, EIGHTS = LONGEST / 8 / BLOCK };

struct alignas(16) Eight {
    half of[8];
};

/* A block keeps a row in registers, and reads none of its masked part. */
__global__ void causal_softmax(Eight *scores, int tokens) {
    typedef cub::BlockReduce<float, BLOCK> Reduce;
    __shared__ Reduce::TempStorage spaces[2];
    __shared__ float row_most, row_total;
    Eight *row = scores + (size_t)blockIdx.x * (tokens / 8);
    int token = blockIdx.x % tokens;
    float kept[EIGHTS][8], most = -INFINITY, total = 0;
    for (int i = 0; i < EIGHTS; i++) {
        int at = i * BLOCK + threadIdx.x;
        Eight eight = 8 * at <= token ? row[at] : Eight{};
        for (int j = 0; j < 8; j++)
            most = fmaxf(most, kept[i][j] = 8 * at + j <= token ? (float)eight.of[j] : -INFINITY);
    }
    most = Reduce(spaces[0]).Reduce(most, [](float a, float b) { return fmaxf(a, b); });
    if (threadIdx.x == 0) row_most = most;
    __syncthreads();
    for (int i = 0; i < EIGHTS; i++)
        for (int j = 0; j < 8; j++) total += kept[i][j] = __expf(kept[i][j] - row_most);
    total = Reduce(spaces[1]).Sum(total);
    if (threadIdx.x == 0) row_total = total;
    __syncthreads();
    float scale = 1 / row_total;
    for (int i = 0; i < EIGHTS; i++) {
        Eight eight;
        for (int j = 0; j < 8; j++) eight.of[j] = kept[i][j] * scale;
        if (8 * (i * BLOCK + (int)threadIdx.x) < tokens) row[i * BLOCK + threadIdx.x] = eight;
    }
}

void attend(const HalfBits *h_queries, const HalfBits *h_keys, const HalfBits *h_values, float *h_out,
            int heads, int tokens) {
    static cublasHandle_t blas;
    if (!blas) LIBRARY_CHECK(cublasCreate(&blas));
    size_t each = (size_t)tokens * WIDTH, square = (size_t)tokens * tokens;
    OnDevice<float> d_out(heads * each);
    OnDevice<HalfBits> d_scores(heads * square), d_queries(heads * each, h_queries),
        d_keys(heads * each, h_keys), d_values(heads * each, h_values);
    const float scale = SCALE, one = 1, zero = 0;
    auto all_three = [&] {
        LIBRARY_CHECK(cublasGemmStridedBatchedEx(
            blas, CUBLAS_OP_T, CUBLAS_OP_N, tokens, tokens, WIDTH, &scale, d_keys.items, CUDA_R_16F, WIDTH,
            each, d_queries.items, CUDA_R_16F, WIDTH, each, &zero, d_scores.items, CUDA_R_16F, tokens, square,
            heads, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
        causal_softmax<<<heads * tokens, BLOCK>>>((Eight *)d_scores.items, tokens);
        return cublasGemmStridedBatchedEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, WIDTH, tokens, tokens, &one,
                                          d_values.items, CUDA_R_16F, WIDTH, each, d_scores.items, CUDA_R_16F,
                                          tokens, square, &zero, d_out.items, CUDA_R_32F, WIDTH, each, heads,
                                          CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
    };
    LIBRARY_TIMED(all_three());
    d_out.download(h_out);
}
#endif
