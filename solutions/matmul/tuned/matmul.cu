/* C = A B, near the speed of the GPU's multipliers. What changed from the plain tiles:
 *
 * 1. A thread keeps a whole patch of C in registers. Each number that it reads from shared memory then feeds
 * a row or a column of the patch, and not just one product.
 * 2. Every load and store moves four numbers. A's tile is stored transposed to allow that.
 * 3. There are two of each tile. One is filled while the other is used, which also saves a barrier.
 * 4. The matrices are padded with zeros to whole tiles, so the kernel has no bounds to test. */
#include "matmul.h"

#include "cuda_check.h"

/* A block's tile of C, how far one step goes along k, and a thread's patch. */
enum { TILE_M = 128, TILE_N = 256, TILE_K = 8, PATCH_M = 8, PATCH_N = 16 };
/* A warp's lanes form a rectangle, so that many of them want the same numbers from shared memory. */
enum { WARP = 32, LANES_M = 8, LANES_N = WARP / LANES_M, WARPS_N = TILE_N / PATCH_N / LANES_N };
enum { BLOCK = (TILE_M / PATCH_M) * (TILE_N / PATCH_N) };
enum { A_LOADS = TILE_M * TILE_K / 4 / BLOCK, B_LOADS = TILE_K * TILE_N / 4 / BLOCK };

typedef struct __align__(16) {
    float a[TILE_K][TILE_M + 4]; /* the 4 spreads the transposing stores over all the banks */
    float b[TILE_K][TILE_N];
}
Tiles;

/* A thread's share of the next tiles, on its way from global to shared memory. */
typedef struct {
    float4 a[A_LOADS], b[B_LOADS];
} Share;

/* What a patch needs for one value of k. */
typedef struct __align__(16) {
    float a[PATCH_M], b[PATCH_N];
}
Factors;

/* Where in a tile this thread's load begins: x is the column and y the row. */
__device__ static int2 place_in_a(int load) {
    int pair = threadIdx.x / 2 + load * (BLOCK / 2); /* two threads read one sector of 32 bytes */
    return make_int2((unsigned)pair / TILE_M * 8 + threadIdx.x % 2 * 4, (unsigned)pair % TILE_M);
}

__device__ static int2 place_in_b(int load) {
    return make_int2(threadIdx.x % (TILE_N / 4) * 4,
                     threadIdx.x / (TILE_N / 4) + load * (4 * BLOCK / TILE_N));
}

__device__ static void fetch(Share *share, const float *a, const float *b, int n, int k) {
    for (int load = 0; load < A_LOADS; load++)
        share->a[load] = *(const float4 *)&a[place_in_a(load).y * k + place_in_a(load).x];
    for (int load = 0; load < B_LOADS; load++)
        share->b[load] = *(const float4 *)&b[place_in_b(load).y * n + place_in_b(load).x];
}

__device__ static void deposit(Tiles *tiles, const Share *share) {
    for (int load = 0; load < A_LOADS; load++) {
        int2 place = place_in_a(load);
        tiles->a[place.x + 0][place.y] = share->a[load].x;
        tiles->a[place.x + 1][place.y] = share->a[load].y;
        tiles->a[place.x + 2][place.y] = share->a[load].z;
        tiles->a[place.x + 3][place.y] = share->a[load].w;
    }
    for (int load = 0; load < B_LOADS; load++)
        *(float4 *)&tiles->b[place_in_b(load).y][place_in_b(load).x] = share->b[load];
}

/* A patch is made of squares of 4 by 4, with the other lanes' squares between them. So what a warp reads at
 * once is contiguous, and has no bank conflict. */
__device__ static void read_factors(Factors *factors, const Tiles *tiles, int depth, int row, int column) {
    for (int i = 0; i < PATCH_M; i += 4)
        *(float4 *)&factors->a[i] = *(const float4 *)&tiles->a[depth][row + i * LANES_M];
    for (int j = 0; j < PATCH_N; j += 4)
        *(float4 *)&factors->b[j] = *(const float4 *)&tiles->b[depth][column + j * LANES_N];
}

/* Odd rows go backwards. Each product then shares a factor with the one before, and the GPU need not fetch
 * that from its registers again. */
