// A per-thread array of 4 is filled at block-wide indices.
// SAYS: element 4 of 'mine', which is int[4]
#include "../case.h"
__global__ void count(const int *in, int *bins) {
    int mine[4];
    for (int k = 0; k < 4; k++)
        mine[threadIdx.x * 4 + k] = in[threadIdx.x * 4 + k]; // BUG: out-of-bounds
    for (int k = 0; k < 4; k++) atomicAdd(&bins[mine[k] & 7], 1);
}
int main() {
    int *in = device_filled(256, 5), *bins = device_filled(8, 0);
    count<<<1, 64>>>(in, bins);
    return answer(device_value(bins + 5) == 256);
}
