/* Measures the GPU that it runs on, and prints the card's file for the model of time. Each figure comes from
 * a kernel that is limited by that one thing. base/hardware.h says what each means. */
#include <algorithm>
#include <chrono>
#include <mma.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 256, WARP = 32, LAPS = 2048, LARGE_WORDS = 1 << 28, SMALL_WORDS = 1 << 20 };

static unsigned *words; /* LARGE_WORDS of them, far more than the caches hold */
static int full_grid;

#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#define KEEP(value)                                                                                          \
    if ((value) == 12345) *v = 1 /* so that the compiler leaves the work in */

__device__ unsigned scramble(unsigned x) {
    x = (x ^ x >> 16) * 0x45d9f3bU;
    x = (x ^ x >> 16) * 0x45d9f3bU;
    return x ^ x >> 16;
}

__global__ void idle() {}
__global__ void spin(long long cycles) {
    for (long long end = clock64() + cycles; clock64() < end;) {
    }
}
__global__ void copy(uint4 *to, const uint4 *from) { to[THREAD] = from[THREAD]; }
__global__ void read_all(unsigned *v, unsigned vectors, int laps) {
    unsigned sum = 0;
    for (int lap = 0; lap < laps; lap++)
#pragma unroll 4
        for (unsigned i = THREAD; i < vectors; i += gridDim.x * blockDim.x) {
            uint4 four = __ldcg((uint4 *)v + i);
            sum += four.x ^ four.y ^ four.z ^ four.w;
        }
    KEEP(sum);
}
__global__ void read_rows(unsigned *v, unsigned mask) {
    unsigned sum = 0;
#pragma unroll 8
    for (unsigned lap = 0; lap < LAPS / 8; lap++)
        sum += __ldcg((uint4 *)v + ((THREAD + lap * 40960) & mask)).x;
    KEEP(sum);
}
__global__ void write_rows(unsigned *v, unsigned mask) {
    for (unsigned lap = 0; lap < LAPS / 8; lap++) __stcg(v + ((THREAD + lap * 40960) & mask), lap);
}
__global__ void read_scattered(unsigned *v, unsigned mask) {
    unsigned sum = 0;
    for (unsigned lap = 0; lap < 32; lap++) sum += __ldcg(v + (scramble(THREAD * 32 + lap) & mask));
    KEEP(sum);
}
__global__ void write_scattered(unsigned *v, unsigned mask) {
    for (unsigned lap = 0; lap < 32; lap++) v[scramble(THREAD * 32 + lap) & mask] = lap;
}
__global__ void write_strided(unsigned *v) { v[(size_t)THREAD * 16] = 1; }
__global__ void read_lines(unsigned *v) {
    unsigned sum = 0;
#pragma unroll 8
    for (unsigned lap = 0; lap < LAPS / 8; lap++)
        sum += __ldca(v + threadIdx.x % WARP * 32 + lap % 32 + lap / 32 * 1024);
    KEEP(sum);
}
__global__ void link_up(unsigned *v, unsigned step, unsigned count) {
    v[THREAD * step] = (THREAD * 5 + 1) % count * step;
}
__global__ void chase(unsigned *v, unsigned hops) {
    unsigned at = 0;
    for (unsigned hop = 0; hop < hops; hop++) at = v[at];
    KEEP(at);
}
__global__ void chase_shared(unsigned *v) {
    __shared__ unsigned next[WARP];
    unsigned at = next[threadIdx.x] = threadIdx.x;
    for (int lap = 0; lap < 8 * LAPS; lap++) at = ((volatile unsigned *)next)[at];
    KEEP(at);
}
__global__ void meet() {
    for (int lap = 0; lap < 8 * LAPS; lap++) __syncthreads();
}
__global__ void doubles(unsigned *v) {
    double x = THREAD;
    for (int lap = 0; lap < LAPS; lap++) x = x * x + 0.5;
    KEEP(x);
}
__global__ void specials(unsigned *v) {
    float x = THREAD;
    for (int lap = 0; lap < LAPS; lap++) asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    KEEP(x);
}
__global__ void tensors(unsigned *v) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, col_major> b;
    fragment<accumulator, 16, 16, 16, float> c;
    load_matrix_sync(a, (half *)v, 16), load_matrix_sync(b, (half *)v, 16), fill_fragment(c, 0);
    for (int lap = 0; lap < LAPS / 8; lap++) mma_sync(c, a, b, c);
    KEEP(c.x[0] + c.x[7]);
}
__global__ void add_at(float *v, unsigned mask) { atomicAdd(v + (threadIdx.x & mask), 1.0f); }
__global__ void add_scattered(float *v, unsigned mask) {
    for (unsigned lap = 0; lap < 32; lap++) atomicAdd(v + (scramble(THREAD * 32 + lap) & mask), 1.0f);
}
template <typename Number> __global__ void add_in_shared(unsigned *v, unsigned mask) {
    __shared__ Number bins[THREADS];
    bins[threadIdx.x] = 0;
    __syncthreads();
    for (int lap = 0; lap < 64; lap++) atomicAdd(&bins[threadIdx.x & ~mask], (Number)(lap + threadIdx.x));
    __syncthreads();
    KEEP(bins[threadIdx.x]);
}
__global__ void touch(float *v) { v[THREAD] += 1; }

