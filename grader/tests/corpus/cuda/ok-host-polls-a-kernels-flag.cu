// The kernel fences and raises a flag, so the host may read its result before it has waited.
#include "../case.h"
__global__ void produce(volatile int *flag, int *result) {
    *result = 42;
    __threadfence_system();
    *flag = 1;
}
int main() {
    int *both;
    cudaMallocHost(&both, 2 * sizeof(int));
    both[0] = both[1] = 0;
    produce<<<1, 1>>>(both, both + 1);
    while (!__atomic_load_n(both, __ATOMIC_ACQUIRE)) continue;
    int right = both[1] == 42;
    cudaDeviceSynchronize();
    return answer(right);
}
