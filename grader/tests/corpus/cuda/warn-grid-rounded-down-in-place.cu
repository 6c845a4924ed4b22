// The last 232 elements keep their old values, so nothing is unset.
// SAYS: left the last 232 elements
#include "../case.h"
__global__ void twice(float *v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] *= 2;
}
int main() {
    enum { N = 1000 };
    float result[N], *v = device_filled(N, 1.f);
    twice<<<N / 256, 256>>>(v, N); // WARN
    cudaMemcpy(result, v, sizeof result, cudaMemcpyDeviceToHost);
    return answer(result[0] == 2);
}
