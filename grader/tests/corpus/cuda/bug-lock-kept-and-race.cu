// A lock that is never released hangs the kernel; a race elsewhere hides the hang from the report.
// SAYS: a kernel never ends
#include "../case.h"
__global__ void visit(int *lock, int *last) {
    *last = blockIdx.x; // BUG: race
    while (atomicExch(lock, 1)) {} // BUG: timeout
}
int main() {
    visit<<<2, 1>>>(device_filled(1, 0), device_filled(1, 0));
    return answer(cudaDeviceSynchronize() == cudaSuccess);
}
