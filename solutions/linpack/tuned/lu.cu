/* Blocked LU, with nearly all of its arithmetic in one fast matrix product. What changed from the plain
 * version:
 *
 * 1. The update is a tiled product in which a thread keeps a patch of the result in registers. It uses the
 *    tensor cores where they take doubles.
 * 2. A panel is halved again and again, so that most of its own work is that product too.
 * 3. The narrow strips that remain are factored in registers, with one grid-wide barrier for a column.
 * 4. A run of row swaps is worked out first, and then made all at once.
 * 5. The next panel is factored in one stream while the rest is updated in another: HPL's look-ahead.
 * 6. With one rank, nothing leaves the GPU until the end. */
#include "lu.h"

#include "cuda_check.h"
#include "host_memory.h"

#include <cooperative_groups.h>
#include <cuda_pipeline_primitives.h>
#include <limits.h>

enum { WARP = 32, BLOCK = 128, STRIP = 32, NARROW_STRIP = 2, SWAPS = BLOCK / 2, SWAPPED_COLUMNS = 8 };
/* A block's tile of the product, a thread's patch of it, and how many tiles across run at the same time. */
enum { TILE_M = 128, TILE_N = 64, TILE_K = 8, PATCH = 8, BAND = 8, STAGES = 3 };
static const unsigned ALL_LANES = 0xFFFFFFFF;

/* A matrix on the device, or the part of one that begins at some element. */
typedef struct {
    double *corner;
    size_t stride;
} View;

__host__ __device__ static double *cell(View view, int row, int column) {
    return view.corner + column * view.stride + row;
}

static View part(View view, int row, int column) { return View{cell(view, row, column), view.stride}; }

static int blocks_for(int n, int per_block) { return (n + per_block - 1) / per_block; }

/* ---- The product ---- */

typedef struct {
    double a[TILE_K][TILE_M + 4], b[TILE_K][TILE_N + 4]; /* the 4 puts neighbouring rows in different banks */
} Tiles;

/* A warp has 64 rows and 32 columns of the tile, dealt to its lanes as the tensor cores deal them: a patch
 * has every eighth row, and two columns in every eight. */
__device__ static int patch_top(void) { return threadIdx.x / WARP % 2 * 64 + threadIdx.x % WARP / 4; }
__device__ static int warp_left(void) { return threadIdx.x / WARP / 2 * 32; }
__device__ static int patch_left(void) { return warp_left() + threadIdx.x % 4 * 2; }
__device__ static int row_offset(int i) { return 8 * i; }
__device__ static int column_offset(int j) { return j / 2 * 8 + j % 2; }

#if __CUDA_ARCH__ >= 900
/* Here the tensor cores take doubles, at twice the ordinary rate. In one instruction a warp multiplies 16 x 4
 * numbers by 4 x 8, of which each lane brings three. */
__device__ static void subtract_tiles(double patch[PATCH][PATCH], const Tiles *tiles) {
#pragma unroll
    for (int step = 0; step < TILE_K; step += 4) {
        const double *a = &tiles->a[step + threadIdx.x % 4][patch_top()];
        const double *b = &tiles->b[step + threadIdx.x % 4][warp_left() + threadIdx.x % WARP / 4];
#pragma unroll
        for (int j = 0; j < PATCH; j += 2)
#pragma unroll
            for (int i = 0; i < PATCH; i += 2)
                asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
                    "{%0,%1,%2,%3};"
                    : "+d"(patch[j][i]), "+d"(patch[j + 1][i]), "+d"(patch[j][i + 1]),
                      "+d"(patch[j + 1][i + 1])
                    : "d"(a[row_offset(i)]), "d"(a[row_offset(i + 1)]), "d"(-b[column_offset(j)]));
    }
}
#else
__device__ static void subtract_tiles(double patch[PATCH][PATCH], const Tiles *tiles) {
#pragma unroll
    for (int depth = 0; depth < TILE_K; depth++)
#pragma unroll
        for (int j = 0; j < PATCH; j++)
#pragma unroll
            for (int i = 0; i < PATCH; i++)
                patch[j][i] -= tiles->a[depth][patch_top() + row_offset(i)] *
                               tiles->b[depth][patch_left() + column_offset(j)];
}
#endif

