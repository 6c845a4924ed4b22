// The accumulator starts as garbage.
// SAYS: a fragment that was never set
#include "../case.h"
#include <mma.h>
using namespace nvcuda::wmma;
__global__ void tile(const half *a, float *c) {
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, row_major> right;
    fragment<accumulator, 16, 16, 16, float> sum;
    
    load_matrix_sync(left, a, 16);
    load_matrix_sync(right, a, 16);
    mma_sync(sum, left, right, sum); // BUG: uninitialized
    store_matrix_sync(c, sum, 16, mem_row_major);
}
int main() {
    float *c = device_filled(256, 0.f);
    tile<<<1, 32>>>(device_filled(256, __float2half(2)), c);
    return answer(device_value(c) == 64);
}
