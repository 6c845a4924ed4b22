// Each thread waits for its own copy, after the barrier that should have covered the others'.
#include "../case.h"
#include <cuda_pipeline.h>
__global__ void flip(const int *in, int *out) {
    __shared__ int tile[64];
    __pipeline_memcpy_async(tile + threadIdx.x, in + threadIdx.x, 4); // BUG: race
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(0);
    out[threadIdx.x] = tile[63 - threadIdx.x] + 1;
}
int main() {
    int *out = device_filled(64, 0);
    flip<<<1, 64>>>(device_filled(64, 1), out);
    return answer(device_value(out) == 2);
}
