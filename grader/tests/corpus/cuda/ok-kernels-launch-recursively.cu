// Each level launches the next, and the tail launch sees all of their work.
// RUN: -rdc=true -lcudadevrt
#include "../case.h"
__global__ void report(const int *count, int *out) { *out = *count; }
__global__ void split(int *count, int depth) {
    atomicAdd(count, 1);
    cudaStream_t own;
    cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking);
    if (depth) split<<<1, 2, 0, own>>>(count, depth - 1);
    cudaStreamDestroy(own);
}
__global__ void root(int *count, int *out) {
    report<<<1, 1, 0, cudaStreamTailLaunch>>>(count, out);
    split<<<1, 2>>>(count, 3);
}
int main() {
    int *out = device_filled(1, 0);
    root<<<1, 1>>>(device_filled(1, 0), out);
    return answer(device_value(out) == 2 + 4 + 8 + 16);
}
