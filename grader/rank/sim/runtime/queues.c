/* Streams and events, and waiting for them. */
#include "rank/sim/runtime/runtime.h"

#include "rank/host/nap.h"
#include "rank/host/probe.h"
#include "rank/queue/unwaited.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { STREAM_ATTRIBUTES = 16, GREATEST_PRIORITY = -5 };

/* What a stream's handle points to. It is never freed, so that a destroyed handle stays invalid. */
struct CUstream_st {
    unsigned flags;
    cudaStreamAttrValue attributes[STREAM_ATTRIBUTES]; /* all of them only hints */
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

static void await_in_time(const Clock *clock) {
    if (clock->milliseconds <= model_now()) return;
    Site site = time_model()->writes_spans ? site_here() : (Site){0};
    model_wait_until(clock->milliseconds + from_microseconds(card_figures()->wake_us),
                     (Awaited){SPAN_WAIT_FOR_GPU,
                               runtime_call() ? runtime_call() : "wait",
                               &site,
                               {probe_rank(), true, clock->milliseconds}});
}

void wait_for_clock(const Clock *awaited) {
    Clock clock = *awaited; /* which another thread may change meanwhile */
    scheduler_finish(&clock);
    await_in_time(&clock);
    host_wait(&clock);
    forget_uploads();
    show_kernel_output();
}

/* The clocks are read a second time, since work that ends meanwhile moves their modelled time on. */
void wait_for_stream(Stream *stream) {
    scheduler_finish(stream_clock(stream));
    wait_for_clock(stream_clock(stream));
}

void wait_for_device(int device) {
    Clock all = device_clock(device);
    scheduler_finish(&all);
    all = device_clock(device);
    wait_for_clock(&all);
}

void nap_without_lock(Work *work) {
    enum { NAP_MICROSECONDS = 100 };
    (void)work;
    int held = streams_release();
    nap_for(NAP_MICROSECONDS);
    streams_retake(held);
}

static void end_program(void) {
    unwaited_check_exit();
    scheduler_drain();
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
    refuse(cudaErrorInvalidResourceHandle, "the event was never created, or has been destroyed");
    return cudaErrorInvalidResourceHandle;
}

cudaError_t cudaDeviceSynchronize(void) {
    ENTER;
    TRY(refuse_during_capture(NULL));
    wait_for_device(current_device());
    pools_release();
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned flags, int priority) {
    ENTER;
    REQUIRE_POINTER(pStream);
    if (flags & ~(unsigned)cudaStreamNonBlocking)
        return refuse(cudaErrorInvalidValue, "%#x is not a stream's flag", flags);
    *pStream = allocate(1, sizeof **pStream);
    (*pStream)->flags = flags;
    Stream *stream = stream_create(*pStream, current_device(), !(flags & cudaStreamNonBlocking));
    stream->priority = priority < GREATEST_PRIORITY ? GREATEST_PRIORITY : priority > 0 ? 0 : priority;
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
    if (!found->capture) stream_destroy(stream); /* a capture keeps its streams */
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
    *priority = found->priority;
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

static cudaError_t find_attribute(cudaStream_t stream, cudaStreamAttrID attribute, const void *value,
                                  cudaStreamAttrValue **found) {
    static struct CUstream_st default_stream;
    Stream *queue = NULL;
    REQUIRE_POINTER(value);
    TRY(find_stream(stream, &queue));
    if ((unsigned)attribute >= STREAM_ATTRIBUTES)
        return refuse(cudaErrorInvalidValue, "a stream has no attribute %d", (int)attribute);
    *found = &(is_default(stream) ? &default_stream : stream)->attributes[attribute];
    return cudaSuccess;
}

cudaError_t cudaStreamSetAttribute(cudaStream_t hStream, cudaStreamAttrID attr,
                                   const cudaStreamAttrValue *value) {
    ENTER;
    cudaStreamAttrValue *kept = NULL;
    TRY(find_attribute(hStream, attr, value, &kept));
    *kept = *value;
    return cudaSuccess;
}

cudaError_t cudaStreamGetAttribute(cudaStream_t hStream, cudaStreamAttrID attr,
                                   cudaStreamAttrValue *value_out) {
    ENTER;
    cudaStreamAttrValue *kept = NULL;
    TRY(find_attribute(hStream, attr, value_out, &kept));
    *value_out = *kept;
    return cudaSuccess;
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t dst, cudaStream_t src) {
    ENTER;
    cudaStreamAttrValue value;
    for (cudaStreamAttrID attribute = 0; (int)attribute < STREAM_ATTRIBUTES; attribute++) {
        TRY(cudaStreamGetAttribute(src, attribute, &value));
        TRY(cudaStreamSetAttribute(dst, attribute, &value));
    }
    return cudaSuccess;
}

cudaError_t cudaStreamGetId(cudaStream_t hStream, unsigned long long *streamId) {
    ENTER;
    Stream *found = NULL;
    REQUIRE_POINTER(streamId);
    TRY(find_stream(hStream, &found));
    *streamId = (uintptr_t)found;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority) {
    if (leastPriority) *leastPriority = 0;
    if (greatestPriority) *greatestPriority = GREATEST_PRIORITY;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    ENTER;
    Stream *found = NULL;
    TRY(find_stream(stream, &found));
    TRY(refuse_during_capture(found));
    wait_for_stream(found);
    pools_release();
    return cudaSuccess;
}

/* A loop that does nothing but ask is hurried on, by a small part of the time that it has spent. */
static void spend_on_query(double until) {
    enum { QUICK_MICROSECONDS = 20, PARTS = 64 };
    static _Thread_local double asking_since, latest;
    double now = model_now();
    if (now - latest > from_microseconds(QUICK_MICROSECONDS)) asking_since = now;
    model_spend(fmax(from_microseconds(1), fmin((now - asking_since) / PARTS, until - now)));
    latest = model_now();
}

/* Where time is looked at, work is not ready before its modelled end. And it is never ready the first time
 * after that, so a program that assumes otherwise shows. */
static cudaError_t query(const Clock *clock) {
    static bool asked;
    unwaited_note_overlap();
    if (host_has_waited_for(clock)) return cudaSuccess;
    scheduler_run();
    if (!scheduler_has_finished(clock)) return cudaErrorNotReady;
    if (time_is_used() && clock->milliseconds > model_now()) {
        spend_on_query(clock->milliseconds);
        return cudaErrorNotReady;
    }
    asked = !asked;
    if (asked) return cudaErrorNotReady;
    await_in_time(clock);
    host_wait(clock);
    return cudaSuccess;
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    ENTER;
    Stream *found = NULL;
    TRY(find_stream(stream, &found));
    TRY(refuse_during_capture(found));
    TRY(query(&found->clock));
    wait_for_stream(found);
    return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    ENTER;
    REQUIRE_POINTER(event);
    *event = allocate(1, sizeof **event);
    **event = (struct CUevent_st){flags, current_device(), NULL};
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
    if (!(((EventWork *)work)->event->flags & cudaEventDisableTiming))
        work->end += from_microseconds(card_figures()->event_us);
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
    if (queue->capture) {
        capture_record(queue, found);
        return cudaSuccess;
    }
    if (event->shared) ipc_event_recorded(event->shared, queue);
    if (!(event->flags & cudaEventDisableTiming)) time_begin_use();
    model_spend(from_microseconds(card_figures()->launch_us) / 2);
    EventWork *item = allocate(1, sizeof *item);
    *item = (EventWork){{.name = runtime_call(), .advance = stamp_event}, event};
    scheduler_enqueue(queue, &item->work);
    forget_uploads();
    *found = (Event){.clock = item->work.after, .recorded = true};
    return cudaSuccess;
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    ENTER;
    if (flags) probe_unsupported(site_caller(), "event nodes of graphs");
    return cudaEventRecord(event, stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    ENTER;
    Event *found = NULL;
    Stream *queue = NULL;
    TRY(find_event(event, &found));
    TRY(find_stream(stream, &queue));
    if (flags && queue->capture) probe_unsupported(site_caller(), "event nodes of graphs");
    if (flags) return refuse(cudaErrorInvalidValue, "its flags must be 0 outside a graph");
    if (queue->capture || found->capture) return capture_wait(queue, found);
    if (event->shared) ipc_event_awaited(event->shared, queue);
    scheduler_enqueue_wait(queue, &found->clock);
    return cudaSuccess;
}

static cudaError_t find_event_to_await(cudaEvent_t handle, Event **event) {
    TRY(find_event(handle, event));
    if ((*event)->capture)
        return refuse(cudaErrorCapturedEvent,
                      "the event was last recorded during a capture, where it only orders the graph's nodes");
    if (!handle->shared) return cudaSuccess;
    Stream *stream = stream_create(handle, NO_DEVICE, false);
    stream_wait(stream, &(*event)->clock);
    ipc_event_awaited(handle->shared, stream);
    (*event)->clock = stream->clock;
    stream_destroy(handle);
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    ENTER;
    Event *found = NULL;
    TRY(find_event_to_await(event, &found));
    wait_for_clock(&found->clock);
    pools_release();
    return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    ENTER;
    Event *found = NULL;
    TRY(find_event_to_await(event, &found));
    return query(&found->clock);
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end) {
    ENTER;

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
    time_label();
    *ms = (float)(last->clock.milliseconds - first->clock.milliseconds);
    return cudaSuccess;
}
