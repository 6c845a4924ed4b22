// Linear memory, pitched memory, 3D, layers and a cube, with each way of addressing; and a surface.
#include "../case.h"
__global__ void read_all(cudaTextureObject_t line, cudaTextureObject_t wraps, cudaTextureObject_t mirrors, cudaTextureObject_t bytes,
                         cudaTextureObject_t volume, cudaTextureObject_t layers, cudaTextureObject_t cube, float *out) {
    *out++ = tex1Dfetch<float>(line, 5);
    *out++ = tex1Dfetch<float>(line, 5000);
    *out++ = tex2D<float>(wraps, 1.125f, -0.125f);
    *out++ = tex2D<float>(wraps, 0.f, 0.125f);
    *out++ = tex2D<float>(mirrors, 1.125f, -0.125f);
    *out++ = tex2D<float4>(bytes, 0.5f, 1.5f).z;
    *out++ = tex2D<float4>(bytes, -3.f, 0.5f).z;
    *out++ = tex3D<float>(volume, 1.f, 1.25f, 1.f);
    *out++ = tex2DLayered<float>(layers, 2.5f, 1.5f, 1);
    *out++ = texCubemap<float>(cube, -1.f, 0.6f, 0.1f);
}
__global__ void double_up(cudaSurfaceObject_t surface, float *outside) {
    int x = threadIdx.x * sizeof(float), y = threadIdx.y;
    surf2Dwrite(2 * surf2Dread<float>(surface, x, y), surface, x, y);
    if (!x && !y) *outside = surf2Dread<float>(surface, 400, 0, cudaBoundaryModeZero);
}
static float counting[96];
static cudaResourceDesc array_of(int depth, unsigned flags) {
    cudaResourceDesc where = {};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMalloc3DArray(&where.res.array.array, &format, make_cudaExtent(4, 4, depth), flags);
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(counting, 16, 4, 4);
    copy.dstArray = where.res.array.array;
    copy.extent = make_cudaExtent(4, 4, depth ? depth : 1);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    return where;
}
static cudaTextureObject_t view(cudaResourceDesc where, cudaTextureAddressMode edge, bool filters, bool normalized, bool as_floats = false) {
    cudaTextureDesc how = {};
    how.addressMode[0] = how.addressMode[1] = how.addressMode[2] = edge;
    how.filterMode = filters ? cudaFilterModeLinear : cudaFilterModePoint;
    how.normalizedCoords = normalized;
    how.readMode = as_floats ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &where, &how, NULL);
    return texture;
}
int main() {
    for (int i = 0; i < 96; i++) counting[i] = i;
    cudaResourceDesc line = {cudaResourceTypeLinear}, rows = {cudaResourceTypePitch2D}, flat = array_of(0, cudaArraySurfaceLoadStore);
    line.res.linear = {device_filled(8, 7.f), cudaCreateChannelDesc<float>(), 32};
    rows.res.pitch2D = {device_filled(256, 0x00ff0000), cudaCreateChannelDesc<uchar4>(), 2, 2, 512};
    float *out = device_filled(11, -1.f), wanted[] = {7, 0, 12, 1.5, 3, 1, 0, 11.5, 22, 18, 0}, doubled[16];
    read_all<<<1, 1>>>(view(line, cudaAddressModeClamp, false, false), view(flat, cudaAddressModeWrap, true, true),
                       view(flat, cudaAddressModeMirror, false, true), view(rows, cudaAddressModeBorder, false, false, true),
                       view(array_of(2, 0), cudaAddressModeClamp, true, false), view(array_of(2, cudaArrayLayered), cudaAddressModeClamp, false, false),
                       view(array_of(6, cudaArrayCubemap), cudaAddressModeClamp, false, true), out);
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &flat);
    double_up<<<1, dim3(4, 4)>>>(surface, out + 10);
    cudaMemcpy2DFromArray(doubled, 16, flat.res.array.array, 0, 0, 16, 4, cudaMemcpyDeviceToHost);
    int right = doubled[13] == 26;
    for (int i = 0; i < 11; i++)
        if (device_value(out + i) != wanted[i]) right = !printf("%d is %g\n", i, device_value(out + i));
    cudaDestroySurfaceObject(surface);
    cudaFreeArray(flat.res.array.array);
    return answer(right);
}
