// The array is called what its caller calls it.
// SAYS: of 'd_weights'
#include "../case.h"
__global__ void clear(float *v) { v[threadIdx.x] = 0; } // BUG: out-of-bounds
static float *new_floats(int n) {
    float *items;
    cudaMalloc(&items, n * sizeof(float));
    return items;
}
int main() {
    float *d_weights = new_floats(8); // ALSO:
    clear<<<1, 9>>>(d_weights);
    return cudaDeviceSynchronize();
}
