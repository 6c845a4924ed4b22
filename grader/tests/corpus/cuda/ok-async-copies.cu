// cp.async by way of the primitives, cooperative groups, a barrier and a pipeline, with a ragged end.
#include "../case.h"
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;
enum { N = 128, TILES = 4 };
__global__ void by_primitives(const int *in, int *out) {
    __shared__ __align__(16) int tile[2][N];
    int t = threadIdx.x, sum = 0;
    __pipeline_memcpy_async(&tile[0][t], in + t, 4);
    __pipeline_commit();
    for (int i = 0; i < TILES; i++) {
        if (i + 1 < TILES && t < N / 4) __pipeline_memcpy_async(&tile[(i + 1) % 2][4 * t], in + (i + 1) * N + 4 * t, 16);
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        sum += tile[i % 2][N - 1 - t];
        __syncthreads();
    }
    if (t == 0) __pipeline_memcpy_async(tile[0], in + 5, 4), __pipeline_memcpy_async(tile[1], in + 4, 16, 11);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    out[t] = sum + (t ? 0 : tile[1][0] + tile[1][1] + tile[1][3] - tile[0][0] - 4);
}
__global__ void by_group(const int *in, int *out) {
    __shared__ int tile[N];
    int sum = 0;
    for (int i = 0; i < TILES; i++) {
        cg::memcpy_async(cg::this_thread_block(), tile, in + i * N, sizeof tile);
        cg::wait(cg::this_thread_block());
        sum += tile[N - 1 - threadIdx.x];
        __syncthreads();
    }
    out[threadIdx.x] = sum;
}
template <int alignment> __global__ void by_barrier(const int *in, int *out) {
    __shared__ __align__(16) int tile[N];
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> ready;
    if (threadIdx.x == 0) init(&ready, N);
    __syncthreads();
    int sum = 0;
    for (int i = 0; i < TILES; i++) {
        cuda::memcpy_async(cg::this_thread_block(), tile, in + i * N, cuda::aligned_size_t<alignment>(sizeof tile), ready);
        ready.arrive_and_wait();
        sum += tile[N - 1 - threadIdx.x];
        ready.arrive_and_wait();
    }
    out[threadIdx.x] = sum;
}
__global__ void by_pipeline(const int *in, int *out) {
    __shared__ int tile[2][N];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    auto block = cg::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    int sum = 0;
    for (int i = 0, fetched = 0; i < TILES; i++) {
        for (; fetched < TILES && fetched < i + 2; fetched++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, tile[fetched % 2], in + fetched * N, sizeof tile[0], pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        sum += tile[i % 2][N - 1 - threadIdx.x];
        pipeline.consumer_release();
    }
    out[threadIdx.x] = sum;
}
int main() {
    int host[N * TILES], *in = device_filled(N * TILES, 0), right = 1;
    for (int i = 0; i < N * TILES; i++) host[i] = i;
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    for (auto kernel : {by_primitives, by_group, by_barrier<4>, by_barrier<16>, by_pipeline}) {
        int *out = device_filled(N, 0);
        kernel<<<2, N>>>(in, out);
        for (int t = 0; t < N; t++) right &= device_value(out + t) == TILES * (N - 1 - t) + N * TILES * (TILES - 1) / 2;
    }
    return answer(right);
}
