// A surface's x is in bytes.
#include "../case.h"
__global__ void clear(cudaSurfaceObject_t surface) { surf2Dwrite(0.f, surface, threadIdx.x, threadIdx.y); } // BUG: invalid-pointer
int main() {
    cudaResourceDesc where = {};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMallocArray(&where.res.array.array, &format, 8, 8, cudaArraySurfaceLoadStore);
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &where);
    clear<<<1, dim3(8, 8)>>>(surface);
    return cudaDeviceSynchronize();
}
