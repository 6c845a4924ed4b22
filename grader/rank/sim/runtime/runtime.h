/* The kit's CUDA runtime, linked in place of NVIDIA's. A call checks its arguments and queues work, and the
 * scheduler (rank/queue/scheduler.h) runs that work as the call returns. */
#ifndef CLINIC_RANK_SIM_RUNTIME_RUNTIME_H
#define CLINIC_RANK_SIM_RUNTIME_RUNTIME_H

#include "base/phrase.h"
#include "base/protocol.h"
#include "rank/queue/scheduler.h"
#include "rank/sim/checks/checks.h"

#include <cuda_runtime_api.h>

/* The simulated card is in h100.def. */
extern const int card_attributes[cudaDevAttrMax];
#define LIMIT(name) card_attributes[cudaDevAttr##name]
size_t device_heap_size(void); /* for malloc in a kernel */
enum { ALLOCATION_ALIGNMENT = 256 };

/* errors.c. Each public function begins with ENTER, which takes the lock and notes its name for findings.
 * When the function returns, the scheduler has a turn. */
#define ENTER __attribute__((cleanup(runtime_leave), unused)) const char *outer_call = runtime_enter(__func__)
const char *runtime_enter(const char *call);
void runtime_leave(const char *const *outer_call);
const char *runtime_call(void);

_Noreturn void refuse_unsupported_call(const char *name);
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
int device_in_node(int device); /* its number among all the node's, visible or not */
int current_device(void);
cudaError_t check_device(int device);
uint32_t reachable_devices(int device); /* a bit for itself and each peer */
void forget_peers(int device);
size_t device_memory(void);

/* allocations.c */
Region *allocate_device_memory(size_t size); /* NULL, with the error set, if there is no room */
size_t pooled_bytes(int device);             /* that its asynchronous allocations hold */
cudaError_t free_with(const char *call, const void *pointer);

/* pools.c */
void pools_note_use(int device);
void pools_release(void); /* at a synchronize */

/* Work as the program described it, whole in `size` bytes. A stream makes a Work of it at once, and a graph
 * keeps it. */
typedef struct GpuTask {
    size_t size;
    enum cudaGraphNodeType type;
    void (*enqueue)(const struct GpuTask *task, Stream *stream);
} GpuTask;

/* capture.c */
cudaError_t submit(Stream *stream, const GpuTask *task);
/* Fails a call that would wait for a stream under capture; or for any, if `stream` is NULL. */
cudaError_t refuse_during_capture(const Stream *stream);
cudaError_t refuse_unless_capture_is_relaxed(void);
void capture_record(const Stream *stream, Event *event);
cudaError_t capture_wait(Stream *stream, const Event *event);

/* Each of these makes a task for a graph's node, which the caller frees. */
cudaError_t make_kernel_task(const struct cudaKernelNodeParams *parameters, GpuTask **task);
bool read_kernel_task(GpuTask *task, struct cudaKernelNodeParams *parameters); /* which point into the task */
GpuTask *make_host_task(cudaHostFn_t function, void *data);

/* device_buffers.c: ends the rank if an MPI request still has the region. */
void refuse_free_under_mpi(const Region *region);

/* ipc.c */
struct SharedEvent;
void ipc_event_recorded(struct SharedEvent *shared, Stream *stream);
void ipc_event_awaited(struct SharedEvent *shared, Stream *stream);
bool memory_is_shared_with_others(void);

/* queues.c. What an event's handle points to. It is never freed, so that a destroyed handle stays invalid. */
struct CUevent_st {
    unsigned flags;
    int device;
    struct SharedEvent *shared; /* with other processes */
};
void nap_without_lock(Work *work); /* a Work's `wait` */
cudaError_t find_stream(cudaStream_t handle, Stream **stream);
void wait_for_clock(const Clock *awaited);
void wait_for_stream(Stream *stream);
void wait_for_device(int device);
FILE *kernel_output(void); /* held back until the host waits, as on a GPU */

/* pace.c: the limit on a rank's kernels, and the line that shows how far a long one has got. */
void pace_launch(Launch *launch);
void pace_note_steps(uint64_t steps);
void pace_launch_ended(void);

/* uploads.c */
void note_pageable_upload(const Region *to, const Site *site);
void forget_uploads(void); /* when the host waits for anything, or records an event */
void warn_of_overtaken_upload(const Launch *launch);

/* registry.c */
typedef struct {
    const char *name;
    Function *function;
    int registers;           /* of each thread, as ptxas gave them */
    int most_dynamic_shared; /* set by cudaFuncSetAttribute, or 0 */
} Kernel;

cudaError_t find_kernel(const void *host_function, Kernel **kernel);
cudaError_t find_symbol(const void *host_variable, Region **region);

/* occupancy.c */
int blocks_per_multiprocessor(const Kernel *kernel, uint64_t threads, size_t dynamic_shared);
uint64_t kernel_most_threads(const Kernel *kernel);
size_t kernel_most_dynamic_shared(const Kernel *kernel);

#endif
