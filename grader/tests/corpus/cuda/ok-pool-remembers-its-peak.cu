#include "../case.h"
int main() {
    cudaMemPool_t pool;
    unsigned long long keep = ~0ULL, peak, reserved, used;
    void *block;
    cudaDeviceGetDefaultMemPool(&pool, 0);
    cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep);
    cudaMallocAsync(&block, 1 << 20, 0), cudaFreeAsync(block, 0), cudaDeviceSynchronize();
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &peak);
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved);
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used);
    return answer(peak >= 1 << 20 && reserved >= 1 << 20 && used == 0);
}
