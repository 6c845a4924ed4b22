// Only the last of the unrolled reads leaves the array, and only in the last thread.
#include "../case.h"
__global__ void windows(int *out) {
    __shared__ int tile[66];
    for (int i = threadIdx.x; i < 66; i += 64) tile[i] = i;
    __syncthreads();
    int sum = 0;
    for (int k = 0; k < 4; k++) sum += tile[threadIdx.x + k]; // BUG: out-of-bounds
    out[threadIdx.x] = sum;
}
int main() {
    int *out = device_filled(64, 0);
    windows<<<1, 64>>>(out);
    return answer(device_value(out) == 6);
}
