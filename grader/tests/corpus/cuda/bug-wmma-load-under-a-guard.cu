// The lanes that skip one load go on to the next, and must not be taken to have met the others there.
#include "../case.h"
#include <mma.h>
using namespace nvcuda::wmma;
__global__ void tile(const half *a, float *c) {
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, row_major> right;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(sum, 0.f);
    if (threadIdx.x < 16) load_matrix_sync(left, a, 16); // BUG: divergent-sync
    load_matrix_sync(right, a, 16);
    mma_sync(sum, left, right, sum);
    store_matrix_sync(c, sum, 16, mem_row_major);
}
int main() {
    float *c = device_filled(256, 0.f);
    tile<<<1, 32>>>(device_filled(256, __float2half(2)), c);
    return answer(device_value(c) == 64);
}
