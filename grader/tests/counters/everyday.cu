/* Kernels as students write them: ragged ends, blocks that are not whole warps, structs, tiles, atomics. */
#include "../corpus/case.h"

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

struct Particle {
    float x, y, z;
};

extern "C" __global__ void ragged_bytes(const char *in, char *out, int n) {
    if (INDEX < n) out[INDEX] = in[INDEX + 3];
}

extern "C" __global__ void odd_blocks(const double *in, double *out, int n) {
    if (INDEX < n) out[INDEX] = 2 * in[INDEX];
}

extern "C" __global__ void one_field(const Particle *in, float *out) { out[INDEX] = in[INDEX].y; }

extern "C" __global__ void two_arrays(const float *even, const float *odd, float *out) {
    out[INDEX] = (INDEX % 2 ? odd : even)[INDEX];
}

extern "C" __global__ void stencil(const double *in, double *out, int n) {
    int x = 1 + INDEX, y = 1 + blockIdx.y * blockDim.y + threadIdx.y, at = y * (n + 2) + x;
    if (x <= n && y <= n) out[at] = in[at - 1] + in[at + 1] + in[at - n - 2] + in[at + n + 2];
}

extern "C" __global__ void transpose_doubles(const double *in, double *out) {
    __shared__ double tile[16][16];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[y * 16 + x];
    __syncthreads();
    out[y * 16 + x] = tile[x][y];
}

extern "C" __global__ void horner(const float *in, float *out, int degree) {
    float x = in[INDEX], sum = 0;
    for (int i = 0; i < degree + threadIdx.x % 3; i++) sum = sum * x + 1;
    out[INDEX] = sum;
}

extern "C" __global__ void histogram(const float *in, float *bins, int n) {
    if (INDEX < n) atomicAdd(&bins[INDEX * 7 % 50], in[INDEX]);
}

extern "C" __global__ void one_total(const double *in, double *total) {
    double sum = in[INDEX];
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(0xFFFFFFFF, sum, offset);
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

int main() {
    float *in = device_filled(1 << 14, 1.f), *out = device_filled(1 << 14, 0.f);
    double *wide_in = device_filled(1 << 14, 1.), *wide_out = device_filled(1 << 14, 0.);
    ragged_bytes<<<4, 256>>>((char *)in, (char *)out, 1001);
    odd_blocks<<<21, 50>>>(wide_in, wide_out, 1001);
    one_field<<<4, 96>>>((Particle *)in, out);
    two_arrays<<<4, 64>>>(in, (float *)wide_in, out);
    stencil<<<dim3(3, 5), dim3(16, 8)>>>(wide_in, wide_out, 37);
    transpose_doubles<<<1, dim3(16, 16)>>>(wide_in, wide_out);
    horner<<<2, 80>>>(in, out, 9);
    histogram<<<4, 256>>>(in, out, 1001);
    one_total<<<4, 256>>>(wide_in, wide_out);
    return answer(device_value(wide_out) == 1025);
}
