// A pool of its own, and the driver agreeing with the runtime about the card.
#include "../case.h"
#include <cuda.h>
__global__ void set(int *v) { *v = 9; }
int main() {
    cudaMemPoolProps wishes = {};
    wishes.allocType = cudaMemAllocationTypePinned;
    wishes.location.type = cudaMemLocationTypeDevice;
    cudaMemPool_t pool;
    cudaMemPoolCreate(&pool, &wishes);
    unsigned long long keep = ~0ULL, used = 0;
    cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep);
    int *v, got = 0, multiprocessors = 0;
    cudaMallocAsync(&v, 1024, pool, 0);
    set<<<1, 1>>>(v);
    cudaMemcpy(&got, v, sizeof got, cudaMemcpyDeviceToHost);
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used);
    cudaFreeAsync(v, 0);
    cudaDeviceProp card;
    CUdevice device;
    cudaGetDeviceProperties(&card, 0);
    cuInit(0);
    cuDeviceGet(&device, 0);
    cuDeviceGetAttribute(&multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
    if (got < 0) cudaGraphicsUnregisterResource(NULL); // mentioned, and never called
    return answer(got == 9 && used == 1024 && card.major == 9 && multiprocessors == 132 && card.multiProcessorCount == 132);
}
