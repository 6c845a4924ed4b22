// The kernel waits for a flag, and the host waits for the kernel before it sets that flag.
// RUN: --time-limit 5
#include <stdio.h>

__global__ void wait_for(volatile int *go) {
    while (!*go) { // BUG: timeout
    }
}

int main(void) {
    int *go;
    cudaMallocHost(&go, sizeof(int));
    *go = 0;
    wait_for<<<1, 1>>>(go);
    cudaDeviceSynchronize();
    *go = 1;
    puts("done");
}
