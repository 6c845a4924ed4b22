// mma.sync in the layout that the PTX ISA gives, fed by ldmatrix with and without .trans.
#include "../case.h"
#include <cuda_fp16.h>
__host__ __device__ static int a_at(int i, int k) { return (i * 5 + k * 3) % 7 - 3; }
__host__ __device__ static int b_at(int k, int j) { return (k * 2 + j * 7) % 5 - 2; }
__global__ void product(float *c) {
    __shared__ __align__(16) half a[16][16], b[16][8];
    int lane = threadIdx.x;
    for (int i = lane; i < 256; i += 32) a[i / 16][i % 16] = a_at(i / 16, i % 16);
    for (int i = lane; i < 128; i += 32) b[i / 8][i % 8] = b_at(i / 8, i % 8);
    __syncwarp();
    unsigned x[4], y[2], from_a = __cvta_generic_to_shared(&a[lane % 16][lane / 16 * 8]), from_b = __cvta_generic_to_shared(b[lane % 16]);
    float d[4] = {1, 1, 1, 1};
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];" : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3]) : "r"(from_a));
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%2];" : "=r"(y[0]), "=r"(y[1]) : "r"(from_b));
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
    for (int i = 0; i < 4; i++) c[(lane / 4 + i / 2 * 8) * 8 + lane % 4 * 2 + i % 2] = d[i];
}
int main() {
    float *c = device_filled(128, 0.f);
    product<<<1, 32>>>(c);
    int right = 1;
    for (int at = 0; at < 128; at++) {
        int sum = 1;
        for (int k = 0; k < 16; k++) sum += a_at(at / 8, k) * b_at(k, at % 8);
        right &= device_value(c + at) == sum;
    }
    return answer(right);
}
