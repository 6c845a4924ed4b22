// tex2Dgather gives the four texels around a place, anticlockwise from the lower left.
#include "../case.h"
__global__ void gather(cudaTextureObject_t texture, float4 *out) {
    out[threadIdx.x] = tex2Dgather<float4>(texture, 1.0f + 3 * threadIdx.x, 2.0f, 0);
}
int main() {
    float texels[16];
    for (int i = 0; i < 16; i++) texels[i] = i;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaMallocArray(&resource.res.array.array, &format, 4, 4, cudaArrayTextureGather);
    cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, 16, 16, 4, cudaMemcpyHostToDevice);
    cudaTextureDesc how = {{cudaAddressModeClamp, cudaAddressModeClamp}};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &how, NULL);
    float4 *out;
    cudaMallocManaged(&out, 2 * sizeof(float4));
    gather<<<1, 2>>>(texture, out);
    cudaDeviceSynchronize();
    return answer(out[0].x == 8 && out[0].y == 9 && out[0].z == 5 && out[0].w == 4 && out[1].x == 11 &&
                  out[1].y == 11 && out[1].z == 7 && out[1].w == 7);
}
