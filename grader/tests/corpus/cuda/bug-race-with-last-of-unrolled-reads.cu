// The second barrier is missing, and only the last of the unrolled reads touches what is then overwritten.
#include "../case.h"
__global__ void windows(int *out) {
    __shared__ int tile[64 + 3 * 64];
    for (int i = threadIdx.x; i < 256; i += 64) tile[i] = i;
    __syncthreads();
    int sum = 0;
    for (int k = 0; k < 4; k++) sum += tile[threadIdx.x + 64 * k]; // ALSO:
    tile[255 - threadIdx.x] = sum; // BUG: race
    __syncthreads();
    out[threadIdx.x] = tile[192 + threadIdx.x];
}
int main() {
    int *out = device_filled(64, 0);
    windows<<<1, 64>>>(out);
    return answer(device_value(out) != 0);
}
