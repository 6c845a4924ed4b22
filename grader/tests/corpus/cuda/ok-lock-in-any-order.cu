// All that the blocks share is under the lock.
// RUN: --orders 4
#include "../case.h"
__global__ void relay(int *lock, int *data, int *seen) {
    if (blockIdx.x == 0) *data = 7;
    while (atomicCAS(lock, 0, 1)) {}
    __threadfence();
    *seen += 1;
    __threadfence();
    atomicExch(lock, 0);
}
int main() {
    int *seen = device_filled(1, 0);
    relay<<<2, 1>>>(device_filled(1, 0), device_filled(1, 0), seen);
    return answer(device_value(seen) == 2);
}
