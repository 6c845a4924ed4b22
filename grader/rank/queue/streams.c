#include "rank/queue/streams.h"

#include "base/map.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* cudaStreamLegacy and cudaStreamPerThread. */
enum { LEGACY_HANDLE = 1, PER_THREAD_HANDLE = 2 };

typedef struct {
    Ticket ticket;
    LoanTerms terms;
    Loan *loan;
} Lent;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static Map streams_by_handle, events_by_handle;
static LIST(Stream *) streams;   /* the live ones */
static LIST(Stream *) destroyed; /* whose work the host has yet to wait for */
static LIST(Lent) lent;
static Clock host;

static _Thread_local int depth;

/* Defined by a file that was compiled with --default-stream per-thread. */
extern const char clinic_per_thread_streams __attribute__((weak));

int streams_lock(void) {
    pthread_mutex_lock(&lock);
    return depth++;
}

void streams_unlock(const int *held) {
    (void)held;
    depth--;
    pthread_mutex_unlock(&lock);
}

int streams_release(void) {
    int held = depth;
    while (depth) streams_unlock(NULL);
    return held;
}

void streams_retake(int held) {
    while (depth < held) streams_lock();
}

static void merge(Clock *into, const Clock *from) {
    for (unsigned i = 0; i < TIMELINES; i++)
        if (from->ticks[i] > into->ticks[i]) into->ticks[i] = from->ticks[i];
    if (from->milliseconds > into->milliseconds) into->milliseconds = from->milliseconds;
}

static uint32_t least_used_timeline(void) {
    size_t users[TIMELINES] = {0};
    uint32_t least = 0;
    for (size_t i = 0; i < streams.count; i++) users[streams.items[i]->timeline]++;
    for (size_t i = 0; i < destroyed.count; i++) users[destroyed.items[i]->timeline]++;
    for (uint32_t i = 1; i < TIMELINES; i++)
        if (users[i] < users[least]) least = i;
    return least;
}

static Stream *add_stream(uint64_t key, int device, bool blocking) {
    Stream *stream = allocate(1, sizeof *stream);
    *stream = (Stream){.timeline = least_used_timeline(), .device = device, .blocking = blocking};
    LIST_ADD(streams, stream);
    map_slot(&streams_by_handle, key)->pointer = stream;
    return stream;
}

Stream *stream_create(const void *handle, int device, bool blocking) {
    return add_stream((uintptr_t)handle, device, blocking);
}

Stream *stream_named(const void *handle, int device) {
    uint64_t key = handle                       ? (uintptr_t)handle
                   : &clinic_per_thread_streams ? PER_THREAD_HANDLE
                                                : LEGACY_HANDLE;
    if (key > PER_THREAD_HANDLE) return map_get(&streams_by_handle, key).pointer;
    bool legacy = key == LEGACY_HANDLE;
    if (!legacy) key |= (uint64_t)gettid() << 8;
    key |= (uint64_t)device << 56; /* each device has its own */
    Stream *stream = map_get(&streams_by_handle, key).pointer;
    if (!stream) stream = add_stream(key, device, true);
    stream->legacy = legacy;
    return stream;
}

void stream_destroy(const void *handle) {
    MapValue *slot = map_slot(&streams_by_handle, (uintptr_t)handle);
    for (size_t i = 0; i < streams.count; i++) {
        if (streams.items[i] != slot->pointer) continue;
        LIST_ADD(destroyed, streams.items[i]);
        streams.items[i] = streams.items[--streams.count];
    }
    slot->pointer = NULL;
}

void stream_retire(const void *handle) {
    stream_destroy(handle);
    free(destroyed.items[--destroyed.count]);
}

Event *event_create(const void *handle) {
    return map_slot(&events_by_handle, (uintptr_t)handle)->pointer = allocate(1, sizeof(Event));
}

Event *event_named(const void *handle) { return map_get(&events_by_handle, (uintptr_t)handle).pointer; }

