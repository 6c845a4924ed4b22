/* Stream capture: while it lasts, a stream's work becomes a graph's nodes, and events carry the capture to
 * other streams. */
#include "rank/host/probe.h"
#include "rank/queue/launch_site.h"
#include "rank/sim/runtime/graph.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct {
    cudaGraph_t graph;
    LIST(Stream *) streams; /* the first began it */
    enum cudaStreamCaptureMode mode;
    pthread_t thread;
    Site site;
    uint64_t id;
    bool is_open, is_broken;
} Session;

/* A stream's or an event's place in a capture: the nodes that its next one comes after. */
typedef struct Capture {
    Session *session;
    GraphNodes ends;
} Capture;

static LIST(Session *) open_sessions;
static _Thread_local enum cudaStreamCaptureMode thread_mode;

static cudaError_t break_session(Session *session, cudaError_t error, const char *why) {
    session->is_broken = true;
    Finding finding = refusal(KIND_CUDA_ERROR, "%s", why);
    Site site = launch_site_take();
    finding.place = site_place(&site);
    finding_relate(&finding, site_place(&session->site), "the capture began here");
    finding_say(finding.idea, "During a capture nothing runs: work is only written down. So the host cannot "
                              "wait for it or allocate, and all of it must go to streams that are in the "
                              "capture, by way of the calls that end in Async.");
    return refuse_with(error, &finding);
}

static cudaError_t refuse_legacy_stream(const Stream *stream) {
    for (size_t i = 0; i < open_sessions.count && stream->legacy; i++)
        for (size_t j = 0; j < open_sessions.items[i]->streams.count; j++) {
            const Stream *captured = open_sessions.items[i]->streams.items[j];
            if (captured->blocking && captured->device == stream->device)
                return break_session(
                    open_sessions.items[i], cudaErrorStreamCaptureImplicit,
                    "it uses the default stream, which would wait for a stream that is being captured");
        }
    return cudaSuccess;
}

cudaError_t refuse_during_capture(const Stream *stream) {
    const char *why = "it would wait for a stream that is being captured";
    if (stream)
        return stream->capture
                   ? break_session(stream->capture->session, cudaErrorStreamCaptureUnsupported, why)
                   : refuse_legacy_stream(stream);
    for (size_t i = 0; i < open_sessions.count; i++)
        if (open_sessions.items[i]->streams.items[0]->device == current_device())
            return break_session(open_sessions.items[i], cudaErrorStreamCaptureUnsupported, why);
    return cudaSuccess;
}

cudaError_t refuse_unless_capture_is_relaxed(void) {
    for (size_t i = 0; i < open_sessions.count && thread_mode != cudaStreamCaptureModeRelaxed; i++) {
        Session *session = open_sessions.items[i];
        if (session->mode != cudaStreamCaptureModeRelaxed && pthread_equal(session->thread, pthread_self()))
            return break_session(session, cudaErrorStreamCaptureUnsupported,
                                 "it is not allowed while a stream is being captured");
    }
    return cudaSuccess;
}

static cudaGraphNode_t append(Capture *capture, const GpuTask *task) {
    cudaGraphNode_t node = graph_add(capture->session->graph, task, capture->ends.items, capture->ends.count);
    capture->ends.count = 0;
    LIST_ADD(capture->ends, node);
    return node;
}

cudaError_t submit(Stream *stream, const GpuTask *task) {
    TRY(refuse_legacy_stream(stream));
    if (stream->capture && stream->capture->session->is_broken)
        return set_error(cudaErrorStreamCaptureInvalidated);
    if (stream->capture) {
        append(stream->capture, task);
    } else {
        model_spend(from_microseconds(card_figures()->launch_us));
        task->enqueue(task, stream);
    }
    return cudaSuccess;
}

void capture_child(Stream *stream, cudaGraph_t child) { append(stream->capture, NULL)->child = child; }

static void join_ends(Capture *into, const Capture *from) {
    for (size_t i = 0; i < from->ends.count; i++)
        if (!nodes_hold(&into->ends, from->ends.items[i])) LIST_ADD(into->ends, from->ends.items[i]);
}

void capture_record(const Stream *stream, Event *event) {
    if (!event->capture) event->capture = allocate(1, sizeof(Capture));
    event->capture->session = stream->capture->session;
    event->capture->ends.count = 0;
    join_ends(event->capture, stream->capture);
}

static void enter_session(Stream *stream, Session *session) {
    stream->capture = allocate(1, sizeof(Capture));
    stream->capture->session = session;
    LIST_ADD(session->streams, stream);
}

