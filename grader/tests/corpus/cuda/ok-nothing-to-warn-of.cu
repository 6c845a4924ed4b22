// The right forms of what the warnings are about.
// NO-WARNING
#include "../case.h"
#include <chrono>
__global__ void scale(const float *in, float *out, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = 2 * in[i];
}
int main() {
    float *in = device_filled(1024, 4.f), *out = device_filled(1024, 0.f);
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaMemset(out, 0x7f7f7f7f, 1024 * sizeof(float));
    cudaDeviceSynchronize();
    auto start = std::chrono::steady_clock::now();
    scale<<<1, 32, 0, stream>>>(in, out, 1024);
    cudaStreamSynchronize(stream);
    return answer(std::chrono::steady_clock::now() >= start && device_value(out + 1023) == 8);
}
