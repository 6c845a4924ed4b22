#include "rank/queue/scheduler.h"

#include "base/memory.h"
#include "rank/host/probe.h"

#include <stdlib.h>
#include <string.h>

static LIST(Work *) queued; /* in the order of queuing, so an item can come only after earlier ones */

void scheduler_enqueue(Stream *stream, Work *work) {
    work->ticket = stream_enqueue(stream);
    work->after = stream->clock;
    work->device = stream->device;
    work->priority = work->kind == SPAN_KERNEL ? stream->priority : 0;
    work->queued_at = model_now();
    LIST_ADD(queued, work);
}

void scheduler_enqueue_wait(Stream *stream, const Clock *awaited) {
    stream_wait(stream, awaited);
    scheduler_enqueue(stream, allocate(1, sizeof(Work)));
}

/* Whether the clock has any of the first `count` items. */
static bool awaits_any(const Clock *clock, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!clock || clock_knows(clock, queued.items[i]->ticket)) return true;
    return false;
}

static Booking booking_of(const Work *work) {
    return (Booking){work->start, work->end, work->share, work->wave, work->priority};
}

static void take_turn(Work *work) {
    double length = work->end - work->start;
    work->start = engine_book(work->device, work->engine, booking_of(work));
    work->end = work->start + length;
    double delay = engine_make_way(work->device, work->engine, booking_of(work));
    if (delay > 0) streams_postpone(work->device, work->priority, work->start, delay);
}

static void place_in_time(Work *work) {
    if (work->engine != ENGINE_NONE) take_turn(work);
    if (work->kind == SPAN_HOST) return;
    Cause cause =
        work->cause.on_gpu ? work->cause : (Cause){probe_rank(), work->start > work->queued_at, work->start};
    model_note_work((TimeSpan){work->kind,
                               work->name,
                               {0},
                               work->device,
                               (int)work->ticket.timeline,
                               work->start,
                               work->end,
                               cause},
                    &work->site);
}

static void retire(Work *work) {
    place_in_time(work);
    for (size_t i = 0; i < queued.count; i++)
        clock_note_end(&queued.items[i]->after, work->ticket, work->end);
    streams_note_end(work->ticket, work->end);
    free(work);
}

bool scheduler_run(void) {
    STREAMS_LOCKED;
    bool any_ended = false;
    for (size_t i = 0; i < queued.count; i++) {
        Work *work = queued.items[i];
        if (awaits_any(&work->after, i)) continue;
        if (!work->started) work->start = work->end = work->after.milliseconds;
        work->started = true;
        if (work->advance && !work->advance(work)) continue;
        memmove(&queued.items[i], &queued.items[i + 1], (--queued.count - i) * sizeof(Work *));
        i--;
        retire(work);
        any_ended = true;
    }
    return any_ended;
}

bool scheduler_has_finished(const Clock *clock) { return !awaits_any(clock, queued.count); }

/* Of the work that the clock has, or that comes before that, the first: which has started. */
static Work *first_awaited(const Clock *clock) {
    size_t i = 0;
    while (clock && !clock_knows(clock, queued.items[i]->ticket)) i++;
    return queued.items[i]->started ? queued.items[i] : first_awaited(&queued.items[i]->after);
}

static void wait_a_little(Work *work) {
    if (work->wait)
        work->wait(work);
    else
        streams_retake(streams_release());
}

/* A kernel that waits for ever runs out of steps, which ends the rank. */
void scheduler_finish(const Clock *clock) {
    STREAMS_LOCKED;
    Clock copy = clock ? *clock : (Clock){0};
    if (clock) clock = &copy; /* another thread may change the original */
    while (!scheduler_has_finished(clock))
        if (!scheduler_run()) wait_a_little(first_awaited(clock));
}

void scheduler_drain(void) {
    STREAMS_LOCKED;
    while (queued.count)
        if (!scheduler_run()) {
            if (queued.items[0]->needs_other_ranks) return;
            wait_a_little(queued.items[0]);
        }
}
