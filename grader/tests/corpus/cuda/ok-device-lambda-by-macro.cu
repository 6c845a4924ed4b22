// The word __device__ is nowhere near the lambda, and a comment and a line end lie in between.
#include <stdio.h>

#define ANYWHERE __host__ __device__

template <typename Body> __global__ void for_each(Body body) { body(threadIdx.x); }

int main(void) {
    int *d_out, out[32];
    cudaMalloc(&d_out, sizeof out);
    for_each<<<1, 32>>>([d_out] /* by value */
                        ANYWHERE(int i) { d_out[i] = 2 * i; });
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    puts(out[31] == 62 ? "answer right" : "answer wrong");
}
