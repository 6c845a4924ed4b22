// The free is ordered in its own stream only.
#include "../case.h"
__global__ void set(int *v) { *v = 9; }
int main() {
    int *v;
    cudaStream_t work, other;
    cudaStreamCreate(&work), cudaStreamCreate(&other);
    cudaMallocAsync(&v, 4, work);
    set<<<1, 1, 0, work>>>(v);
    cudaFreeAsync(v, other); // BUG: race
    return cudaDeviceSynchronize();
}