cudaError_t capture_wait(Stream *stream, const Event *event) {
    Session *session = event->capture ? event->capture->session : NULL;
    if (!session || !session->is_open) {
        if (!stream->capture)
            return refuse(cudaErrorInvalidValue,
                          "the event was last recorded during a capture that has ended");
        if (!session && !event->recorded) return cudaSuccess;
        return break_session(stream->capture->session, cudaErrorStreamCaptureIsolation,
                             "the stream is being captured, and the event was recorded outside the capture");
    }
    if (stream->legacy)
        return break_session(session, cudaErrorStreamCaptureImplicit,
                             "the default stream cannot join a capture");
    if (!stream->capture) enter_session(stream, session);
    if (stream->capture->session != session)
        return break_session(session, cudaErrorStreamCaptureMerge,
                             "the stream and the event are in different captures");
    join_ends(stream->capture, event->capture);
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
    ENTER;
    static uint64_t sessions;
    Stream *found = NULL;
    TRY(find_stream(stream, &found));
    if (found->legacy)
        return refuse(
            cudaErrorStreamCaptureUnsupported,
            "the default stream cannot be captured. A capture needs a stream from cudaStreamCreate");
    if (found->capture) return refuse(cudaErrorIllegalState, "the stream is being captured already");
    Session *session = allocate(1, sizeof *session);
    *session = (Session){.graph = graph_create(),
                         .mode = mode,
                         .thread = pthread_self(),
                         .site = site_here(),
                         .id = ++sessions,
                         .is_open = true};
    enter_session(found, session);
    LIST_ADD(open_sessions, session);
    return cudaSuccess;
}

/* A captured node depends only on earlier ones. */
static bool leads_to_all_nodes(const Capture *capture) {
    const GraphNodes *nodes = &capture->session->graph->nodes;
    bool *reached = allocate(nodes->count, sizeof *reached), all = true;
    for (size_t i = 0; i < capture->ends.count; i++) reached[capture->ends.items[i]->index] = true;
    for (size_t i = nodes->count; i-- > 0 && (all = reached[i]);)
        for (size_t j = 0; j < nodes->items[i]->dependencies.count; j++)
            reached[nodes->items[i]->dependencies.items[j]->index] = true;
    free(reached);
    return all;
}

static void close_session(Session *session) {
    for (size_t i = 0; i < session->streams.count; i++) {
        Stream *stream = session->streams.items[i];
        free(stream->capture->ends.items);
        free(stream->capture);
        stream->capture = NULL;
    }
    session->is_open = false;
    for (size_t i = 0; i < open_sessions.count; i++)
        if (open_sessions.items[i] == session)
            open_sessions.items[i] = open_sessions.items[--open_sessions.count];
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *pGraph) {
    ENTER;
    Stream *found = NULL;
    REQUIRE_POINTER(pGraph);
    TRY(find_stream(stream, &found));
    *pGraph = NULL;
    if (!found->capture) return refuse(cudaErrorIllegalState, "the stream is not being captured");
    Session *session = found->capture->session;
    if (session->streams.items[0] != found)
        return break_session(session, cudaErrorStreamCaptureUnmatched, "the capture began in another stream");
    cudaError_t error = session->is_broken ? set_error(cudaErrorStreamCaptureInvalidated) : cudaSuccess;
    if (!error && !leads_to_all_nodes(found->capture))
        error = break_session(session, cudaErrorStreamCaptureUnjoined,
                              "another stream joined the capture, and this one has not waited for an event "
                              "at the end of its work");
    close_session(session);
    if (error)
        graph_destroy(session->graph);
    else
        *pGraph = session->graph;
    return error;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *pCaptureStatus) {
    ENTER;
    Stream *found = NULL;
    REQUIRE_POINTER(pCaptureStatus);
    TRY(find_stream(stream, &found));
    *pCaptureStatus = !found->capture                      ? cudaStreamCaptureStatusNone
                      : found->capture->session->is_broken ? cudaStreamCaptureStatusInvalidated
                                                           : cudaStreamCaptureStatusActive;
    return cudaSuccess;
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *captureStatus_out,
                                     unsigned long long *id_out, cudaGraph_t *graph_out,
                                     const cudaGraphNode_t **dependencies_out,
#if CUDART_VERSION >= 13000
                                     const cudaGraphEdgeData **edgeData_out,
#endif
                                     size_t *numDependencies_out) {
    ENTER;
    TRY(cudaStreamIsCapturing(stream, captureStatus_out));
    const Capture *capture = stream_named(stream, current_device())->capture;
#if CUDART_VERSION >= 13000
    if (edgeData_out) *edgeData_out = NULL;
#endif
    if (capture && id_out) *id_out = capture->session->id;
    if (capture && graph_out) *graph_out = capture->session->graph;
    if (capture && dependencies_out) *dependencies_out = capture->ends.items;
    if (capture && numDependencies_out) *numDependencies_out = capture->ends.count;
    return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode) {
    ENTER;
    REQUIRE_POINTER(mode);
    enum cudaStreamCaptureMode old = thread_mode;
    thread_mode = *mode;
    *mode = old;
    return cudaSuccess;
}
