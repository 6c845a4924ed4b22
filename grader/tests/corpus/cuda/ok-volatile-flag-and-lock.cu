// A flag that ends a search early, and a total under a lock.
#include "../case.h"
__global__ void search(volatile int *found) {
    if (*found) return;
    if (blockIdx.x == 3 && threadIdx.x == 5) *found = 1;
}
__global__ void add(int *lock, volatile int *total) {
    while (atomicCAS(lock, 0, 1)) {}
    __threadfence();
    *total += 1;
    __threadfence();
    atomicExch(lock, 0);
}
int main() {
    int *found = device_filled(1, 0), *total = device_filled(1, 0);
    search<<<8, 32>>>(found);
    add<<<8, 1>>>(device_filled(1, 0), total);
    return answer(device_value(found) == 1 && device_value(total) == 8);
}
