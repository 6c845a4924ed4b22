// One kernel stops to wait for the host, another runs meanwhile, and then the first goes on. Nothing orders them.
// SAYS: between streams
#include <stdio.h>

__global__ void wait_then_store(volatile int *go, int *out) {
    while (!*go) {
    }
    *out = 1; // BUG: race
}

__global__ void store(int *out) { *out = 2; } // ALSO:

int main(void) {
    int *go, *d_out;
    cudaStream_t first, second;
    cudaMallocHost(&go, sizeof(int));
    cudaMalloc(&d_out, sizeof(int));
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    *go = 0;
    wait_then_store<<<1, 1, 0, first>>>(go, d_out);
    store<<<1, 1, 0, second>>>(d_out);
    *(volatile int *)go = 1;
    cudaDeviceSynchronize();
    puts("done");
}
