/* Streams and events, and waiting for them. */
#include "rank/sim/runtime/runtime.h"

#include "rank/host/probe.h"
#include "rank/queue/unwaited.h"

#include <stdlib.h>

/* What a handle points to. It is never freed, so that a destroyed handle stays invalid. */
struct CUstream_st {
    unsigned flags;
    int priority;
};

struct CUevent_st {
    unsigned flags;
    int device;
};

static FILE *output;
static char *output_text;
static size_t output_size;

static void show_kernel_output(void) {
    if (!output) return;
    fclose(output);
    output = NULL;
    fwrite(output_text, 1, output_size, stdout);
    free(output_text);
}

FILE *kernel_output(void) {
    if (!output) output = open_memstream(&output_text, &output_size);
    if (!output) out_of_memory();
    return output;
}

static void wait_for(const Clock *clock) {
    scheduler_finish(clock);
    host_wait(clock);
    forget_uploads();
    show_kernel_output();
}

/* The clocks are read a second time, since work that ends meanwhile moves their modelled time on. */
void wait_for_stream(Stream *stream) {
    scheduler_finish(stream_clock(stream));
    wait_for(stream_clock(stream));
}

void wait_for_device(int device) {
    Clock all = device_clock(device);
    scheduler_finish(&all);
    all = device_clock(device);
    wait_for(&all);
}

static void end_program(void) {
    unwaited_check_exit();
    scheduler_finish(NULL);
    show_kernel_output();
}

static void end_case(void) {
    wait_for_device(-1);
    cudaSetDevice(0);
}

__attribute__((constructor)) static void install(void) {
    probe_listen(PROBE_CASE_END, end_case);
    probe_listen(PROBE_STOPPING, show_kernel_output);
    atexit(end_program);
}

cudaError_t find_stream(cudaStream_t handle, Stream **stream) {
    *stream = stream_named(handle, current_device());
    if (*stream) return cudaSuccess;
    return refuse(cudaErrorInvalidResourceHandle, "the stream was never created, or has been destroyed");
}

static cudaError_t find_event(cudaEvent_t handle, Event **event) {
    *event = event_named(handle);
    if (*event) return cudaSuccess;
    return refuse(cudaErrorInvalidResourceHandle, "the event was never created, or has been destroyed");
}

cudaError_t cudaDeviceSynchronize(void) {
    ENTER;
    wait_for_device(current_device());
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned flags, int priority) {
    ENTER;
    REQUIRE_POINTER(pStream);
    if (flags & ~(unsigned)cudaStreamNonBlocking)
        return refuse(cudaErrorInvalidValue, "%#x is not a stream's flag", flags);
    *pStream = allocate(1, sizeof **pStream);
    **pStream = (struct CUstream_st){flags, priority};
    stream_create(*pStream, current_device(), !(flags & cudaStreamNonBlocking));
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags) {
    ENTER;
    return cudaStreamCreateWithPriority(pStream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t *pStream) {
    ENTER;
    return cudaStreamCreateWithPriority(pStream, cudaStreamDefault, 0);
}

static bool is_default(cudaStream_t stream) { return (uintptr_t)stream <= (uintptr_t)cudaStreamPerThread; }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    ENTER;
    Stream *found = NULL;
    TRY(find_stream(stream, &found));
    if (is_default(stream))
        return refuse(cudaErrorInvalidResourceHandle, "the default stream cannot be destroyed");
    stream_destroy(stream);
    return cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t hStream, unsigned *flags) {
    ENTER;
    Stream *found = NULL;
    REQUIRE_POINTER(flags);
    TRY(find_stream(hStream, &found));
    *flags = is_default(hStream) ? 0 : hStream->flags;
    return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t hStream, int *priority) {
    ENTER;
    Stream *found = NULL;
    REQUIRE_POINTER(priority);
    TRY(find_stream(hStream, &found));
    *priority = is_default(hStream) ? 0 : hStream->priority;
    return cudaSuccess;
}

cudaError_t cudaStreamGetDevice(cudaStream_t hStream, int *device) {
    ENTER;
    Stream *found = NULL;
    REQUIRE_POINTER(device);
    TRY(find_stream(hStream, &found));
    *device = found->device;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority) {
    if (leastPriority) *leastPriority = 0;
    if (greatestPriority) *greatestPriority = -1;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    ENTER;
    Stream *found = NULL;
    TRY(find_stream(stream, &found));
    wait_for_stream(found);
    return cudaSuccess;
}

/* Unfinished work is not ready the first time it is asked about, so a program that assumes otherwise shows.
 */
