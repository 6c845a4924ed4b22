/* Causal attention on the tensor cores, after Dao's FlashAttention-2. It needs compute capability 8.0. What
 * changed from the plain version:
 *
 * 1. A warp takes 16 queries, and both products are tensor instructions. The scores come out of the first in
 *    just the registers that the second wants its weights in, so they never touch memory.
 * 2. The next tiles are copied in the background, and rows are padded against bank conflicts.
 * 3. Only the tile on the diagonal is masked, and the blocks with the most tiles start first. */
#include "attention.h"

#include "cuda_check.h"

#include <cuda_fp16.h>
#include <cuda_pipeline_primitives.h>

enum { WARP = 32, TILE = 64 /* queries of a block, and keys of a step */, BLOCK = TILE / 16 * WARP };
enum { PIECES = WIDTH / 8 /* of 16 bytes, in a row */ };

typedef uint4 Tile[TILE][PIECES + 1];

__device__ static void fetch(Tile tile, const uint4 *from) {
#pragma unroll
    for (int first = 0; first < TILE * PIECES; first += BLOCK) {
        int i = first + threadIdx.x;
        __pipeline_memcpy_async(&tile[i / PIECES][i % PIECES], &from[i], 16);
    }
}

/* The warp loads four matrices of 8 x 8 halves. Each lane names one of their 32 rows. */
#define LOAD_MATRICES(how, to, row)                                                                          \
    asm volatile("ldmatrix.sync.aligned.m8n8.x4" how ".shared.b16 {%0,%1,%2,%3}, [%4];"                      \
                 : "=r"((to).x), "=r"((to).y), "=r"((to).z), "=r"((to).w)                                    \
                 : "r"((unsigned)__cvta_generic_to_shared(&(row))))

/* The warp adds the product of 16 x 16 halves and 16 x 8 to its 16 x 8 sums. Of those a lane has two
 * neighbours in row lane / 4, and the two that are eight rows below. */
__device__ static void multiply_add(float sums[4], uint4 a, unsigned b0, unsigned b1) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b0), "r"(b1));
}

__device__ static unsigned two_halves(const float *two) {
    __half2_raw halves = __floats2half2_rn(two[0], two[1]);
    return halves.x | (unsigned)halves.y << 16;
}

/* Four lanes share a row. */
__device__ static float from_neighbour(float value, int step) {
    return __shfl_xor_sync(0xFFFFFFFF, value, step);
}

/* Turns the scores of one of a lane's two rows into weights, and rescales what the row has so far. */
__device__ static void weigh(float scores[TILE / 8][4], float sums[WIDTH / 8][4], int at, float *most,
                             float *total) {
    float before = *most;
    for (int j = 0; j < TILE / 8; j++) *most = fmaxf(*most, fmaxf(scores[j][at], scores[j][at + 1]));
    for (int step = 1; step < 4; step *= 2) *most = fmaxf(*most, from_neighbour(*most, step));
    const float to_power_of_2 = SCALE * (float)M_LOG2E;
    float shrink = exp2f((before - *most) * to_power_of_2);
    *total *= shrink;
    for (int i = at; i < at + 2; i++) {
        for (int j = 0; j < WIDTH / 8; j++) sums[j][i] *= shrink;
        for (int j = 0; j < TILE / 8; j++)
            *total += scores[j][i] = exp2f((scores[j][i] - *most) * to_power_of_2);
    }
}

