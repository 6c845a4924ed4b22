// The last elements of a managed array are never written.
// SAYS: elements 96 to 99 of 'out'
#include "../case.h"
__global__ void count(int *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
int main() {
    int n = 100, *out, sum = 0;
    cudaMallocManaged(&out, n * sizeof(int));
    count<<<n / 32, 32>>>(out); // ALSO:
    cudaDeviceSynchronize();
    for (int i = 0; i < n; i++) sum += out[i]; // BUG: uninitialized
    return answer(sum == n);
}
