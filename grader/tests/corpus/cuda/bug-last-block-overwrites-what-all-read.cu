// Every block reads the same weights, and the last one also changes them.
#include "../case.h"
__global__ void weigh(int *weights, int *out) {
    int weight = weights[threadIdx.x % 16]; // ALSO:
    __syncthreads();
    out[blockIdx.x * 64 + threadIdx.x] = weight;
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x < 16) weights[threadIdx.x] = weight + 1; // BUG: race
}
int main() {
    int *weights = device_filled(16, 1), *out = device_filled(8 * 64, 0);
    weigh<<<8, 64>>>(weights, out);
    return answer(device_value(out) == 1);
}
