// Each type, shape and layout of wmma against the host, on small whole numbers, which are exact.
#include "../case.h"
#include <mma.h>
using namespace nvcuda::wmma;
template <class Tag, class In, class Out, int M, int N, int K, class LayoutA, class LayoutB>
__global__ void product(const In *a, const In *b, Out *c, layout_t layout) {
    __shared__ __align__(32) In tile[32 * 32];
    for (int i = threadIdx.x; i < 32 * 32; i += 32) tile[i] = b[i];
    __syncthreads();
    fragment<matrix_a, M, N, K, Tag, LayoutA> left;
    fragment<matrix_b, M, N, K, Tag, LayoutB> right;
    fragment<accumulator, M, N, K, Out> sum;
    load_matrix_sync(left, a, 32);
    load_matrix_sync(right, tile, 32);
    load_matrix_sync(sum, c, 32, layout);
    mma_sync(sum, left, right, sum);
    for (int i = 0; i < sum.num_elements; i++) sum.x[i] = sum.x[i] + sum.x[i];
    store_matrix_sync(c, sum, 32, layout);
}
static int a_at(int i) { return i * 7 % 5 - 2; }
static int b_at(int i) { return i * 11 % 7 - 3; }
template <class Tag, class In, class Out, int M, int N, int K, class LayoutA, class LayoutB> static bool agrees(layout_t layout) {
    In *a, *b;
    Out *c;
    cudaMallocManaged(&a, 1024 * sizeof(In)), cudaMallocManaged(&b, 1024 * sizeof(In)), cudaMallocManaged(&c, 1024 * sizeof(Out));
    for (int i = 0; i < 1024; i++) a[i] = (In)(float)a_at(i), b[i] = (In)(float)b_at(i), c[i] = (Out)(float)(i % 9);
    product<Tag, In, Out, M, N, K, LayoutA, LayoutB><<<1, 32>>>(a, b, c, layout);
    cudaDeviceSynchronize();
    bool right = true, a_rows = std::is_same<LayoutA, row_major>::value, b_rows = std::is_same<LayoutB, row_major>::value;
    for (int at = 0; at < 1024; at++) {
        int i = layout == mem_row_major ? at / 32 : at % 32, j = layout == mem_row_major ? at % 32 : at / 32, sum = at % 9;
        for (int k = 0; k < K; k++) sum += a_at(a_rows ? i * 32 + k : k * 32 + i) * b_at(b_rows ? k * 32 + j : j * 32 + k);
        right &= (float)c[at] == (i < M && j < N ? 2 * sum : at % 9);
    }
    return right;
}
template <class Tag, class In, class Out, int M, int N, int K> static bool in_both_layouts() {
    return agrees<Tag, In, Out, M, N, K, row_major, col_major>(mem_row_major) && agrees<Tag, In, Out, M, N, K, col_major, row_major>(mem_col_major);
}
int main() {
    return answer(in_both_layouts<half, half, float, 16, 16, 16>() && in_both_layouts<half, half, half, 32, 8, 16>() &&
                  in_both_layouts<half, half, float, 8, 32, 16>() && in_both_layouts<nv_bfloat16, nv_bfloat16, float, 16, 16, 16>() &&
                  in_both_layouts<precision::tf32, float, float, 16, 16, 8>() && in_both_layouts<double, double, double, 8, 8, 4>() &&
                  in_both_layouts<signed char, signed char, int, 16, 16, 16>());
}
