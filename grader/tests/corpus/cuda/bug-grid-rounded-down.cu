// The number of blocks is rounded down, so the last elements are never computed.
// SAYS: elements 768 to 999 of 'out'
#include "../case.h"
__global__ void twice(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 2 * in[i];
}
int main() {
    const int n = 1000;
    float *in = device_filled(n, 1.f), *out, host[n];
    cudaMalloc(&out, sizeof host);
    twice<<<n / 256, 256>>>(in, out, n); // BUG: uninitialized
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost); // BUG: uninitialized
    printf("last %g\n", host[n - 1]); // BUG: uninitialized
    return answer(host[n - 1] == 2);
}
