// Allocating pinned memory costs more than it saves on one copy.
#include "../case.h"
#include <omp.h>
int main() {
    const size_t bytes = 32 << 20;
    char *device, *pinned, *pageable = (char *)calloc(bytes, 1);
    cudaMalloc(&device, bytes);
    cudaMemcpy(device, pageable, bytes, cudaMemcpyHostToDevice);
    double start = omp_get_wtime();
    cudaMemcpy(device, pageable, bytes, cudaMemcpyHostToDevice);
    double copied = omp_get_wtime();
    cudaMallocHost(&pinned, bytes);
    return answer(omp_get_wtime() - copied > copied - start);
}
