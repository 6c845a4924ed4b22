/* What a lab's bench.cu is written against. It is linked with this folder's files into three programs: with
 * the student's files, with the tuned solution, and alone. Alone, BENCH_LIBRARY is defined, and bench.cu
 * itself defines the lab's function, by NVIDIA's library. So all three get the same input, clock and test.
 *
 * Most labs take their input and their test from the suite, by way of by_suite.h. One whose full size is
 * beyond the CPU's reference gives the four functions after `plan` itself. */
#ifndef COMMON_BENCH_BENCH_H
#define COMMON_BENCH_BENCH_H

#include "bench/meter.h"
#include "cuda_check.h"
#include "host_memory.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *size;                /* in words: see bench_text */
    double flops, bytes;             /* the least arithmetic, and traffic to device memory, of one call */
    double device_bytes, host_bytes; /* the memory that a plain solution and its input need */
} Plan;

enum {
    BENCH_FP32 = 0,
    BENCH_FP64 = 1,
    BENCH_MPI = 2, /* the function takes a communicator */
    BENCH_FP16 = 4 /* on the tensor cores */
};

typedef struct {
    const char *library;
    int traits, workloads;
    Plan (*plan)(int workload); /* chooses the sizes, by bench_side */
    void (*draw)(void);         /* makes the input, once */
    void (*reset)(void); /* before each call, spoils the old answer or restores the input; may be NULL */
    void (*call)(void);
    void (*verify)(void); /* after each call; says what is amiss by bench_wrong; may be NULL */
} Bench;

extern const Bench bench;

/* The side to use, of an input that has `dimensions` sides of `full` when nothing makes it smaller. */
int bench_side(int full, int dimensions);
int bench_rank(void);
int bench_ranks(void);
uint64_t bench_seed(void);
int bench_main(int argc, char **argv);

/* Random numbers that depend only on the seed and their place, so any thread or rank can draw any of them. */
double bench_real(int array, uint64_t index);            /* from -0.5 to 0.5 */
int bench_whole(int array, uint64_t index, int largest); /* from -largest to largest */

const char *bench_text(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Ends the run, with no figures. */
void bench_wrong(const char *format, ...) __attribute__((format(printf, 1, 2), noreturn));

#ifdef __cplusplus
}

/* For the library's side: an array on the device for as long as its scope lasts. */
template <typename Item> struct OnDevice {
    Item *items;
    size_t bytes;
    explicit OnDevice(size_t count, const Item *h_items = NULL) : bytes(count * sizeof(Item)) {
        CUDA_CHECK(cudaMalloc(&items, bytes));
        if (h_items) CUDA_CHECK(cudaMemcpy(items, h_items, bytes, cudaMemcpyHostToDevice));
    }
    OnDevice(const OnDevice &) = delete;
    ~OnDevice() { CUDA_CHECK(cudaFree(items)); }
    void download(Item *h_items) const {
        CUDA_CHECK(cudaMemcpy(h_items, items, bytes, cudaMemcpyDeviceToHost));
    }
};
#endif

/* Every one of NVIDIA's libraries gives 0 for success. */
#define LIBRARY_CHECK(call)                                                                                  \
    do {                                                                                                     \
        int library_status = (int)(call);                                                                    \
        if (library_status != 0) bench_wrong("%s failed with status %d", #call, library_status);             \
    } while (0)

/* The library's call that is the yardstick. The meter does not see a library's launches by itself. */
#define LIBRARY_TIMED(call)                                                                                  \
    do {                                                                                                     \
        Span span = meter_begin(WORK_KERNEL, bench.library, NULL);                                           \
        LIBRARY_CHECK(call);                                                                                 \
        meter_end(span);                                                                                     \
    } while (0)

#endif
