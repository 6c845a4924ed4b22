// A plain test followed by atomicExch loses the minimum.
// SAYS: two steps
#include "../case.h"
__global__ void relax(int *dist) {
    int offer = 10 + blockIdx.x * blockDim.x + threadIdx.x;
    if (offer < *dist) atomicExch(dist, offer); // BUG: race
}
int main() {
    int *dist = device_filled(1, 1000);
    relax<<<2, 64>>>(dist);
    return answer(device_value(dist) == 10);
}
