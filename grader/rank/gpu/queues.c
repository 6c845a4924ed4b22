/* Follows the program's streams, events and waits. */
#include "rank/gpu/wrap.h"

#include "rank/host/probe.h"
#include "rank/queue/unwaited.h"

int gpu_current_device(void) {
    int device = 0;
    cudaGetDevice(&device);
    return device;
}

Stream *gpu_stream(cudaStream_t handle) { return stream_named(handle, gpu_current_device()); }

static cudaError_t created(cudaError_t result, const cudaStream_t *stream, unsigned flags) {
    STREAMS_LOCKED;
    if (result == cudaSuccess) stream_create(*stream, gpu_current_device(), !(flags & cudaStreamNonBlocking));
    return result;
}

WRAPPER(cudaStreamCreate, cudaStream_t *stream) {
    return created(CHECKED(cudaStreamCreate, stream), stream, 0);
}
WRAPPER(cudaStreamCreateWithFlags, cudaStream_t *stream, unsigned flags) {
    return created(CHECKED(cudaStreamCreateWithFlags, stream, flags), stream, flags);
}
WRAPPER(cudaStreamCreateWithPriority, cudaStream_t *stream, unsigned flags, int priority) {
    return created(CHECKED(cudaStreamCreateWithPriority, stream, flags, priority), stream, flags);
}

WRAPPER(cudaStreamDestroy, cudaStream_t stream) {
    STREAMS_LOCKED;
    stream_destroy(stream);
    return CHECKED(cudaStreamDestroy, stream);
}

static cudaError_t waited_for_stream(cudaError_t result, cudaStream_t handle) {
    STREAMS_LOCKED;
    Stream *stream = gpu_stream(handle);
    if (result == cudaSuccess && stream) host_wait_for_stream(stream);
    return result;
}

WRAPPER(cudaStreamSynchronize, cudaStream_t stream) {
    return waited_for_stream(CHECKED(cudaStreamSynchronize, stream), stream);
}
WRAPPER(cudaStreamQuery, cudaStream_t stream) {
    unwaited_note_overlap();
    return waited_for_stream(CHECKED(cudaStreamQuery, stream), stream);
}

/* A host function may use what the stream has finished with, so it counts as the host waiting. */
WRAPPER(cudaLaunchHostFunc, cudaStream_t stream, cudaHostFn_t function, void *data) {
    waited_for_stream(cudaSuccess, stream);
    return CHECKED(cudaLaunchHostFunc, stream, function, data);
}

WRAPPER(cudaStreamAddCallback, cudaStream_t stream, cudaStreamCallback_t function, void *data,
        unsigned flags) {
    waited_for_stream(cudaSuccess, stream);
    return CHECKED(cudaStreamAddCallback, stream, function, data, flags);
}

static cudaError_t recorded(cudaError_t result, cudaEvent_t handle, cudaStream_t stream) {
    STREAMS_LOCKED;
    if (result == cudaSuccess && gpu_stream(stream))
        stream_record(gpu_stream(stream), event_named(handle) ? event_named(handle) : event_create(handle));
    return result;
}

WRAPPER(cudaEventRecord, cudaEvent_t event, cudaStream_t stream) {
    return recorded(CHECKED(cudaEventRecord, event, stream), event, stream);
}
WRAPPER(cudaEventRecordWithFlags, cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    return recorded(CHECKED(cudaEventRecordWithFlags, event, stream, flags), event, stream);
}

WRAPPER(cudaEventDestroy, cudaEvent_t event) {
    STREAMS_LOCKED;
    event_destroy(event);
    return CHECKED(cudaEventDestroy, event);
}

WRAPPER(cudaStreamWaitEvent, cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    STREAMS_LOCKED;
    if (gpu_stream(stream) && event_named(event)) stream_wait(gpu_stream(stream), &event_named(event)->clock);
    return CHECKED(cudaStreamWaitEvent, stream, event, flags);
}

static cudaError_t waited_for_event(cudaError_t result, cudaEvent_t event) {
    STREAMS_LOCKED;
    if (result == cudaSuccess && event_named(event)) host_wait(&event_named(event)->clock);
    return result;
}

WRAPPER(cudaEventSynchronize, cudaEvent_t event) {
    return waited_for_event(CHECKED(cudaEventSynchronize, event), event);
}
WRAPPER(cudaEventQuery, cudaEvent_t event) {
    unwaited_note_overlap();
    return waited_for_event(CHECKED(cudaEventQuery, event), event);
}

static void wait_for_device(int device) {
    STREAMS_LOCKED;
    host_wait_for_device(device);
}

WRAPPER(cudaDeviceSynchronize, void) {
    wait_for_device(gpu_current_device());
    return check_result("cudaDeviceSynchronize", REAL(cudaDeviceSynchronize)());
}

/* So that a kernel's fault, or an error that nobody fetched, does not pass to the next case. */
static void end_case(void) {
    wait_for_device(-1);
    if (!latest_launch()->returns[0]) return;
    check_result("a kernel", REAL(cudaDeviceSynchronize)());
    cudaGetLastError();
}

__attribute__((constructor)) static void install(void) { probe_listen(PROBE_CASE_END, end_case); }
