// By the result of the call, and by cudaGetLastError.
#include "../case.h"
int main() {
    int refusals = 0;
    cudaError_t error = cudaSetDevice(3);
    refusals += error != cudaSuccess;
    cudaDeviceEnablePeerAccess(1, 0);
    refusals += cudaGetLastError() != cudaSuccess;
    return answer(refusals == 2);
}
