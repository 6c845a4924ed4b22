/* A correct program: if it fails under compute-sanitizer, the tool does not work on this machine. */
__global__ void store_one(int *d_cell) { *d_cell = 1; }

int main(void) {
    int *d_cell = NULL;
    if (cudaMalloc(&d_cell, sizeof(int)) != cudaSuccess) return 1;
    store_one<<<1, 1>>>(d_cell);
    return cudaDeviceSynchronize() != cudaSuccess;
}
