// SAYS: leading dimension
#include "../case.h"
#include <mma.h>
using namespace nvcuda::wmma;
__global__ void clear(float *out) {
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(sum, 0);
    store_matrix_sync(out, sum, 17, mem_col_major); // BUG: invalid-pointer
}
int main() {
    float *out = device_filled(16 * 17, 1.0f);
    clear<<<1, 32>>>(out);
    return answer(device_value(out) == 0);
}
