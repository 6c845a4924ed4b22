// No thread divides by its zero.
#include "../case.h"
__global__ void mean(const int *count, int *out) {
    int i = threadIdx.x;
    out[i] = count[i] * (i % 2) ? 10 / (count[i] * (i % 2)) : -1;
}
int main() {
    int *out = device_filled(32, 0);
    mean<<<1, 32>>>(device_filled(32, 5), out);
    return answer(device_value(out) == -1 && device_value(out + 1) == 2);
}
