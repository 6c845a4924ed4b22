// RUN: -rdc=true
#include "../case.h"
__global__ void child(const int *from, int *to) { to[threadIdx.x] = from[threadIdx.x]; }
__global__ void parent(int *out) {
    __shared__ int tile[32];
    int *volatile pointer = tile;
    pointer[threadIdx.x] = 7;
    __syncthreads();
    if (threadIdx.x == 0) child<<<1, 32>>>(pointer, out); // BUG: invalid-pointer
}
int main() {
    int *out = device_filled(32, 0);
    parent<<<1, 32>>>(out);
    return answer(device_value(out) == 7);
}