/* Where a thread's next numbers come from: one row of A, and two columns of B. */
typedef struct {
    const double *a, *b[2];
    size_t a_stride;
    int remaining; /* values of k */
} Feed;

/* Newer cards copy to shared memory in the background. Older ones do it at once. */
__device__ static void start_copy(double *to, const double *from, bool exists) {
    if (exists)
        __pipeline_memcpy_async(to, from, sizeof *to);
    else
        *to = 0;
}

__device__ static void start_copies(Tiles *tiles, Feed *feed, int depths) {
    int t = threadIdx.x;
    for (int i = 0; i < TILE_K; i++, feed->a += feed->a_stride)
        start_copy(&tiles->a[i][t], feed->a, i < depths);
    for (int half = 0; half < 2; half++)
        for (int i = 0; i < TILE_K; i += 4, feed->b[half] += 4)
            start_copy(&tiles->b[i + t % 4][half * 32 + t / 4], feed->b[half], i + t % 4 < depths);
}

__device__ static void start_tiles(Tiles *tiles, Feed *feed) {
    if (feed->remaining >= TILE_K)
        start_copies(tiles, feed, TILE_K); /* with a constant, the tests are compiled away */
    else if (feed->remaining > 0)
        start_copies(tiles, feed, feed->remaining);
    feed->remaining -= TILE_K;
    __pipeline_commit();
}

/* C -= A B, where C has m rows and n columns, and A has k columns. While one pair of tiles is used, the next
 * ones are on their way. Blocks go down a band of C together, so that A comes from the cache. */
__global__ void __launch_bounds__(BLOCK, 2) subtract_product(View c, View a, View b, int m, int n, int k) {
    __shared__ Tiles tiles[STAGES];
    int t = threadIdx.x, top = blockIdx.y * TILE_M, left = (blockIdx.z * gridDim.x + blockIdx.x) * TILE_N;
    if (left >= n) return;

    /* Past an edge, the last row or column is read again. What is made of it is never stored. */
    Feed feed = {cell(a, min(top + t, m - 1), 0),
                 {cell(b, t % 4, min(left + t / 4, n - 1)), cell(b, t % 4, min(left + 32 + t / 4, n - 1))},
                 a.stride,
                 k};
    for (int stage = 0; stage < STAGES - 1; stage++) start_tiles(&tiles[stage], &feed);

    View mine = {cell(c, top + patch_top(), left + patch_left()), c.stride};
    int rows = m - top - patch_top(), columns = n - left - patch_left();
    double patch[PATCH][PATCH] = {};
#pragma unroll
    for (int j = 0; j < PATCH; j++)
        for (int i = 0; i < PATCH; i++)
            if (row_offset(i) < rows && column_offset(j) < columns)
                patch[j][i] = *cell(mine, row_offset(i), column_offset(j));

    for (int step = 0; step * TILE_K < k; step++) {
        __pipeline_wait_prior(STAGES - 2);
        __syncthreads();
        start_tiles(&tiles[(step + STAGES - 1) % STAGES], &feed);
        subtract_tiles(patch, &tiles[step % STAGES]);
    }

#pragma unroll
    for (int j = 0; j < PATCH; j++)
        for (int i = 0; i < PATCH; i++)
            if (row_offset(i) < rows && column_offset(j) < columns)
                *cell(mine, row_offset(i), column_offset(j)) = patch[j][i];
}

