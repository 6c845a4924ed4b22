// The last of many like launches is not waited for.
#include "../case.h"
__global__ void fill(int *out) { out[blockIdx.x * 256 + threadIdx.x] = 1; }
int main() {
    int *out = device_filled(1 << 16, 0), first;
    cudaStream_t other;
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    for (int round = 0; round < 9; round++) {
        cudaDeviceSynchronize();
        fill<<<256, 256>>>(out);
    }
    cudaMemcpyAsync(&first, out, sizeof first, cudaMemcpyDeviceToHost, other); // BUG: race
    return cudaDeviceSynchronize();
}
