// Every thread takes 20 kB with new, which is more than the 8 MB device heap holds.
// SAYS: one heap of 8,388,608 bytes
#include "../case.h"
__global__ void work(float *out) {
    float *scratch = new float[5000];
    for (int k = 0; k < 4; k++) scratch[k * threadIdx.x] = 1; // BUG: invalid-pointer
    __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] = scratch[blockIdx.x * threadIdx.x];
    delete[] scratch;
}
int main() {
    float *out = device_filled(2048, 0.f);
    work<<<2, 1024>>>(out);
    return answer(device_value(out + 2047) == 1);
}
