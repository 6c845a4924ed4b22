// A total on the stack is uploaded with no first value.
#include "../case.h"
__global__ void tally(float *total) { atomicAdd(total, 1.f); } // BUG: uninitialized
int main() {
    float total, *d;
    cudaMalloc(&d, sizeof total);
    cudaMemcpy(d, &total, sizeof total, cudaMemcpyHostToDevice);
    tally<<<1, 32>>>(d);
    return answer(device_value(d) == 32);
}
