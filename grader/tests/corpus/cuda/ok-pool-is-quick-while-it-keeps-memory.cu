// A pool gives its memory back at each synchronize, unless it has a threshold.
#include "../case.h"
#include <omp.h>
#include <stdint.h>
static double time_allocations() {
    double start = omp_get_wtime();
    for (int i = 0; i < 50; i++) {
        void *memory;
        cudaMallocAsync(&memory, 1 << 16, 0);
        cudaFreeAsync(memory, 0);
        cudaStreamSynchronize(0);
    }
    return omp_get_wtime() - start;
}
int main() {
    cudaMemPool_t pool;
    uint64_t all = UINT64_MAX;
    time_allocations();
    double releasing = time_allocations();
    cudaDeviceGetDefaultMemPool(&pool, 0);
    cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &all);
    return answer(releasing > 3 * time_allocations());
}
