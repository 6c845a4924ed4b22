/* A warp loads and stores, in global and in shared memory, at indices from a table: every element size,
 * with strides, idle lanes, lanes that share an element, and random scatters. A kernel has a block for each
 * pattern of its family. */
#include "../corpus/case.h"

enum { WARP = 32, ELEMENTS = 2048, IDLE = -1, PATTERNS = 16 };

__constant__ int indices[PATTERNS][WARP];

template <typename T> __device__ void touch(const T *in, T *out, T *echo) {
    __shared__ T tile[ELEMENTS];
    int lane = threadIdx.x, at = indices[blockIdx.x][lane];
    out += blockIdx.x * ELEMENTS;
    T value = in[lane];
    for (int i = lane; i < ELEMENTS; i += WARP) tile[i] = value;
    __syncthreads();
    if (at != IDLE) out[at] = tile[at];
    __syncthreads();
    if (at != IDLE) tile[at] = in[at];
    __syncthreads();
    echo[blockIdx.x * WARP + lane] = tile[lane];
}

/* Not rand(), so that every machine draws the same patterns. */
static int draw(int limit) {
    static unsigned long long state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (int)(state >> 33) % limit;
}

static void strided(int *at, int number) {
    static const int strides[] = {1, 2, 3, 4, 8, 16, 32, 33};
    for (int lane = 0; lane < WARP; lane++) at[lane] = lane * strides[number / 2] + number % 2;
}

static void partial(int *at, int number) {
    static const unsigned masks[] = {0x1,     0xFF,       0xFFFF,     0xFFFF0000,
                                     0x1FFFF, 0x55555555, 0x01010101, 0x00F00F00};
    for (int lane = 0; lane < WARP; lane++)
        at[lane] = masks[number / 2] >> lane & 1 ? lane * (number % 2 ? 16 : 1) : IDLE;
}

static void repeated(int *at, int number) {
    static const int kept_bits[] = {0, 30, 29, 28, 24, 1, 7, 15};
    for (int lane = 0; lane < WARP; lane++) {
        int kept = kept_bits[number / 2];
        at[lane] = (lane & kept) / (kept ? kept & -kept : 1) * (number % 2 ? 8 : 1);
    }
}

static void scattered(int *at, int number) {
    for (int lane = 0; lane < WARP; lane++)
        at[lane] = draw(8) < number % 4 * 2 ? IDLE : draw(8 << number / 4 * 2);
}

/* Neighbours, or next neighbours, share an element: by one rule in the whole warp, or by one in each half. */
static void paired(int *at, int number) {
    for (int lane = 0; lane < WARP; lane++) {
        int partner = lane ^ (1 << (number >> (lane / 16) & 1));
        at[lane] = partner < lane ? at[partner] : draw(number & 4 ? 512 : 24);
    }
    for (int lane = 0; lane < WARP && number & 8; lane++) at[lane] = draw(3) ? at[lane] : IDLE;
}

template <typename T> static void run(void (*kernel)(const T *, T *, T *), void (*family)(int *, int)) {
    T *in = device_filled(ELEMENTS, T{}), *out = device_filled(PATTERNS * ELEMENTS, T{});
    int at[PATTERNS][WARP];
    for (int number = 0; number < PATTERNS; number++) family(at[number], number);
    cudaMemcpyToSymbol(indices, at, sizeof at);
    kernel<<<PATTERNS, WARP>>>(in, out, device_filled(PATTERNS * WARP, T{}));
}

#define FAMILIES(X, T) X(T, strided) X(T, partial) X(T, repeated) X(T, scattered) X(T, paired)
#define KERNELS(X)                                                                                           \
    FAMILIES(X, char) FAMILIES(X, short) FAMILIES(X, float) FAMILIES(X, double) FAMILIES(X, float4)

#define DEFINE(T, family)                                                                                    \
    extern "C" __global__ void T##_##family(const T *in, T *out, T *echo) { touch(in, out, echo); }
KERNELS(DEFINE)

int main() {
#define RUN(T, family) run(T##_##family, family);
    KERNELS(RUN)
    return answer(cudaDeviceSynchronize() == cudaSuccess);
}
