// A launch from a kernel has the same limits.
// RUN: -rdc=true
#include "../case.h"
__global__ void child() {}
__global__ void parent(int n) { child<<<1, n>>>(); } // BUG: invalid-launch
int main() {
    parent<<<1, 1>>>(2000);
    return cudaDeviceSynchronize();
}