static cudaError_t query(const Clock *clock) {
    static bool asked;
    if (host_has_waited_for(clock)) return cudaSuccess;
    scheduler_run();
    if (!scheduler_has_finished(clock)) return cudaErrorNotReady;
    asked = !asked;
    if (asked) return cudaErrorNotReady;
    host_wait(clock);
    return cudaSuccess;
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    ENTER;
    Stream *found = NULL;
    TRY(find_stream(stream, &found));
    TRY(query(&found->clock));
    wait_for_stream(found);
    return cudaSuccess;
}

typedef struct {
    Work work;
    cudaHostFn_t function;
    cudaStreamCallback_t callback; /* the older form, which is also told its stream */
    cudaStream_t stream;
    void *data;
} HostFunctionWork;

/* A host function may use what its stream has finished with, so it counts as the host waiting. */
static bool call_host_function(Work *work) {
    const HostFunctionWork *call = (HostFunctionWork *)work;
    wait_for(&work->after);
    if (call->callback)
        call->callback(call->stream, cudaSuccess, call->data);
    else
        call->function(call->data);
    return true;
}

static cudaError_t enqueue_host_function(HostFunctionWork call) {
    Stream *stream = NULL;
    TRY(find_stream(call.stream, &stream));
    HostFunctionWork *item = allocate(1, sizeof *item);
    *item = call;
    item->work = (Work){.name = runtime_call(), .site = site_here(), .advance = call_host_function};
    scheduler_enqueue(stream, &item->work);
    return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void *userData) {
    ENTER;
    return enqueue_host_function((HostFunctionWork){.function = fn, .stream = stream, .data = userData});
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *userData,
                                  unsigned flags) {
    ENTER;
    if (flags) return refuse(cudaErrorInvalidValue, "its flags must be 0");
    return enqueue_host_function(
        (HostFunctionWork){.callback = callback, .stream = stream, .data = userData});
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    ENTER;
    REQUIRE_POINTER(event);
    *event = allocate(1, sizeof **event);
    **event = (struct CUevent_st){flags, current_device()};
    event_create(*event);
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    ENTER;
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    ENTER;
    Event *found = NULL;
    TRY(find_event(event, &found));
    event_destroy(event);
    return cudaSuccess;
}

typedef struct {
    Work work;
    cudaEvent_t event;
} EventWork;

/* The event may have been destroyed, or recorded again, since this was queued. */
static bool stamp_event(Work *work) {
    Event *event = event_named(((EventWork *)work)->event);
    if (event) clock_note_end(&event->clock, work->ticket, work->end);
    return true;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    ENTER;
    Event *found = NULL;
    Stream *queue = NULL;
    TRY(find_event(event, &found));
    TRY(find_stream(stream, &queue));
    if (event->device != queue->device)
        return refuse(cudaErrorInvalidResourceHandle,
                      "the event was created on device %d, and the stream is device %d's", event->device,
                      queue->device);
    EventWork *item = allocate(1, sizeof *item);
    *item = (EventWork){{.name = runtime_call(), .advance = stamp_event}, event};
    scheduler_enqueue(queue, &item->work);
    forget_uploads();
    *found = (Event){item->work.after, true};
    return cudaSuccess;
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    ENTER;
    return flags ? refuse(cudaErrorInvalidValue, "its flags must be 0 outside a graph")
                 : cudaEventRecord(event, stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    ENTER;
    Event *found = NULL;
    Stream *queue = NULL;
    TRY(find_event(event, &found));
    TRY(find_stream(stream, &queue));
    if (flags) return refuse(cudaErrorInvalidValue, "its flags must be 0 outside a graph");
    scheduler_enqueue_wait(queue, &found->clock);
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    ENTER;
    Event *found = NULL;
    TRY(find_event(event, &found));
    wait_for(&found->clock);
    return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    ENTER;
    Event *found = NULL;
    TRY(find_event(event, &found));
    return query(&found->clock);
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end) {
    ENTER;
    static bool labelled;
    Event *first = NULL, *last = NULL;
    REQUIRE_POINTER(ms);
    TRY(find_event(start, &first));
    TRY(find_event(end, &last));
    if (!first->recorded || !last->recorded)
        return refuse(cudaErrorInvalidResourceHandle, "an event was never recorded");
    if ((start->flags | end->flags) & cudaEventDisableTiming)
        return refuse(cudaErrorInvalidResourceHandle, "an event was created with cudaEventDisableTiming");
    if (start->device != end->device)
        return refuse(cudaErrorInvalidResourceHandle, "the events belong to different devices");
    if (!host_has_waited_for(&last->clock)) return cudaErrorNotReady;
    if (!labelled && probe_rank() == 0)
        fputs("clinic: times from CUDA events are modelled, not measured\n", stderr);
    labelled = true;
    *ms = (float)(last->clock.milliseconds - first->clock.milliseconds);
    return cudaSuccess;
}
