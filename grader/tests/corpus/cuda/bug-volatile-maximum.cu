// A test and a store are two steps, volatile or not.
#include "../case.h"
__global__ void most(volatile int *best) {
    int mine = blockIdx.x;
    if (mine > *best) *best = mine; // BUG: race
}
int main() {
    int *best = device_filled(1, -1);
    most<<<8, 1>>>(best);
    return answer(device_value(best) == 7);
}
