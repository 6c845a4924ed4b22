// The kernel would end, given time.
// RUN: --time-limit 1
// SAYS: needs --time-limit
#include "../case.h"
__global__ void spin(float *out) { float x = threadIdx.x; for (int i = 0; i < 50000; i++) x = x * 0.5f + i; out[blockIdx.x * 32 + threadIdx.x] = x; } // BUG: timeout
int main() {
    float *out = device_filled(4096 * 32, 0.f);
    spin<<<4096, 32>>>(out);
    return answer(device_value(out) > 0);
}