static void subtract(View c, View a, View b, int m, int n, int k, cudaStream_t stream) {
    if (m == 0) return;
    int across = blocks_for(n, TILE_N);
    dim3 grid(min(across, BAND), blocks_for(m, TILE_M), blocks_for(across, BAND));
    subtract_product<<<grid, BLOCK, 0, stream>>>(c, a, b, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}

/* ---- Applying a factored panel to other columns ---- */

/* Swaps row j with row j + drops[j], for each j below `width` in turn. Each row that takes part gets a
 * thread, which follows the swaps backwards to find where its new contents are now. */
__global__ void swap_rows(View columns, int count, const int *drops, int width) {
    __shared__ int partner[SWAPS];
    int t = threadIdx.x, left = blockIdx.x * SWAPPED_COLUMNS;
    for (int first = 0; first < width; first += SWAPS) {
        int swaps = min(SWAPS, width - first), to = 0;
        if (t < swaps) partner[t] = first + t + drops[first + t];
        __syncthreads();
        if (t < 2 * swaps) to = t < swaps ? first + t : partner[t - swaps];
        int from = to;
        for (int j = swaps - 1; j >= 0; j--)
            from = from == first + j ? partner[j] : from == partner[j] ? first + j : from;

        bool moves = t < 2 * swaps && from != to;
        double held[SWAPPED_COLUMNS] = {};
        for (int c = 0; c < SWAPPED_COLUMNS; c++)
            if (moves && left + c < count) held[c] = *cell(columns, from, left + c);
        __syncthreads();
        for (int c = 0; c < SWAPPED_COLUMNS; c++)
            if (moves && left + c < count) *cell(columns, to, left + c) = held[c];
    }
}

static void swap(View columns, int count, const int *d_drops, int width, cudaStream_t stream) {
    swap_rows<<<blocks_for(count, SWAPPED_COLUMNS), BLOCK, 0, stream>>>(columns, count, d_drops, width);
    CUDA_CHECK(cudaGetLastError());
}

/* Forward substitution in at most WARP rows. A warp takes a column, and a lane a row. */
__global__ void substitute(View columns, int count, View lower, int width) {
    int row = threadIdx.x % WARP, column = (blockIdx.x * BLOCK + threadIdx.x) / WARP;
    if (column >= count) return;
    double value = row < width ? *cell(columns, row, column) : 0;
    double multipliers[WARP - 1] = {}; /* all read first, so that their waits overlap */
    for (int j = 0; j < WARP - 1; j++)
        if (j < row && row < width) multipliers[j] = *cell(lower, row, j);
    for (int j = 0; j < WARP - 1; j++) value -= multipliers[j] * __shfl_sync(ALL_LANES, value, j);
    if (row < width) *cell(columns, row, column) = value;
}

/* About half of `width`, in whole units. */
static int half_of(int width, int unit) { return blocks_for(width / 2, unit) * unit; }

static void finish_top_rows(View columns, int count, View lower, int width, cudaStream_t stream) {
    if (width <= WARP) {
        substitute<<<blocks_for(count, BLOCK / WARP), BLOCK, 0, stream>>>(columns, count, lower, width);
        CUDA_CHECK(cudaGetLastError());
        return;
    }
    int half = half_of(width, WARP);
    finish_top_rows(columns, count, lower, half, stream);
    subtract(part(columns, half, 0), part(lower, half, 0), columns, width - half, count, half, stream);
    finish_top_rows(part(columns, half, 0), count, part(lower, half, half), width - half, stream);
}

static void apply_panel(View columns, int count, View panel, int height, int width, const int *d_drops,
                        cudaStream_t stream) {
    swap(columns, count, d_drops, width, stream);
    finish_top_rows(columns, count, panel, width, stream);
    subtract(part(columns, width, 0), part(panel, width, 0), columns, height - width, count, width, stream);
}

/* ---- Factoring a panel ---- */

/* A row's claim to be the pivot, in one word that atomicMax can compare: the bits of its number's size, with
 * the lowest of them replaced by its thread. The top bit puts every claim above 0, which is no claim. */
typedef unsigned long long Claim;
enum { THREAD_BITS = (1 << 20) - 1 };

/* A block's best row. */
typedef struct alignas(16) {
    double values[STRIP];
    int row;
} Offer;

/* Every thread of the block gets the answer. */
__device__ static Claim best_in_block(Claim claim) {
    __shared__ Claim warp_bests[BLOCK / WARP];
    for (int offset = WARP / 2; offset > 0; offset /= 2)
        claim = max(claim, __shfl_xor_sync(ALL_LANES, claim, offset));
    if (threadIdx.x % WARP == 0) warp_bests[threadIdx.x / WARP] = claim;
    __syncthreads();
    for (int warp = 0; warp < BLOCK / WARP; warp++) claim = max(claim, warp_bests[warp]);
    return claim;
}

/* Factors at most WIDTH columns. A thread keeps a row in registers, and rotates it by one place for each
 * column, so the column in hand is always the first. Two rows are swapped by swapping their numbers. There
 * are two sets of offers, used in turn, since a quick block may make its next offer while a slow one still
 * reads the last. */
template <int WIDTH>
__global__ void __launch_bounds__(BLOCK)
    factor_strip(View strip, int height, int width, int *drops, Claim *bests, Offer *both_sets) {
    __shared__ Offer pivot;
    int t = threadIdx.x, thread = blockIdx.x * BLOCK + t, row = thread;
    double held[WIDTH] = {};
    for (int c = 0; c < WIDTH; c++)
        if (row < height && c < width) held[c] = *cell(strip, row, c);

    for (int j = 0; j < width; j++) {
        Offer *offers = both_sets + j % 2 * gridDim.x;
        Claim claim = 0;
        if (row >= j && row < height)
            claim = (__double_as_longlong(held[0]) | LLONG_MIN) & ~(Claim)THREAD_BITS | thread;
        if (best_in_block(claim) == claim && claim) {
            atomicMax(&bests[j], claim);
            for (int c = 0; c < WIDTH; c++) offers[blockIdx.x].values[c] = held[c];
            offers[blockIdx.x].row = row;
        }
        cooperative_groups::this_grid().sync();

        const Offer *winner = &offers[(bests[j] & THREAD_BITS) / BLOCK];
        if (t < WIDTH) pivot.values[t] = t < WIDTH - j ? winner->values[t] : 0; /* the rest are multipliers */
        if (t == WARP) pivot.row = winner->row;
        __syncthreads();
        if (thread == 0) drops[j] = pivot.row - j;
        row = row == pivot.row ? j : row == j ? pivot.row : row;

        bool is_below = row > j && row < height;
        double multiplier = is_below ? held[0] / pivot.values[0] : 0,
               finished = is_below ? multiplier : held[0];
        for (int c = 1; c < WIDTH; c++) held[c - 1] = held[c] - multiplier * pivot.values[c];
        held[WIDTH - 1] = finished;
    }
    for (int c = 0; c < WIDTH; c++)
        if (row < height && c >= WIDTH - width) *cell(strip, row, c - (WIDTH - width)) = held[c];
}

/* What factors the panels. All else waits for them, so their stream goes first. */
typedef struct {
    void *kernel;
    int strip;
    Offer *d_offers;
    Claim *d_bests;
    cudaStream_t stream;
} Crew;

/* `done` counts the columns of the matrix before these. */
static void factor(View panel, int height, int width, int *d_drops, int done, Crew crew) {
    if (width <= crew.strip) {
        Claim *d_bests = crew.d_bests + done;
        void *arguments[] = {&panel, &height, &width, &d_drops, &d_bests, &crew.d_offers};
        CUDA_CHECK(cudaLaunchCooperativeKernel(crew.kernel, blocks_for(height, BLOCK), BLOCK, arguments, 0,
                                               crew.stream));
        return;
    }
    int half = half_of(width, crew.strip), rest = width - half;
    factor(panel, height, half, d_drops, done, crew);
    apply_panel(part(panel, 0, half), rest, panel, height, half, d_drops, crew.stream);
    factor(part(panel, half, half), height - half, rest, d_drops + half, done + half, crew);
    swap(part(panel, half, 0), half, d_drops + half, rest, crew.stream);
}

/* A grid-wide barrier needs every block to be running. A card that cannot hold n rows of a strip in its
 * registers gets narrow strips. */
static Crew new_crew(int n) {
    Crew crew = {(void *)factor_strip<STRIP>, STRIP, NULL, NULL, NULL};
    int device, multiprocessors, each, lowest, highest, blocks = blocks_for(n, BLOCK);
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, crew.kernel, BLOCK, 0));
    if (blocks > each * multiprocessors)
        crew.kernel = (void *)factor_strip<NARROW_STRIP>, crew.strip = NARROW_STRIP;
    CUDA_CHECK(cudaMalloc(&crew.d_offers, 2 * blocks * sizeof(Offer)));
    CUDA_CHECK(cudaMalloc(&crew.d_bests, n * sizeof(Claim)));
    CUDA_CHECK(cudaMemset(crew.d_bests, 0, n * sizeof(Claim)));
    CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&lowest, &highest));
    CUDA_CHECK(cudaStreamCreateWithPriority(&crew.stream, cudaStreamDefault, highest));
    return crew;
}