void event_destroy(const void *handle) {
    free(event_named(handle));
    map_slot(&events_by_handle, (uintptr_t)handle)->pointer = NULL;
}

static Stream *any_stream(size_t index) {
    return index < streams.count ? streams.items[index] : destroyed.items[index - streams.count];
}

static void catch_up(Stream *stream) {
    host.milliseconds = model_now();
    merge(&stream->clock, &host);
    for (size_t i = 0; stream->blocking && i < streams.count + destroyed.count; i++) {
        const Stream *other = any_stream(i);
        if (other->device == stream->device && other->blocking && (stream->legacy || other->legacy))
            merge(&stream->clock, &other->clock);
    }
}

Ticket stream_enqueue(Stream *stream) {
    static uint64_t ticks;
    catch_up(stream);
    stream->clock.ticks[stream->timeline] = ++ticks;
    return (Ticket){stream->timeline, ticks};
}

void stream_record(Stream *stream, Event *event) {
    stream_enqueue(stream);
    *event = (Event){.clock = stream->clock, .recorded = true};
}

void stream_wait(Stream *stream, const Clock *awaited) { merge(&stream->clock, awaited); }

const Clock *stream_clock(Stream *stream) {
    catch_up(stream);
    return &stream->clock;
}

Clock device_clock(int device) {
    Clock all = {0};
    for (size_t i = 0; i < streams.count + destroyed.count; i++)
        if (device < 0 || any_stream(i)->device == device) merge(&all, &any_stream(i)->clock);
    return all;
}

void clock_note_end(Clock *clock, Ticket ticket, double milliseconds) {
    if (clock_knows(clock, ticket) && milliseconds > clock->milliseconds) clock->milliseconds = milliseconds;
}

void streams_note_end(Ticket ticket, double milliseconds) {
    for (size_t i = 0; i < streams.count + destroyed.count; i++)
        clock_note_end(&any_stream(i)->clock, ticket, milliseconds);
}

void streams_postpone(int device, int priority, double from, double delay) {
    for (size_t i = 0; i < streams.count + destroyed.count; i++) {
        Stream *stream = any_stream(i);
        if (stream->device == device && stream->priority > priority && stream->clock.milliseconds > from)
            stream->clock.milliseconds += delay;
    }
}

void stream_lend(Ticket ticket, const LoanTerms *terms) {
    if (!terms->size || !loan_permits(terms)) return;
    /* Work that a loop queues again and again on one stream needs only its latest loan. */
    for (size_t i = lent.count; i-- > 0 && lent.count - i <= TIMELINES;) {
        Lent *old = &lent.items[i];
        if (old->ticket.timeline == ticket.timeline && old->terms.start == terms->start &&
            old->terms.size == terms->size && old->terms.writes == terms->writes &&
            memcmp(&old->terms.site, &terms->site, sizeof(Site)) == 0) {
            old->ticket = ticket;
            loan_renew(old->loan);
            return;
        }
    }
    LIST_ADD(lent, (Lent){ticket, *terms, loan_begin(terms)});
}

const Clock *host_clock(void) { return &host; }

bool host_has_waited_for(const Clock *clock) {
    for (uint32_t i = 0; i < TIMELINES; i++)
        if (clock->ticks[i] > host.ticks[i]) return false;
    return true;
}

void host_wait(const Clock *clock) {
    merge(&host, clock);
    size_t kept = 0;
    for (size_t i = 0; i < lent.count; i++) {
        if (clock_knows(&host, lent.items[i].ticket))
            loan_end(lent.items[i].loan);
        else
            lent.items[kept++] = lent.items[i];
    }
    lent.count = kept;
    for (size_t i = destroyed.count; i-- > 0;) {
        if (!host_has_waited_for(&destroyed.items[i]->clock)) continue;
        free(destroyed.items[i]);
        destroyed.items[i] = destroyed.items[--destroyed.count];
    }
}

void host_wait_for_stream(Stream *stream) { host_wait(stream_clock(stream)); }

void host_wait_for_device(int device) {
    Clock all = device_clock(device);
    host_wait(&all);
}
