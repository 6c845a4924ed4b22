// Without peer access, a copy between two devices goes by way of the host.
// RUN: --devices 2
#include "../case.h"
enum { BYTES = 8 << 20 };
static float milliseconds(char *to, const char *from) {
    cudaEvent_t start, stop;
    float took;
    cudaEventCreate(&start), cudaEventCreate(&stop);
    cudaEventRecord(start), cudaMemcpyPeerAsync(to, 1, from, 0, BYTES), cudaEventRecord(stop);
    cudaEventSynchronize(stop), cudaEventElapsedTime(&took, start, stop);
    return took;
}
int main() {
    char *from, *to;
    cudaSetDevice(1), cudaMalloc(&to, BYTES);
    cudaSetDevice(0), cudaMalloc(&from, BYTES), cudaMemset(from, 1, BYTES);
    float staged = milliseconds(to, from);
    cudaDeviceEnablePeerAccess(1, 0);
    return answer(staged > 2 * milliseconds(to, from));
}
