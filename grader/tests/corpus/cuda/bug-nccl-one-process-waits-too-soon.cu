// The first GPU is waited for before the second has been given its part.
// RUN: --devices 2
#include "../case.h"
#include <nccl.h>
int main() {
    ncclComm_t comms[2];
    ncclCommInitAll(comms, 2, NULL);
    for (int d = 0; d < 2; d++) {
        cudaSetDevice(d);
        float *v = device_filled(8, 1.f);
        ncclAllReduce(v, v, 8, ncclFloat, ncclSum, comms[d], 0); // BUG: deadlock
        cudaDeviceSynchronize();
    }
}
