// A padded result is downloaded and copied whole, and only what was written is used.
#include "../case.h"
#include <string.h>
#include <vector>
__global__ void twice(float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 2 * i;
}
int main() {
    const int n = 101, padded = 128;
    float *out, host[padded], again[padded], third[padded];
    cudaMalloc(&out, sizeof host);
    twice<<<1, padded>>>(out, n);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    for (int i = 0; i < padded; i++) again[i] = host[i];
    memcpy(third, host, sizeof host);
    std::vector<float> kept(host, host + padded);
    for (int i = n; i < padded; i++) host[i] = 0;
    float sum = 0;
    for (int i = 0; i < padded; i++) sum += host[i];
    return answer(sum == n * (n - 1) && again[5] == 10 && third[5] == 10 && kept[5] == 10);
}
