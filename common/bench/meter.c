#include "bench/meter.h"

#include "bench/card.h"
#include "cuda_check.h"
#include "interposer/gpu_work.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

char *demangle(const char *name, char *buffer, size_t *length, int *status) __asm__("__cxa_demangle");

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Span *spans;
static size_t span_count, span_room;
static bool running;
static double started, mpi_seconds;
static _Thread_local int depth;
static _Thread_local bool after_kernel;
static _Thread_local Span call_span; /* of the CUDA call that is under way */

static bool is_being_captured(cudaStream_t stream) {
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    return cudaStreamIsCapturing(stream, &status) != cudaSuccess || status != cudaStreamCaptureStatusNone;
}

Span meter_begin(WorkKind kind, const char *name, cudaStream_t stream) {
    Span span = {.kind = kind, .name = name, .stream = stream};
    if (depth++ > 0 || !running || is_being_captured(stream)) return span;
    /* An idle GPU would stamp the first event at once, and then count its wait for the host's launch. */
    if (kind == WORK_KERNEL && !after_kernel) card_hold(stream);
    after_kernel = kind == WORK_KERNEL;
    /* After a kernel's fault these fail, and so will the work itself: the program's own check says where. */
    if (cudaEventCreate(&span.begun) != cudaSuccess || cudaEventCreate(&span.ended) != cudaSuccess ||
        cudaEventRecord(span.begun, stream) != cudaSuccess)
        span.begun = NULL;
    return span;
}

void meter_end(Span span) {
    depth--;
    if (!span.begun || cudaEventRecord(span.ended, span.stream) != cudaSuccess) return;
    pthread_mutex_lock(&lock);
    if (span_count == span_room) {
        span_room = 2 * span_room + 1;
        Span *more = realloc(spans, span_room * sizeof *spans);
        if (!more) abort();
        spans = more;
    }
    spans[span_count++] = span;
    pthread_mutex_unlock(&lock);
}

static const char *kernel_name(const void *kernel) {
    const char *name = NULL;
    if (cudaFuncGetName(&name, kernel) == cudaSuccess) return name;
    cudaGetLastError();
    return "(a kernel)";
}

void gpu_work_begin(const GpuWork *work) {
    static const char *const labels[] = {
        [GPU_GRAPH] = "(graphs)", [GPU_COPY] = "(copies on the device)", [GPU_FILL] = "(fills)"};
    bool crosses_bus = work->kind == GPU_COPY && work->direction != cudaMemcpyDeviceToDevice;
    call_span =
        meter_begin(crosses_bus ? WORK_COPY : WORK_KERNEL,
                    work->kind == GPU_KERNEL ? kernel_name(work->kernel) : labels[work->kind], work->stream);
}

void gpu_work_end(const GpuWork *work, cudaError_t result) {
    (void)work, (void)result;
    meter_end(call_span);
}

void meter_add_mpi(double seconds) { mpi_seconds += seconds; }

void meter_start(void) {
    mpi_seconds = 0;
    after_kernel = false;
    running = true;
    started = MPI_Wtime();
}

static void place_spans(void) {
    for (size_t i = 0; i < span_count; i++) {
        float milliseconds = 0;
        CUDA_CHECK(cudaEventSynchronize(spans[i].ended));
        CUDA_CHECK(cudaEventElapsedTime(&milliseconds, spans[i].begun, spans[i].ended));
        spans[i].seconds = milliseconds / 1e3;
        if (i == 0) continue;
        /* Two devices share no clock, so their work is taken as one after the other. */
        bool compared =
            cudaEventElapsedTime(&milliseconds, spans[i - 1].begun, spans[i].begun) == cudaSuccess;
        spans[i].start = spans[i - 1].start + (compared ? milliseconds / 1e3 : spans[i - 1].seconds);
        if (!compared) cudaGetLastError();
    }
}

static int by_start(const void *first, const void *second) {
    const Span *a = first, *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

static double busy_seconds(WorkKind kind) {
    double seconds = 0, reached = -INFINITY;
    for (size_t i = 0; i < span_count; i++) {
        double end = spans[i].start + spans[i].seconds;
        if (spans[i].kind != kind || end <= reached) continue;
        seconds += end - fmax(spans[i].start, reached);
        reached = end;
    }
    return seconds;
}

static void add_to_kernel(json_t *by_kernel, const Span *span) {
    int status = 0;
    char *plain = demangle(span->name, NULL, NULL, &status);
    if (plain && strrchr(plain, '(')) *strrchr(plain, '(') = '\0';
    const char *name = plain ? plain : span->name;
    int launches = 0;
    double seconds = 0;
    json_unpack(json_object_get(by_kernel, name), "{si sF}", "launches", &launches, "seconds", &seconds);
    json_object_set_new(by_kernel, name,
                        json_pack("{si sf}", "launches", launches + 1, "seconds", seconds + span->seconds));
    free(plain);
}

Reading meter_stop(void) {
    CUDA_CHECK(cudaDeviceSynchronize());
    running = false;
    Reading reading = {.whole = MPI_Wtime() - started, .mpi = mpi_seconds, .by_kernel = json_object()};
    place_spans();
    if (span_count > 0) qsort(spans, span_count, sizeof *spans, by_start);
    reading.kernels = busy_seconds(WORK_KERNEL);
    reading.copies = busy_seconds(WORK_COPY);
    for (size_t i = 0; i < span_count; i++) {
        if (spans[i].kind == WORK_KERNEL) add_to_kernel(reading.by_kernel, &spans[i]);
        CUDA_CHECK(cudaEventDestroy(spans[i].begun));
        CUDA_CHECK(cudaEventDestroy(spans[i].ended));
    }
    span_count = 0;
    return reading;
}
