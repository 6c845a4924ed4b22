/* Prefix sums in one pass, by the decoupled look-back of Merrill and Garland. What changed from the plain
 * version:
 *
 * 1. A thread keeps many numbers in registers, loaded four at a time, and a warp scans by shuffles.
 * 2. A block publishes its tile's total, and adds up the totals before it. So each number is read once and
 *    written once, where the plain version does both twice.
 * 3. Each published total has a sector to itself, so the blocks that wait for them do not queue at one line.
 */
#include "scan.h"

#include "cuda_check.h"

enum { WARP = 32, BLOCK = 512, ROWS = 8, WARPS = BLOCK / WARP, TILE = BLOCK * ROWS * 4 };
static const unsigned ALL_LANES = 0xFFFFFFFF;

/* What a tile has published. The stage and the sum share one word, so that they arrive together. */
typedef unsigned long long Word;
typedef struct alignas(32) {
    volatile Word word;
} Notice;
enum { NOTHING_YET, OWN_TOTAL, RUNNING_TOTAL };

__device__ static Word word_of(int stage, int sum) { return (Word)stage << 32 | (unsigned)sum; }

__device__ static int sum_up_to_lane(int value) {
    for (int offset = 1; offset < WARP; offset *= 2) {
        int before = __shfl_up_sync(ALL_LANES, value, offset);
        if (threadIdx.x % WARP >= offset) value += before;
    }
    return value;
}

__device__ static int last_lane(int value) { return __shfl_sync(ALL_LANES, value, WARP - 1); }

/* One warp finds the sum of all tiles before this one. It looks at 32 at a time, back to the nearest that
 * knows its running total. */
__device__ static int look_back(Notice *notices, int tile, int total) {
    int lane = threadIdx.x, before = 0;
    if (lane == 0) notices[tile].word = word_of(OWN_TOTAL, total);
    unsigned finished = 0;
    for (int other = tile - 1 - lane; !finished; other -= WARP) {
        Word seen = word_of(other < 0 ? RUNNING_TOTAL : NOTHING_YET, 0);
        while (__any_sync(ALL_LANES, seen >> 32 == NOTHING_YET))
            if (seen >> 32 == NOTHING_YET) seen = notices[other].word;
        finished = __ballot_sync(ALL_LANES, seen >> 32 == RUNNING_TOTAL);
        before += !finished || lane < __ffs(finished) ? (int)seen : 0;
    }
    before = last_lane(sum_up_to_lane(before));
    if (lane == 0) notices[tile].word = word_of(RUNNING_TOTAL, before + total);
    return before;
}

/* Tiles are handed out in the order in which blocks start, so a block only waits for ones that are running.
 */
__global__ void __launch_bounds__(BLOCK, 2)
    scan_tiles(const int4 *__restrict__ in, int4 *__restrict__ out, Notice *notices, unsigned *tiles_taken) {
    __shared__ int tile, warp_sums[WARPS];
    int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    if (threadIdx.x == 0) tile = atomicAdd(tiles_taken, 1);
    __syncthreads();

    int first = (tile * WARPS + warp) * ROWS * WARP + lane, running = 0;
    int4 fours[ROWS];
    for (int row = 0; row < ROWS; row++) fours[row] = in[first + row * WARP];
    for (int row = 0; row < ROWS; row++) {
        int4 v = fours[row];
        int own = v.x + v.y + v.z + v.w, up_to = sum_up_to_lane(own), start = running + up_to - own;
        fours[row] = int4{start, start + v.x, start + v.x + v.y, start + v.x + v.y + v.z};
        running += last_lane(up_to);
    }
    if (lane == 0) warp_sums[warp] = running;
    __syncthreads();

    if (warp == 0) {
        int own = lane < WARPS ? warp_sums[lane] : 0, up_to = sum_up_to_lane(own);
        int before = look_back(notices, tile, last_lane(up_to));
        if (lane < WARPS) warp_sums[lane] = before + up_to - own;
    }
    __syncthreads();

    int before = warp_sums[warp];
    for (int row = 0; row < ROWS; row++) {
        int4 v = fours[row];
        out[first + row * WARP] = int4{before + v.x, before + v.y, before + v.z, before + v.w};
    }
}

__global__ void mark_positive(const int *in, int *marks, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < n) marks[i] = in[i] > 0;
}

__global__ void move_positive(const int *in, const int *places, int *out, int n) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < n && in[i] > 0) out[places[i]] = in[i];
}

static int tiles_in(int n) { return (n + TILE - 1) / TILE; }

/* Room for whole tiles, with zeros after the first n numbers, so that the scan needs no tests of bounds. */
static int *padded_array(int n) {
    int *d_array, padded = tiles_in(n) * TILE;
    CUDA_CHECK(cudaMalloc(&d_array, padded * sizeof(int)));
    if (padded > n) CUDA_CHECK(cudaMemset(d_array + n, 0, (padded - n) * sizeof(int)));
    return d_array;
}

static void scan(const int *d_in, int *d_out, int n) {
    int tiles = tiles_in(n);
    Notice *d_notices; /* and after them, the count of tiles taken */
    CUDA_CHECK(cudaMalloc(&d_notices, (tiles + 1) * sizeof(Notice)));
    CUDA_CHECK(cudaMemset(d_notices, 0, (tiles + 1) * sizeof(Notice)));
    scan_tiles<<<tiles, BLOCK>>>((const int4 *)d_in, (int4 *)d_out, d_notices, (unsigned *)&d_notices[tiles]);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaFree(d_notices));
}

void prefix_sums(const int *h_in, int *h_out, int n) {
    if (n == 0) return;
    int *d_in = padded_array(n), *d_out = padded_array(n);
    CUDA_CHECK(cudaMemcpy(d_in, h_in, n * sizeof(int), cudaMemcpyHostToDevice));
    scan(d_in, d_out, n);
    CUDA_CHECK(cudaMemcpy(h_out, d_out, n * sizeof(int), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_out));
    CUDA_CHECK(cudaFree(d_in));
}

int keep_positive(const int *h_in, int *h_out, int n) {
    if (n == 0) return 0;
    int *d_in = padded_array(n), *d_marks = padded_array(n), *d_places = padded_array(n), *d_out = d_marks;
    int blocks = (n + BLOCK - 1) / BLOCK, kept;
    CUDA_CHECK(cudaMemcpy(d_in, h_in, n * sizeof(int), cudaMemcpyHostToDevice));
    mark_positive<<<blocks, BLOCK>>>(d_in, d_marks, n);
    scan(d_marks, d_places, n);
    move_positive<<<blocks, BLOCK>>>(d_in, d_places, d_out, n);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(&kept, &d_places[n - 1], sizeof kept, cudaMemcpyDeviceToHost));
    kept += h_in[n - 1] > 0;
    CUDA_CHECK(cudaMemcpy(h_out, d_out, kept * sizeof(int), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_places));
    CUDA_CHECK(cudaFree(d_marks));
    CUDA_CHECK(cudaFree(d_in));
    return kept;
}
