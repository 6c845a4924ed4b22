// The write is outside the lock, and comes first only if block 0 takes the lock first.
// RUN: --orders 2
// SAYS: in another order
#include "../case.h"
__global__ void relay(int *lock, int *data, int *seen) {
    if (blockIdx.x == 0) *data = 7; // BUG: race
    while (atomicCAS(lock, 0, 1)) {}
    __threadfence();
    if (blockIdx.x == 1) *seen = *data;
    __threadfence();
    atomicExch(lock, 0);
}
int main() {
    int *seen = device_filled(1, 0);
    relay<<<2, 1>>>(device_filled(1, 0), device_filled(1, 0), seen);
    return answer(device_value(seen) >= 0);
}