/* ---- The ranks ---- */

/* Copies `count` columns of `bytes` each, `pitch` bytes apart, from the owner's GPU to every other. */
static void broadcast(void *d_columns, size_t pitch, int bytes, int count, char *h_buffer, bool mine,
                      int owner, MPI_Comm comm) {
    if (mine)
        CUDA_CHECK(cudaMemcpy2D(h_buffer, bytes, d_columns, pitch, bytes, count, cudaMemcpyDeviceToHost));
    MPI_Bcast(h_buffer, bytes * count, MPI_BYTE, owner, comm);
    if (!mine)
        CUDA_CHECK(cudaMemcpy2D(d_columns, pitch, h_buffer, bytes, bytes, count, cudaMemcpyHostToDevice));
}

void eliminate(double *h_columns, int n, int count, int nb, MPI_Comm comm) {
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    size_t column_bytes = n * sizeof(double), bytes = (count + 1) * column_bytes;
    View columns = {NULL, (size_t)n}, received = {NULL, (size_t)n};
    char *h_buffer = HOST_ARRAY(char, nb *column_bytes);
    int *d_drops;
    Crew crew = new_crew(n);
    cudaStream_t bulk;
    CUDA_CHECK(cudaStreamCreate(&bulk));
    CUDA_CHECK(cudaMalloc(&columns.corner, bytes));
    CUDA_CHECK(cudaMalloc(&received.corner, nb * column_bytes));
    CUDA_CHECK(cudaMalloc(&d_drops, n * sizeof(int)));
    CUDA_CHECK(cudaMemcpy(columns.corner, h_columns, bytes, cudaMemcpyHostToDevice));

    if (rank == 0) factor(columns, n, min(nb, n), d_drops, 0, crew);
    for (int first = 0, done = 0; first < n; first += nb) {
        int owner = first / nb % ranks, height = n - first, width = min(nb, height), *drops = d_drops + first;
        bool mine = rank == owner;
        View panel = mine ? part(columns, first, done) : received;
        if (mine) done += width;
        CUDA_CHECK(cudaDeviceSynchronize());
        if (ranks > 1) {
            broadcast(drops, width * sizeof(int), width * sizeof(int), 1, h_buffer, mine, owner, comm);
            broadcast(panel.corner, column_bytes, height * sizeof(double), width, h_buffer, mine, owner,
                      comm);
        }

        /* The columns of the next panel, if it is this rank's, go ahead of the rest. */
        int ahead = rank == (owner + 1) % ranks ? min(nb, height - width) : 0;
        apply_panel(part(columns, first, done + ahead), count + 1 - done - ahead, panel, height, width, drops,
                    bulk);
        if (ahead == 0) continue;
        apply_panel(part(columns, first, done), ahead, panel, height, width, drops, crew.stream);
        factor(part(columns, first + width, done), height - width, ahead, drops + width, first + width, crew);
    }

    CUDA_CHECK(cudaMemcpy(h_columns, columns.corner, bytes, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaStreamDestroy(bulk));
    CUDA_CHECK(cudaStreamDestroy(crew.stream));
    void *on_device[] = {crew.d_offers, crew.d_bests, d_drops, received.corner, columns.corner};
    for (void *d_items : on_device) CUDA_CHECK(cudaFree(d_items));
    free(h_buffer);
}
