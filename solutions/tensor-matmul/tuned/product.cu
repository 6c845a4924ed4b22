/* A product that keeps the tensor cores fed. It needs compute capability 8.0. What changed from the plain
 * version:
 *
 * 1. A warp keeps 64 x 64 sums, so each fragment that it loads serves four to eight products and not one.
 * 2. Tiles are copied to shared memory in the background, 16 bytes at a time, two steps ahead of their use.
 * 3. The pieces of a tile's row are stored in a shuffled order, so that fragments load with no bank
 * conflicts. wmma cannot read such a tile, so the instructions beneath it are used: ldmatrix and mma.
 * 4. Fragments are loaded one turn ahead too, so the tensor cores have work during the barrier.
 * 5. Blocks go down a band of Y together, so that their tiles come from the cache. */
#include "product.h"

#include "cuda_check.h"

#include <cuda_pipeline_primitives.h>

enum { TILE_M = 128, TILE_N = 128, STAGES = 3, BLOCKS_EACH = 2, BAND = 16, WARP = 32, PATCH = 64 };
enum { BLOCK = TILE_M / PATCH * TILE_N / PATCH * WARP };
enum { PIECE = 8 /* halves in 16 bytes */, PIECES = 8 /* in a tile's row */, TILE_K = PIECES * PIECE };

typedef struct {
    uint4 x[TILE_M][PIECES], w[TILE_N][PIECES];
} Tiles;

/* Starts to copy a tile. `pitch` counts pieces. */
template <int ROWS> __device__ static void fetch(uint4 (*tile)[PIECES], const uint4 *from, int pitch) {
    int row = threadIdx.x / PIECES, piece = threadIdx.x % PIECES;
#pragma unroll
    for (int down = 0; down < ROWS; down += BLOCK / PIECES)
        __pipeline_memcpy_async(&tile[down + row][piece ^ row % PIECES], &from[(down + row) * pitch + piece],
                                16);
}

/* The warp loads four matrices of 8 x 8 halves. Each lane names one of their 32 rows. */
__device__ static uint4 load_matrices(const uint4 (*tile)[PIECES], int row, int piece) {
    uint4 loaded;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(loaded.x), "=r"(loaded.y), "=r"(loaded.z), "=r"(loaded.w)
                 : "r"((unsigned)__cvta_generic_to_shared(&tile[row][piece ^ threadIdx.x % PIECES])));
    return loaded;
}

/* The warp adds the product of 16 x 16 halves and 16 x 8 to its 16 x 8 sums. */
__device__ static void multiply_add(float4 *sums, uint4 a, unsigned b0, unsigned b1) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+f"(sums->x), "+f"(sums->y), "+f"(sums->z), "+f"(sums->w)
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b0), "r"(b1));
}

