/* The order that CUDA promises between the host, streams and events, kept as vector clocks. Both back ends
 * use it: it says which work may overlap, and for how long the GPU still has the use of host memory. */
#ifndef CLINIC_RANK_QUEUE_STREAMS_H
#define CLINIC_RANK_QUEUE_STREAMS_H

#include "rank/host/loan.h"
#include "rank/host/model_clock.h"

/* Streams beyond this many share timelines, which can hide a race but never invents one. */
enum { TIMELINES = 64 };

/* Names one piece of queued work. */
typedef struct {
    uint32_t timeline;
    uint64_t tick;
} Ticket;

/* The work that is certain to have ended, and the modelled time by then. */
typedef struct {
    uint64_t ticks[TIMELINES];
    double milliseconds;
} Clock;

typedef struct {
    Clock clock;
    uint32_t timeline;
    int device, priority;
    bool legacy; /* the default stream, which takes turns with the blocking ones */
    bool blocking;
    struct Capture *capture; /* while its work goes into a graph */
} Stream;

typedef struct {
    Clock clock;
    bool recorded;
    struct Capture *capture; /* if it was last recorded in a stream under capture */
} Event;

static inline bool clock_knows(const Clock *clock, Ticket ticket) {
    return clock->ticks[ticket.timeline] >= ticket.tick;
}

/* Handles are cudaStream_t and cudaEvent_t values. A lookup gives NULL for one that is unknown or destroyed.
 */
Stream *stream_create(const void *handle, int device, bool blocking);
/* One that is no device's, so that no synchronize waits for it. */
enum { NO_DEVICE = -2 };
Stream *stream_named(const void *handle, int device);
void stream_destroy(const void *handle);
void stream_retire(const void *handle); /* the same, for one whose work another stream now covers */
Event *event_create(const void *handle);
Event *event_named(const void *handle);
void event_destroy(const void *handle);

/* Queues work. The stream's clock is then what that work comes after. */
Ticket stream_enqueue(Stream *stream);
void stream_record(Stream *stream, Event *event);
void stream_wait(Stream *stream, const Clock *awaited);

/* What the host would be waiting for, if it waited for a stream, or for a device (all, if it is negative). */
const Clock *stream_clock(Stream *stream);
Clock device_clock(int device);

/* Work's modelled end is known only once it has run. These pass it on to the clocks that have that work. */
void clock_note_end(Clock *clock, Ticket ticket, double milliseconds);
void streams_note_end(Ticket ticket, double milliseconds);
/* Delays a device's streams that are less urgent than `priority`, and still busy at the moment `from`. */
void streams_postpone(int device, int priority, double from, double delay);

/* Lends host memory to queued work until the host has waited for it. */
void stream_lend(Ticket ticket, const LoanTerms *terms);

const Clock *host_clock(void);
bool host_has_waited_for(const Clock *clock);
void host_wait(const Clock *clock);
void host_wait_for_stream(Stream *stream);
void host_wait_for_device(int device);

/* Serializes the runtime calls of a program's threads, to the end of the enclosing block. */
#define STREAMS_LOCKED __attribute__((cleanup(streams_unlock), unused)) int streams_held = streams_lock()
int streams_lock(void);
void streams_unlock(const int *held);
/* Lets the program's other threads call CUDA while this one waits. The second takes what the first returned.
 */
int streams_release(void);
void streams_retake(int held);

#endif
