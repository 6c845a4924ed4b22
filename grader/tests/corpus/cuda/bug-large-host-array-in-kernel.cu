// A static array has a low address, which is no pointer that was cut short.
// SAYS: host pointer used in a kernel
#include "../case.h"
static int numbers[1 << 23];
__global__ void fill(int *out) { out[(1 << 21) + threadIdx.x] = 1; } // BUG: invalid-pointer
int main() {
    int *out = device_filled(1 << 21, 0);
    fill<<<1, 8>>>(numbers);
    return answer(device_value(out) == 1);
}
