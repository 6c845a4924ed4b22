/* The kit's CUDA runtime, linked in place of NVIDIA's. A call checks its arguments and queues work, and the
 * scheduler (rank/queue/scheduler.h) runs that work as the call returns. */
#ifndef CLINIC_RANK_SIM_RUNTIME_RUNTIME_H
#define CLINIC_RANK_SIM_RUNTIME_RUNTIME_H

#include "base/protocol.h"
#include "rank/sim/checks/checks.h"

#include <cuda_runtime_api.h>

/* The simulated card: compute capability 7.5, with the larger limits of later ones. */
enum {
    MULTIPROCESSORS = 40,
    THREADS_PER_MULTIPROCESSOR = 2048,
    BLOCKS_PER_MULTIPROCESSOR = 32,
    SHARED_PER_MULTIPROCESSOR = 228 << 10,
    SHARED_PER_BLOCK = 48 << 10,
    SHARED_PER_BLOCK_OPT_IN = 227 << 10,
    DEEPEST_BLOCK = 64,
    TALLEST_GRID = 65535,
    ALLOCATION_ALIGNMENT = 256
};

/* errors.c. Each public function begins with ENTER, which takes the lock and notes its name for findings.
 * When the function returns, the scheduler has a turn. */
#define ENTER __attribute__((cleanup(runtime_leave), unused)) const char *outer_call = runtime_enter(__func__)
const char *runtime_enter(const char *call);
void runtime_leave(const char *const *outer_call);
const char *runtime_call(void);

cudaError_t set_error(cudaError_t error); /* without a finding */
/* Fails the call with a cuda-error finding that gives the reason. */
cudaError_t refuse(cudaError_t error, const char *why, ...) __attribute__((format(printf, 2, 3)));
/* The same in two steps, for a finding that needs another kind or more notes. */
Finding refusal(FindingKind kind, const char *why, ...) __attribute__((format(printf, 2, 3)));
cudaError_t refuse_with(cudaError_t error, Finding *finding);

#define REQUIRE_POINTER(pointer)                                                                             \
    do {                                                                                                     \
        if (!(pointer)) return refuse(cudaErrorInvalidValue, "the place for its result is a null pointer");  \
    } while (0)

/* Hands on the error of a step that has already reported it. */
#define TRY(step)                                                                                            \
    do {                                                                                                     \
        cudaError_t tried = (step);                                                                          \
        if (tried != cudaSuccess) return tried;                                                              \
    } while (0)

/* conditions.c: a lab's case may ask for one call to fail. This counts a call, and fails it if its turn has
 * come. */
cudaError_t fail_if_planned(FailingCall call);
void note_device_used(int device);

/* devices.c */
int device_count(void);
int current_device(void);
cudaError_t check_device(int device);
uint32_t reachable_devices(int device); /* a bit for itself and each peer */
void forget_peers(int device);
size_t device_memory(void);

/* queues.c */
cudaError_t find_stream(cudaStream_t handle, Stream **stream);
void wait_for_stream(Stream *stream);
void wait_for_device(int device);
FILE *kernel_output(void); /* held back until the host waits, as on a GPU */

/* uploads.c */
void note_pageable_upload(const Region *to, const Site *site);
void forget_uploads(void); /* when the host waits for anything, or records an event */
void warn_of_overtaken_upload(const Launch *launch);

/* registry.c */
typedef struct {
    const char *name;
    Function *function;
    int most_dynamic_shared; /* set by cudaFuncSetAttribute, or 0 */
} Kernel;

cudaError_t find_kernel(const void *host_function, Kernel **kernel);
cudaError_t find_symbol(const void *host_variable, Region **region);

/* occupancy.c */
int blocks_per_multiprocessor(const Kernel *kernel, uint64_t threads, size_t dynamic_shared);
uint64_t kernel_most_threads(const Kernel *kernel);
size_t kernel_most_dynamic_shared(const Kernel *kernel);

#endif
