/* Host functions, which run one at a time on a thread of their own.
 *
 * A host function may use what its stream has finished with, and may tell the main thread so in any way it
 * likes. So its start counts as the host waiting. That would hide a missing wait, if it started at once. So
 * it starts only when CUDA is asked to wait for it, or the thread that queued it sleeps or has computed for a
 * while. */
#include "rank/host/nap.h"
#include "rank/host/probe.h"
#include "rank/sim/runtime/runtime.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { PATIENCE_MICROSECONDS = 50000, LOOK_MICROSECONDS = 200 };

/* For the driver to pass from a stream to the host and back: measured beside an H100, with CUDA 13.0. */
static const double hand_over_us = 20;

typedef struct {
    GpuTask task;
    cudaHostFn_t function;
    cudaStreamCallback_t callback; /* the older form, which is also told its stream */
    cudaStream_t stream;
    void *data;
    const char *name;
    Site site;
} HostTask;

typedef struct {
    Work work;
    HostTask call;
    Clock before; /* the work that it comes after, less itself */
    pid_t queued_by;
    size_t queued_in; /* an era of the loans */
    bool has_thread, returned;
    atomic_bool is_awaited;
} HostWork;

static int64_t cpu_microseconds(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (int64_t)usage.ru_utime.tv_sec * 1000000 + usage.ru_utime.tv_usec;
}

static bool is_asleep_or_gone(pid_t thread) {
    char text[256];
    FILE *file = fopen(phrase("/proc/self/task/%d/stat", (int)thread).text, "re");
    if (!file) return true;
    const char *state = fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
    fclose(file);
    return !state || state[2] == 'S';
}

static void *run_host_function(void *subject) {
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
    HostWork *item = subject;
    kit_enter();
    /* Twice in a row, since a thread may sleep for a moment inside the checks. */
    int64_t until = cpu_microseconds() + PATIENCE_MICROSECONDS;
    for (int sleepy = 0; !item->is_awaited && sleepy < 2 && cpu_microseconds() < until;
         nap_for(LOOK_MICROSECONDS))
        sleepy = is_asleep_or_gone(item->queued_by) ? sleepy + 1 : 0;
    loans_heed_until(item->queued_in);
    pthread_mutex_lock(&one_at_a_time);
    streams_lock();
    wait_for_clock(&item->before);
    streams_unlock(NULL);
    kit_leave();
    if (item->call.callback)
        item->call.callback(item->call.stream, cudaSuccess, item->call.data);
    else
        item->call.function(item->call.data);
    kit_enter();
    pthread_mutex_unlock(&one_at_a_time);
    STREAMS_LOCKED;
    if (time_is_modelled()) item->work.end += from_microseconds(hand_over_us) + model_spent_by_thread();
    item->returned = true;
    while (scheduler_run()) continue; /* the main thread may be waiting, outside CUDA, for what comes next */
    return NULL;
}

static bool advance_host_function(Work *work) {
    HostWork *item = (HostWork *)work;
    pthread_t thread;
    if (item->has_thread) return item->returned;
    item->has_thread = true;
    if (pthread_create(&thread, NULL, run_host_function, item) != 0)
        probe_machine_trouble("there is no room for a thread");
    pthread_detach(thread);
    return false;
}

static void await_host_function(Work *work) {
    ((HostWork *)work)->is_awaited = true;
    nap_without_lock(work);
}

static void enqueue_host_function(const GpuTask *task, Stream *stream) {
    HostWork *item = allocate(1, sizeof *item);
    item->call = *(const HostTask *)task;
    item->work = (Work){.name = item->call.name,
                        .site = item->call.site,
                        .advance = advance_host_function,
                        .wait = await_host_function};
    item->queued_by = gettid();
    item->queued_in = loans_era();
    item->before = *stream_clock(stream);
    scheduler_enqueue(stream, &item->work);
}

static HostTask describe_call(void *data) {
    return (HostTask){.task = {sizeof(HostTask), cudaGraphNodeTypeHost, enqueue_host_function},
                      .data = data,
                      .name = runtime_call(),
                      .site = site_here()};
}

GpuTask *make_host_task(cudaHostFn_t function, void *data) {
    HostTask *call = allocate(1, sizeof *call);
    *call = describe_call(data);
    call->function = function;
    return &call->task;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void *userData) {
    ENTER;
    Stream *queue = NULL;
    TRY(find_stream(stream, &queue));
    if (!fn) return refuse(cudaErrorInvalidValue, "its function is a null pointer");
    HostTask call = describe_call(userData);
    call.function = fn;
    return submit(queue, &call.task);
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *userData,
                                  unsigned flags) {
    ENTER;
    Stream *queue = NULL;
    TRY(find_stream(stream, &queue));
    if (flags || !callback)
        return refuse(cudaErrorInvalidValue, "it needs a function, and its flags must be 0");
    TRY(refuse_during_capture(queue));
    HostTask call = describe_call(userData);
    call.callback = callback;
    call.stream = stream;
    return submit(queue, &call.task);
}