__device__ static void add_products(float patch[PATCH_M][PATCH_N], const Factors *factors) {
#pragma unroll
    for (int i = 0; i < PATCH_M; i++)
#pragma unroll
        for (int turn = 0; turn < PATCH_N; turn++) {
            int j = i % 2 == 1 ? PATCH_N - 1 - turn : turn;
            patch[i][j] += factors->a[i] * factors->b[j];
        }
}

__global__ void __launch_bounds__(BLOCK, 1)
    multiply_tiles(const float *__restrict__ a, const float *__restrict__ b, float *c, int n, int k) {
    __shared__ Tiles tiles[2];
    int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    int row = warp / WARPS_N * LANES_M * PATCH_M + lane / LANES_N * 4;
    int column = warp % WARPS_N * LANES_N * PATCH_N + lane % LANES_N * 4;
    a += blockIdx.y * TILE_M * k;
    b += blockIdx.x * TILE_N;
    c += (blockIdx.y * TILE_M + row) * n + blockIdx.x * TILE_N + column;

    float patch[PATCH_M][PATCH_N] = {};
    Share share;
    Factors factors[2]; /* these too are read one turn ahead */
    fetch(&share, a, b, n, k);
    deposit(&tiles[0], &share);
    if (TILE_K < k) fetch(&share, a + TILE_K, b + TILE_K * n, n, k);
    __syncthreads();
    read_factors(&factors[0], &tiles[0], 0, row, column);

    /* Tiles are fetched a whole step before they are deposited. Unrolling by two makes `side` a constant. */
#pragma unroll 2
    for (int next = TILE_K, side = 0; next <= k; next += TILE_K) {
#pragma unroll
        for (int depth = 0; depth < TILE_K; depth++) {
            if (depth == TILE_K - 1) {
                side = 1 - side;
                deposit(&tiles[side], &share);
                if (next + TILE_K < k) fetch(&share, a + next + TILE_K, b + (next + TILE_K) * n, n, k);
                __syncthreads();
            }
            read_factors(&factors[(depth + 1) % 2], &tiles[side], (depth + 1) % TILE_K, row, column);
            add_products(patch, &factors[depth % 2]);
        }
    }

#pragma unroll
    for (int i = 0; i < PATCH_M; i++)
#pragma unroll
        for (int j = 0; j < PATCH_N; j += 4)
            *(float4 *)&c[(i / 4 * 4 * LANES_M + i % 4) * n + j * LANES_N] =
                make_float4(patch[i][j], patch[i][j + 1], patch[i][j + 2], patch[i][j + 3]);
}

static int round_up(int length, int unit) { return (length + unit - 1) / unit * unit; }

static float *upload_padded(const float *h_matrix, int rows, int columns, int all_rows, int all_columns) {
    size_t row_bytes = columns * sizeof(float), pitch = all_columns * sizeof(float);
    float *d_matrix;
    CUDA_CHECK(cudaMalloc(&d_matrix, all_rows * pitch));
    if (all_rows > rows || all_columns > columns) CUDA_CHECK(cudaMemset(d_matrix, 0, all_rows * pitch));
    CUDA_CHECK(cudaMemcpy2D(d_matrix, pitch, h_matrix, row_bytes, row_bytes, rows, cudaMemcpyHostToDevice));
    return d_matrix;
}

void matmul(const float *h_a, const float *h_b, float *h_c, int m, int n, int k) {
    if (m == 0) return;
    int all_m = round_up(m, TILE_M), all_n = round_up(n, TILE_N), all_k = round_up(k, TILE_K);
    size_t row_bytes = n * sizeof(float), pitch = all_n * sizeof(float);
    float *d_a = upload_padded(h_a, m, k, all_m, all_k), *d_b = upload_padded(h_b, k, n, all_k, all_n), *d_c;
    CUDA_CHECK(cudaMalloc(&d_c, all_m * pitch));

    multiply_tiles<<<dim3(all_n / TILE_N, all_m / TILE_M), BLOCK>>>(d_a, d_b, d_c, all_n, all_k);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy2D(h_c, row_bytes, d_c, pitch, row_bytes, m, cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaFree(d_c));
    CUDA_CHECK(cudaFree(d_b));
    CUDA_CHECK(cudaFree(d_a));
}
