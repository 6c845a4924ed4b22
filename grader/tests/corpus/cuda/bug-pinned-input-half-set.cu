// Only half of a pinned buffer is filled before it is uploaded.
// SAYS: host memory that was never set
#include "../case.h"
__global__ void twice(float *v) { v[threadIdx.x] *= 2; } // BUG: uninitialized
int main() {
    float *host, *v;
    cudaMallocHost(&host, 128 * sizeof(float));
    cudaMalloc(&v, 128 * sizeof(float));
    for (int i = 0; i < 64; i++) host[i] = i;
    cudaMemcpy(v, host, 128 * sizeof(float), cudaMemcpyHostToDevice);
    twice<<<1, 128>>>(v);
    return answer(device_value(v + 127) == 254);
}
