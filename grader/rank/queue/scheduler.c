#include "rank/queue/scheduler.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static LIST(Work *) queued; /* in the order of queuing, so an item can come only after earlier ones */

void scheduler_enqueue(Stream *stream, Work *work) {
    work->ticket = stream_enqueue(stream);
    work->after = stream->clock;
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

static Work *take_out(size_t index) {
    Work *work = queued.items[index];
    memmove(&queued.items[index], &queued.items[index + 1], (--queued.count - index) * sizeof(Work *));
    return work;
}

static void put_back(size_t index, Work *work) {
    LIST_ADD(queued, NULL);
    memmove(&queued.items[index + 1], &queued.items[index], (queued.count - 1 - index) * sizeof(Work *));
    queued.items[index] = work;
}

static void retire(Work *work) {
    for (size_t i = 0; i < queued.count; i++)
        clock_note_end(&queued.items[i]->after, work->ticket, work->end);
    streams_note_end(work->ticket, work->end);
    free(work);
}

/* An item is out of the queue while it runs, since a host function may itself call CUDA and so come back
 * here. */
void scheduler_run(void) {
    for (size_t i = 0; i < queued.count;) {
        if (awaits_any(&queued.items[i]->after, i)) {
            i++;
            continue;
        }
        Work *work = take_out(i);
        if (!work->started) work->start = work->end = work->after.milliseconds;
        work->started = true;
        if (!work->advance || work->advance(work))
            retire(work);
        else
            put_back(i++, work);
    }
}

bool scheduler_has_finished(const Clock *clock) { return !awaits_any(clock, queued.count); }

/* A kernel that waits for ever runs out of steps, which ends the rank. */
void scheduler_finish(const Clock *clock) {
    while (!scheduler_has_finished(clock)) scheduler_run();
}