/* All sizes are whole numbers of tiles. */
__global__ void __launch_bounds__(BLOCK, BLOCKS_EACH)
    multiply_tiles(const uint4 *x, const uint4 *w, float *y, int n, int k) {
    extern __shared__ Tiles stages[];
    int top = blockIdx.y * TILE_M, left = (blockIdx.z * gridDim.x + blockIdx.x) * TILE_N;
    if (left >= n) return;
    int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, pitch = k / PIECE, steps = k / TILE_K;
    int patch_top = warp / (TILE_N / PATCH) * PATCH, patch_left = warp % (TILE_N / PATCH) * PATCH;
    /* Past the end, the last tiles are copied again. With no branch here, the compiler can weave the copies
     * in among the products. */
    auto start_step = [=](int step) {
        int first_piece = min(step, steps - 1) * PIECES;
        fetch<TILE_M>(stages[step % STAGES].x, x + top * pitch + first_piece, pitch);
        fetch<TILE_N>(stages[step % STAGES].w, w + left * pitch + first_piece, pitch);
        __pipeline_commit();
    };
    for (int step = 0; step < STAGES - 1; step++) start_step(step);

    uint4 a[2][PATCH / 16], b[2][PATCH / 16]; /* one set is loaded while the other is multiplied */
    auto load_fragments = [&](int set, int step, int piece) {
        const Tiles *tiles = &stages[step % STAGES];
        for (int i = 0; i < PATCH / 16; i++) {
            a[set][i] = load_matrices(tiles->x, patch_top + 16 * i + lane % 16, piece + lane / 16);
            b[set][i] =
                load_matrices(tiles->w, patch_left + 16 * i + lane / 16 * 8 + lane % 8, piece + lane / 8 % 2);
        }
    };
    auto begin_step = [&](int step) {
        __pipeline_wait_prior(STAGES - 2);
        __syncthreads();
        load_fragments(0, step, 0);
    };
    begin_step(0);

    float4 sums[PATCH / 16][PATCH / 8] = {};
    for (int step = 0; step < steps; step++)
#pragma unroll
        for (int piece = 0; piece < PIECES; piece += 2) {
            int set = piece / 2 % 2;
            if (piece + 2 < PIECES)
                load_fragments(1 - set, step, piece + 2);
            else
                begin_step(min(step + 1, steps - 1));
            if (piece == 0) start_step(step + STAGES - 1);
            for (int i = 0; i < PATCH / 16; i++)
                for (int j = 0; j < PATCH / 16; j++) {
                    multiply_add(&sums[i][2 * j], a[set][i], b[set][j].x, b[set][j].y);
                    multiply_add(&sums[i][2 * j + 1], a[set][i], b[set][j].z, b[set][j].w);
                }
        }

    /* Of each 16 x 8 sums, a lane has two neighbours in one row, and the two that are eight rows below. */
    y += (top + patch_top + lane / 4) * n + left + patch_left + lane % 4 * 2;
    for (int i = 0; i < PATCH / 16; i++)
        for (int j = 0; j < PATCH / 8; j++) {
            *(float2 *)&y[16 * i * n + 8 * j] = float2{sums[i][j].x, sums[i][j].y};
            *(float2 *)&y[(16 * i + 8) * n + 8 * j] = float2{sums[i][j].z, sums[i][j].w};
        }
}

static int rounded_up(int length, int unit) { return (length + unit - 1) / unit * unit; }

/* Pads the matrix with zeros. */
static uint4 *upload(const HalfBits *h_matrix, int rows, int columns, int padded_rows, int padded_columns) {
    size_t row_bytes = columns * sizeof(HalfBits), pitch = padded_columns * sizeof(HalfBits);
    uint4 *d_matrix;
    CUDA_CHECK(cudaMalloc(&d_matrix, padded_rows * pitch));
    if (padded_rows > rows || padded_columns > columns)
        CUDA_CHECK(cudaMemset(d_matrix, 0, padded_rows * pitch));
    CUDA_CHECK(cudaMemcpy2D(d_matrix, pitch, h_matrix, row_bytes, row_bytes, rows, cudaMemcpyHostToDevice));
    return d_matrix;
}

void apply_layer(const HalfBits *h_x, const HalfBits *h_w, float *h_y, int m, int n, int k) {
    if (m == 0) return;
    int padded_m = rounded_up(m, TILE_M), padded_n = rounded_up(n, TILE_N), padded_k = rounded_up(k, TILE_K);
    int across = padded_n / TILE_N, shared_bytes = STAGES * sizeof(Tiles);
    size_t row_bytes = n * sizeof(float), pitch = padded_n * sizeof(float);
    float *d_y;
    CUDA_CHECK(cudaMalloc(&d_y, padded_m * pitch));
    CUDA_CHECK(
        cudaFuncSetAttribute(multiply_tiles, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
    uint4 *d_x = upload(h_x, m, k, padded_m, padded_k), *d_w = upload(h_w, n, k, padded_n, padded_k);

    dim3 grid(min(across, BAND), padded_m / TILE_M, (across + BAND - 1) / BAND);
    multiply_tiles<<<grid, BLOCK, shared_bytes>>>(d_x, d_w, d_y, padded_n, padded_k);
    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaMemcpy2D(h_y, row_bytes, d_y, pitch, row_bytes, m, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_w));
    CUDA_CHECK(cudaFree(d_x));
    CUDA_CHECK(cudaFree(d_y));
}
