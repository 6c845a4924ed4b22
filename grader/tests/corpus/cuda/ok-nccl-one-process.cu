// One thread drives every GPU there is, with no MPI.
// RUN: --devices 3
#include "../case.h"
#include <nccl.h>
int main() {
    int n, right = 1;
    cudaGetDeviceCount(&n);
    ncclComm_t comms[16];
    cudaStream_t streams[16];
    float *in[16], *out[16];
    ncclCommInitAll(comms, n, NULL);
    for (int d = 0; d < n; d++) {
        cudaSetDevice(d);
        cudaStreamCreate(streams + d);
        in[d] = device_filled(64, d + 1.f), out[d] = device_filled(64, 0.f);
    }
    ncclGroupStart();
    for (int d = 0; d < n; d++) ncclReduceScatter(in[d], out[d], 4, ncclFloat, ncclAvg, comms[d], streams[d]);
    for (int d = 0; d < n; d++) ncclReduce(in[d], out[d] + 8, 2, ncclFloat, ncclMax, n - 1, comms[d], streams[d]);
    ncclGroupEnd();
    for (int d = 0; d < n; d++) {
        cudaSetDevice(d);
        right &= device_value(out[d] + 3) == (n + 1) / 2.f && device_value(out[d] + 9) == (d == n - 1 ? n : 0);
    }
    for (int d = 0; d < n; d++) ncclCommDestroy(comms[d]);
    return answer(right);
}
