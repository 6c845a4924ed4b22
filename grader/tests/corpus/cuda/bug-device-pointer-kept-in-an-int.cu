// The address loses its upper half on the way from cudaMalloc to the launch.
// SAYS: cut to 32 bits
#include "../case.h"
__global__ void fill(int *out) { out[threadIdx.x] = 1; } // BUG: invalid-pointer
int main() {
    int *out = device_filled(8, 0), kept = (int)(long)out;
    fill<<<1, 8>>>((int *)(long)kept);
    return answer(device_value(out) == 1);
}
