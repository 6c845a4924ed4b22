/* The runtime's part in a case's conditions: it fails the call that the case names, and says which devices
 * ran kernels. The linker routes the program's calls through here, so the runtime's calls to itself do not
 * count. */
#include "rank/sim/runtime/runtime.h"

#include "rank/host/probe.h"
#include "rank/queue/nvcc_abi.h"

/* Lab drivers ask this, to tell an error that was planned from one that was not. */
bool clinic_call_was_failed(void);

static int64_t turns;
static uint32_t devices_used;

bool clinic_call_was_failed(void) { return turns >= conditions_failing_turn(&probe_settings()->conditions); }

static void begin_case(void) { turns = devices_used = 0; }
__attribute__((constructor)) static void install(void) { probe_listen(PROBE_CASE_BEGIN, begin_case); }

static void note_device(int device) {
    if (device_count() == 1 || devices_used >> device & 1) return;
    devices_used |= 1U << device;
    probe_event((RankEvent){.kind = EVENT_DEVICE_USED, .device = device});
}

/* A planned failure is no finding. As with a real one, the call does nothing and cudaGetLastError knows. */
static cudaError_t begin_call(FailingCall call) {
    STREAMS_LOCKED;
    const Conditions *conditions = &probe_settings()->conditions;
    if (call == conditions->failing_call && ++turns == conditions_failing_turn(conditions))
        return set_error(call == FAILING_MALLOC ? cudaErrorMemoryAllocation : cudaErrorUnknown);
    if (call == FAILING_LAUNCH) note_device(current_device());
    return cudaSuccess;
}

#define MAY_FAIL(call, name, parameters, arguments)                                                          \
    __typeof__(name) __wrap_##name;                                                                          \
    cudaError_t __wrap_##name parameters {                                                                   \
        TRY(begin_call(call));                                                                               \
        return name arguments;                                                                               \
    }

/* A call stands for its other forms too, so that a case does not depend on which one a student prefers. */
// clang-format off
MAY_FAIL(FAILING_MALLOC, cudaMalloc, (void **to, size_t size), (to, size))
MAY_FAIL(FAILING_MALLOC, cudaMallocAsync, (void **to, size_t size, cudaStream_t stream), (to, size, stream))
MAY_FAIL(FAILING_MALLOC, cudaMallocManaged, (void **to, size_t size, unsigned flags), (to, size, flags))
MAY_FAIL(FAILING_MEMCPY, cudaMemcpy, (void *to, const void *from, size_t size, enum cudaMemcpyKind kind),
         (to, from, size, kind))
MAY_FAIL(FAILING_MEMCPY, cudaMemcpyAsync,
         (void *to, const void *from, size_t size, enum cudaMemcpyKind kind, cudaStream_t stream),
         (to, from, size, kind, stream))
MAY_FAIL(FAILING_MEMSET, cudaMemset, (void *to, int value, size_t size), (to, value, size))
MAY_FAIL(FAILING_MEMSET, cudaMemsetAsync, (void *to, int value, size_t size, cudaStream_t stream),
         (to, value, size, stream))
MAY_FAIL(FAILING_LAUNCH, __cudaLaunchKernel,
         (cudaKernel_t kernel, dim3 grid, dim3 block, void **values, size_t shared, cudaStream_t stream),
         (kernel, grid, block, values, shared, stream))
MAY_FAIL(FAILING_LAUNCH, cudaLaunchKernel,
         (const void *kernel, dim3 grid, dim3 block, void **values, size_t shared, cudaStream_t stream),
         (kernel, grid, block, values, shared, stream))
MAY_FAIL(FAILING_LAUNCH, cudaLaunchCooperativeKernel,
         (const void *kernel, dim3 grid, dim3 block, void **values, size_t shared, cudaStream_t stream),
         (kernel, grid, block, values, shared, stream))
MAY_FAIL(FAILING_LAUNCH, cudaLaunchKernelExC,
         (const cudaLaunchConfig_t *config, const void *kernel, void **values), (config, kernel, values))
// clang-format on
