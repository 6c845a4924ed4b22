// A launch that repeats is replayed, but only while all that it touches is the same.
// RUN: --time-limit 10
#include "../case.h"
enum { N = 1 << 20 };
__constant__ int scale = 1;
__global__ void accumulate(const int *in, int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
    for (int k = 0; k < 16; k++) sum += in[(i + k) % N];
    out[i] += scale * sum;
}
int main() {
    int *in = device_filled(N, 1), *out = device_filled(N, 0), right = 1, two = 2;
    for (int round = 0; round < 600; round++) { // minutes of work, if each were simulated
        cudaMemset(out, 0, N * sizeof(int));
        accumulate<<<N / 256, 256>>>(in, out);
        right &= device_value(out + round) == 16;
    }
    accumulate<<<N / 256, 256>>>(in, out);
    right &= device_value(out + 7) == 32;
    cudaMemcpyToSymbol(scale, &two, sizeof two);
    cudaMemset(out, 0, N * sizeof(int));
    accumulate<<<N / 256, 256>>>(in, out);
    return answer(right && device_value(out + 7) == 32);
}
