/* Causal attention, without ever storing the matrix of scores. A thread takes one query, and its block goes
 * through the keys and values a tile at a time. The softmax is online: each tile's weights are taken against
 * the tile's own largest score, and then merged with what the thread has so far. */
#include "attention.h"

#include "cuda_check.h"

#include <cuda_fp16.h>

enum { BLOCK = 32, TILE = 16 };

typedef float Tile[TILE][WIDTH];

/* The softmax of the keys so far. Its sums are of exp(score - most). */
typedef struct {
    float most, total, sums[WIDTH];
} Running;

__device__ static void fetch(Tile tile, const half *rows, int first, int tokens) {
    for (int i = threadIdx.x; i < TILE * WIDTH; i += BLOCK)
        tile[i / WIDTH][i % WIDTH] = first + i / WIDTH < tokens ? (float)rows[first * WIDTH + i] : 0;
}

__device__ static float score(const float *query, int token, const float *key, int other) {
    if (other > token + 1) return -INFINITY;
    float sum = 0;
    for (int d = 0; d < WIDTH; d++) sum += query[d] * key[d];
    return SCALE * sum;
}

__device__ static void merge(Running *running, const float *scores, Tile values) {
    float tile_most = -INFINITY;
    for (int j = 0; j < TILE; j++) tile_most = fmaxf(tile_most, scores[j]);

    float most = fmaxf(running->most, tile_most);
    float old_part = expf(running->most - most), new_part = expf(tile_most - most);
    running->total *= old_part;
    running->most = most;

#pragma unroll 1
    for (int j = 0; j < TILE; j++) {
        float weight = expf(scores[j] - tile_most) * new_part;
        running->total += weight;
        for (int d = 0; d < WIDTH; d++) running->sums[d] += weight * values[j][d];
    }
}

__global__ void attend_tiles(const half *queries, const half *keys, const half *values, float *out,
                             int tokens) {
    __shared__ Tile key_tile, value_tile;
    int head = blockIdx.y * tokens * WIDTH, token = blockIdx.x * BLOCK + threadIdx.x;
    int seen_by_block = min(tokens, (blockIdx.x + 1) * BLOCK);
    float query[WIDTH], scores[TILE];
    for (int d = 0; d < WIDTH; d++) query[d] = token < tokens ? (float)queries[head + token * WIDTH + d] : 0;

    Running running = {-INFINITY, 0, {}};
    for (int first = 0; first < seen_by_block; first += TILE) {
        fetch(key_tile, keys + head, first, tokens);
        fetch(value_tile, values + head, first, tokens);
        __syncthreads();
#pragma unroll 1
        for (int j = 0; j < TILE; j++) scores[j] = score(query, token, key_tile[j], first + j);
        merge(&running, scores, value_tile);
    }
    for (int d = 0; d < WIDTH && token < tokens; d++)
        out[head + token * WIDTH + d] = running.sums[d] / running.total;
}

static half *upload(const HalfBits *h_rows, size_t count) {
    half *d_rows;
    CUDA_CHECK(cudaMalloc(&d_rows, count * sizeof(half)));
    CUDA_CHECK(cudaMemcpy(d_rows, h_rows, count * sizeof(half), cudaMemcpyHostToDevice));
    return d_rows;
}

void attend(const HalfBits *h_queries, const HalfBits *h_keys, const HalfBits *h_values, float *h_out,
            int heads, int tokens) {
    if (heads == 0) return;
    size_t count = (size_t)heads * tokens * WIDTH;
    half *d_queries = upload(h_queries, count), *d_keys = upload(h_keys, count),
         *d_values = upload(h_values, count);
    float *d_out;
    CUDA_CHECK(cudaMalloc(&d_out, count * sizeof(float)));

    dim3 grid((tokens + BLOCK - 1) / BLOCK, heads);
    attend_tiles<<<grid, BLOCK>>>(d_queries, d_keys, d_values, d_out, tokens);
    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaMemcpy(h_out, d_out, count * sizeof(float), cudaMemcpyDeviceToHost));
    void *on_device[] = {d_out, d_values, d_keys, d_queries};
    for (void *d_items : on_device) CUDA_CHECK(cudaFree(d_items));
}
