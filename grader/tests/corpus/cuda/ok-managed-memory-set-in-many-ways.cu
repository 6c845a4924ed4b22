// By a loop, memset, memcpy, sscanf, cudaMemset and a kernel. Bytes of 254 are data like any other.
#include "../case.h"
#include <string.h>
__global__ void add(const int *a, const int *b, const int *c, const int *d, const int *e, int *out) {
    int i = threadIdx.x;
    out[i] = a[i] + (b[i] & 1) + c[i] + d[i] + e[0];
}
int main() {
    int *v[6], sum = 0;
    for (int i = 0; i < 6; i++) cudaMallocManaged(&v[i], 64 * sizeof(int));
    for (int i = 0; i < 64; i++) v[0][i] = 1;
    memset(v[1], 254, 64 * sizeof(int));
    memcpy(v[2], v[0], 64 * sizeof(int));
    cudaMemset(v[3], 0, 64 * sizeof(int));
    sscanf("3", "%d", v[4]);
    add<<<1, 64>>>(v[0], v[1], v[2], v[3], v[4], v[5]);
    cudaDeviceSynchronize();
    for (int i = 0; i < 64; i++) sum += v[5][i];
    return answer(sum == 5 * 64);
}
