// A second launch does the rest, a loop strides over it, or a boundary is left alone.
// NO-WARNING
#include "../case.h"
enum { N = 1000 };
__global__ void twice(float *v, int first, int n) {
    int i = first + blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] *= 2;
}
__global__ void twice_by_strides(float *v, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) v[i] *= 2;
}
static bool ends_with(const float *v, float value) {
    float result[N];
    cudaMemcpy(result, v, sizeof result, cudaMemcpyDeviceToHost);
    return result[N - 1] == value;
}
int main() {
    float *v = device_filled(N, 1.f);
    twice<<<N / 256, 256>>>(v, 0, N), twice<<<1, 256>>>(v, N / 256 * 256, N);
    bool right = ends_with(v, 2);
    twice_by_strides<<<N / 256, 256>>>(v, N);
    right &= ends_with(v, 4);
    twice<<<3, (N - 1) / 3>>>(v, 0, N);
    return answer(right && ends_with(v, 4));
}