static double now_ns() {
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

template <typename Trial> static double median(Trial trial) {
    double times[7];
    for (double &time : times) time = trial();
    std::sort(times, times + 7);
    return times[3];
}

/* A first kernel keeps the GPU busy until all is queued, so the host's speed does not count. */
template <typename Work> static double gpu_ns(Work work) {
    static cudaEvent_t start, stop;
    if (!start) cudaEventCreate(&start), cudaEventCreate(&stop);
    return median([&] {
        float milliseconds = 0;
        spin<<<1, 1>>>(4000000);
        cudaEventRecord(start), work(), cudaEventRecord(stop);
        cudaEventSynchronize(stop), cudaEventElapsedTime(&milliseconds, start, stop);
        return 1e6 * milliseconds;
    });
}

template <typename Work> static double host_ns(int times, Work work) {
    return median([&] {
        cudaDeviceSynchronize();
        double start = now_ns();
        for (int i = 0; i < times; i++) work();
        return (now_ns() - start) / times;
    });
}

static double overhead_ns; /* of timing an empty kernel */
#define NS(...) (gpu_ns([&] { __VA_ARGS__; }) - overhead_ns)

static double put(const char *key, double value) {
    cudaError_t error = cudaDeviceSynchronize();
    if (error || (error = cudaGetLastError())) {
        fprintf(stderr, "calibrate: while measuring %s: %s\n", key, cudaGetErrorString(error));
        exit(EXIT_FAILURE);
    }
    printf(",\n  \"%s\": %.4g", key, value);
    return value;
}

static void measure_calls() {
    overhead_ns = gpu_ns([] { idle<<<1, 1>>>(); });
    double kernel = NS(for (int i = 0; i <= 200; i++) idle<<<1, 1>>>()) / 200;
    double launch = host_ns(200, [] { idle<<<1, 1>>>(); });
    put("launch_us", launch / 1000), put("kernel_us", kernel / 1000),
        put("event_us", (overhead_ns - kernel) / 1000);
    put("wake_us",
        (host_ns(100, [] { idle<<<1, 1>>>(), cudaDeviceSynchronize(); }) - launch - kernel) / 1000);
    put("allocation_us", host_ns(4, [] {
                             void *block;
                             cudaMalloc(&block, 16 << 20), cudaFree(block);
                         }) / 2000);
    put("block_start_ns", NS(idle<<<1 << 18, WARP>>>()) / (1 << 18));
}

static double chase_ns(unsigned step, unsigned count) {
    enum { HOPS = 4096 };
    link_up<<<count / WARP, WARP>>>(words, step, count);
    /* The difference leaves out the first lap, which finds the cache cold. */
    if (count <= HOPS)
        return (NS(chase<<<1, 1>>>(words, 2 * HOPS)) - NS(chase<<<1, 1>>>(words, HOPS))) / HOPS;
    auto flush = [] { read_all<<<full_grid, THREADS>>>(words + LARGE_WORDS / 2, LARGE_WORDS / 8, 1); };
    return (NS(flush(), chase<<<1, 1>>>(words, HOPS)) - NS(flush())) / HOPS;
}

/* The size at which a second reading of an array is half way from the cache's speed to the memory's. */
static double cache_megabytes(double cache_rate, double memory_rate) {
    for (unsigned megabytes = 2;; megabytes += 2) {
        double ns_per_byte =
            NS(read_all<<<full_grid, THREADS>>>(words, megabytes * 62500, 16)) / (megabytes * 16e6);
        if (megabytes == 256 || (megabytes > 8 && 2 * ns_per_byte > 1 / cache_rate + 1 / memory_rate))
            return megabytes;
    }
}

static void measure_memory(double gigahertz, double threads, double warps_each) {
    double memory = put("memory_gb_per_s", 4.0 * LARGE_WORDS /
                                               NS(copy<<<LARGE_WORDS / 8 / THREADS, THREADS>>>(
                                                   (uint4 *)words, (uint4 *)words + LARGE_WORDS / 8)));
    put("memory_scattered_ns",
        NS(read_scattered<<<full_grid, THREADS>>>(words, LARGE_WORDS / 2 - 1)) / (32 * threads));
    put("memory_partial_write_ns",
        NS(write_strided<<<LARGE_WORDS / 16 / THREADS, THREADS>>>(words)) / (LARGE_WORDS / 16));
    double cache = put("l2_gb_per_s", threads * 16 * (LAPS / 8) /
                                          NS(read_rows<<<full_grid, THREADS>>>(words, SMALL_WORDS / 2 - 1)));
    put("l2_megabytes", cache_megabytes(cache, memory));
    put("l2_write_gb_per_s",
        threads * 4 * (LAPS / 8) / NS(write_rows<<<full_grid, THREADS>>>(words, 2 * SMALL_WORDS - 1)));
    put("l2_read_ns", NS(read_scattered<<<full_grid, THREADS>>>(words, SMALL_WORDS - 1)) / (32 * threads));
    put("l2_write_ns", NS(write_scattered<<<full_grid, THREADS>>>(words, SMALL_WORDS - 1)) / (32 * threads));
    put("multiprocessor_gb_per_s", 16.0 * SMALL_WORDS / NS(read_all<<<1, 1024>>>(words, SMALL_WORDS / 4, 4)));
    put("l1_line_cycles",
        gigahertz * NS(read_lines<<<full_grid, THREADS>>>(words)) / (warps_each * WARP * (LAPS / 8)));
    put("l1_cycles", gigahertz * chase_ns(32, 64));
    put("l2_cycles", gigahertz * chase_ns(32, 4096));
    put("memory_cycles", gigahertz * chase_ns(32, 1 << 18));
}

static void measure_multiprocessor(double gigahertz, double threads, double warps_each) {
    put("shared_cycles", gigahertz * NS(chase_shared<<<1, WARP>>>(words)) / (8 * LAPS));
    put("barrier_cycles", gigahertz * NS(meet<<<1, THREADS>>>()) / (8 * LAPS));
    put("double_cycles", gigahertz * NS(doubles<<<full_grid, THREADS>>>(words)) / (warps_each * LAPS));
    put("special_cycles", gigahertz * NS(specials<<<full_grid, THREADS>>>(words)) / (warps_each * LAPS));
    put("tensor_flops_per_cycle",
        warps_each * (LAPS / 8) * 8192 / (gigahertz * NS(tensors<<<full_grid, THREADS>>>(words))));
    put("atomic_same_ns", NS(add_at<<<full_grid, THREADS>>>((float *)words, 0)) / threads);
    put("atomic_line_ns",
        NS(add_at<<<16 * full_grid, THREADS>>>((float *)words, WARP - 1)) / (16 * threads / WARP));
    put("atomic_scattered_ns",
        NS(add_scattered<<<full_grid, THREADS>>>((float *)words, SMALL_WORDS - 1)) / (32 * threads));
    put("shared_atomic_cycles",
        gigahertz * NS(add_in_shared<unsigned><<<full_grid, THREADS>>>(words, 7)) / (warps_each * 64 * 8));
    put("shared_float_atomic_cycles",
        gigahertz * NS(add_in_shared<float><<<full_grid, THREADS>>>(words, 7)) / (warps_each * 64 * 8));
}

static void measure_bus() {
    const size_t bytes = 64 << 20;
    void *pinned = NULL, *pageable = malloc(bytes);
    cudaMallocHost(&pinned, bytes), memset(pinned, 1, bytes), memset(pageable, 1, bytes);
    auto copy_ns = [](void *to, void *from, size_t size) {
        return host_ns(size > 4 ? 1 : 50,
                       [=] { cudaMemcpy(to, from, size, cudaMemcpyDefault), cudaDeviceSynchronize(); });
    };
    auto pinning_ns = [](size_t size) {
        void *memory = aligned_alloc(4096, size);
        memset(memory, 1, size);
        double took = host_ns(1, [=] { cudaHostRegister(memory, size, 0), cudaHostUnregister(memory); });
        free(memory);
        return took;
    };
    put("pinning_us", pinning_ns(4096) / 1000), put("pinning_gb_per_s", bytes / pinning_ns(bytes));
    put("pinned_allocation_gb_per_s", bytes / host_ns(1, [] {
                                          void *memory;
                                          cudaMallocHost(&memory, bytes), cudaFreeHost(memory);
                                      }));
    put("copy_us",
        NS(for (int i = 0; i < 100; i++) cudaMemcpyAsync(pinned, words, 4, cudaMemcpyDefault)) / 100 / 1000);
    put("pinned_upload_gb_per_s", bytes / copy_ns(words, pinned, bytes));
    put("pinned_download_gb_per_s", bytes / copy_ns(pinned, words, bytes));
    put("pageable_upload_gb_per_s", bytes / copy_ns(words, pageable, bytes));
    put("pageable_download_gb_per_s", bytes / copy_ns(pageable, words, bytes));
    put("managed_gb_per_s", bytes / median([=] {
                                float *managed = NULL;
                                cudaMallocManaged(&managed, bytes), memset(managed, 0, bytes);
                                double start = now_ns();
                                touch<<<bytes / sizeof(float) / THREADS, THREADS>>>(managed),
                                    cudaDeviceSynchronize();
                                double took = now_ns() - start;
                                cudaFree(managed);
                                return took;
                            }));
}

int main() {
    cudaDeviceProp card;
    if (cudaGetDeviceProperties(&card, 0) || cudaMalloc(&words, sizeof(unsigned) * LARGE_WORDS)) {
        fputs("calibrate: this needs an NVIDIA GPU with 1 GiB of free memory\n", stderr);
        return EXIT_FAILURE;
    }
    cudaMemset(words, 1, sizeof(unsigned) * LARGE_WORDS);
    full_grid = card.multiProcessorCount * card.maxThreadsPerMultiProcessor / THREADS;
    printf("{\n  \"name\": \"%s\"", card.name);
    put("multiprocessors", card.multiProcessorCount);
    measure_calls();
    double gigahertz = put("gigahertz", 1e7 / NS(spin<<<1, 1>>>(10000000)));
    double threads = (double)full_grid * THREADS, warps_each = threads / WARP / card.multiProcessorCount;
    measure_memory(gigahertz, threads, warps_each);
    measure_multiprocessor(gigahertz, threads, warps_each);
    measure_bus();
    puts("\n}");
    return EXIT_SUCCESS;
}