/* The number of tokens is a whole number of tiles. */
__global__ void __launch_bounds__(BLOCK, 4)
    attend_tiles(const uint4 *queries, const uint4 *keys, const uint4 *values, float *out) {
    __shared__ Tile key_tiles[2], value_tiles[2];
    int lane = threadIdx.x % WARP, top = threadIdx.x / WARP * 16, last = gridDim.y - 1 - blockIdx.y;
    int head_start = blockIdx.x * gridDim.y * TILE * PIECES;
    keys += head_start, values += head_start;
    fetch(key_tiles[1], queries + head_start + last * TILE * PIECES);
    fetch(key_tiles[0], keys);
    fetch(value_tiles[0], values);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    uint4 query[PIECES / 2], b;
    for (int i = 0; i < PIECES / 2; i++)
        LOAD_MATRICES("", query[i], key_tiles[1][top + lane % 16][2 * i + lane / 16]);

    float sums[WIDTH / 8][4] = {}, most[2] = {-INFINITY, -INFINITY}, total[2] = {};
    for (int step = 0; step <= last; step++) {
        __pipeline_wait_prior(0);
        __syncthreads();
        if (step < last) {
            fetch(key_tiles[1 - step % 2], keys + (step + 1) * TILE * PIECES);
            fetch(value_tiles[1 - step % 2], values + (step + 1) * TILE * PIECES);
            __pipeline_commit();
        }

        float scores[TILE / 8][4] = {};
        for (int i = 0; i < PIECES / 2; i++)
            for (int j = 0; j < TILE / 8; j += 2) {
                LOAD_MATRICES("", b,
                              key_tiles[step % 2][8 * j + lane / 16 * 8 + lane % 8][2 * i + lane / 8 % 2]);
                multiply_add(scores[j], query[i], b.x, b.y);
                multiply_add(scores[j + 1], query[i], b.z, b.w);
            }
        if (step == last)
            for (int j = 0; j < TILE / 8; j++)
                for (int i = 0; i < 4; i++)
                    if (8 * j + lane % 4 * 2 + i % 2 > top + lane / 4 + i / 2 * 8) scores[j][i] = -INFINITY;
        for (int row = 0; row < 2; row++) weigh(scores, sums, 2 * row, &most[row], &total[row]);

        for (int i = 0; i < TILE / 8; i += 2) {
            uint4 weights = {two_halves(scores[i]), two_halves(scores[i] + 2), two_halves(scores[i + 1]),
                             two_halves(scores[i + 1] + 2)};
            for (int j = 0; j < WIDTH / 8; j += 2) {
                LOAD_MATRICES(".trans", b, value_tiles[step % 2][8 * i + lane % 16][j + lane / 16]);
                multiply_add(sums[j], weights, b.x, b.y);
                multiply_add(sums[j + 1], weights, b.z, b.w);
            }
        }
    }

    out += ((blockIdx.x * gridDim.y + last) * TILE + top + lane / 4) * WIDTH + lane % 4 * 2;
    for (int row = 0; row < 2; row++) {
        for (int step = 1; step < 4; step *= 2) total[row] += from_neighbour(total[row], step);
        float scale = 1 / total[row];
        for (int j = 0; j < WIDTH / 8; j++)
            *(float2 *)&out[8 * row * WIDTH + 8 * j] =
                float2{sums[j][2 * row] * scale, sums[j][2 * row + 1] * scale};
    }
}

/* Pads each head with rows of zeros. Being later, those are hidden from every real token. */
static uint4 *upload(const HalfBits *h_rows, int heads, int tokens, int padded) {
    size_t head_bytes = tokens * WIDTH * sizeof(HalfBits), pitch = padded * WIDTH * sizeof(HalfBits);
    uint4 *d_rows;
    CUDA_CHECK(cudaMalloc(&d_rows, heads * pitch));
    if (padded > tokens) CUDA_CHECK(cudaMemset(d_rows, 0, heads * pitch));
    CUDA_CHECK(cudaMemcpy2D(d_rows, pitch, h_rows, head_bytes, head_bytes, heads, cudaMemcpyHostToDevice));
    return d_rows;
}

void attend(const HalfBits *h_queries, const HalfBits *h_keys, const HalfBits *h_values, float *h_out,
            int heads, int tokens) {
    if (heads == 0) return;
    int tiles = (tokens + TILE - 1) / TILE, padded = tiles * TILE;
    size_t head_bytes = tokens * WIDTH * sizeof(float), pitch = padded * WIDTH * sizeof(float);
    float *d_out;
    CUDA_CHECK(cudaMalloc(&d_out, heads * pitch));
    uint4 *d_queries = upload(h_queries, heads, tokens, padded),
          *d_keys = upload(h_keys, heads, tokens, padded),
          *d_values = upload(h_values, heads, tokens, padded);

    attend_tiles<<<dim3(heads, tiles), BLOCK>>>(d_queries, d_keys, d_values, d_out);
    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaMemcpy2D(h_out, head_bytes, d_out, pitch, head_bytes, heads, cudaMemcpyDeviceToHost));
    void *on_device[] = {d_values, d_keys, d_queries, d_out};
    for (void *d_items : on_device) CUDA_CHECK(cudaFree(d_items));
}
