#include "clinic/launch/run_time.h"

#include <math.h>
#include <stdlib.h>

static const double instant = 1e-9;

/* On the host, the span that is under way just before the moment. On the GPU, the last to end by then. */
static PlacedSpan *span_before(const Timeline *timeline, Cause moment) {
    PlacedSpan *found = NULL;
    if (moment.rank < 0 || moment.rank >= timeline->ranks) return NULL;
    const PlacedSpans *spans = &timeline->of_rank[moment.rank];
    for (PlacedSpan *one = spans->items; one < spans->items + spans->count; one++) {
        const TimeSpan *span = &one->span;
        bool fits = span_is_on_gpu(span) == moment.on_gpu && span->start < moment.at - instant &&
                    (!moment.on_gpu || span->end <= moment.at + instant);
        if (fits && (!found || span->end > found->span.end)) found = one;
    }
    return found;
}

/* Work may have waited for another rank's, at a GPU that they share. */
static int rank_that_held_gpu(const Timeline *timeline, Cause moment) {
    for (int i = 0; i < timeline->ranks; i++) {
        int rank = (moment.rank + i) % timeline->ranks;
        const PlacedSpan *one = span_before(timeline, (Cause){rank, true, moment.at});
        if (one && one->span.end >= moment.at - instant) return rank;
    }
    return moment.rank;
}

/* Goes back from the end, each time to what the span at hand was last waiting for. */
static void mark_critical_path(Timeline *timeline, Cause moment) {
    for (int steps = 0; moment.at > instant && steps < 4 * MOST_SPANS; steps++) {
        PlacedSpan *one = span_before(timeline, moment);
        if (!one && moment.on_gpu) moment.on_gpu = false, one = span_before(timeline, moment);
        if (!one) return;
        const TimeSpan *span = &one->span;
        Cause cause = span->kind == SPAN_HOST ? (Cause){moment.rank, false, span->start} : span->cause;
        one->critical_until = fmin(moment.at, span->end);
        one->critical_from =
            fmin(fmax(cause.at, span_is_on_gpu(span) ? span->start : 0), one->critical_until);
        timeline->critical[span->kind] += one->critical_until - one->critical_from;
        if (cause.at >= moment.at) return;
        moment = cause;
        if (!cause.on_gpu || (span->kind != SPAN_KERNEL && span->kind != SPAN_COPY)) continue;
        moment.rank = rank_that_held_gpu(timeline, cause);
        timeline->waits_for_shared_gpu |= moment.rank != cause.rank;
    }
}

Timeline trace_timeline(const Trace *trace) {
    Timeline timeline = {.ranks = trace->ranks};
    Cause last = {0};
    for (int rank = 0; rank < trace->ranks; rank++) {
        RankEvents events = trace_events(trace, rank, EVENT_SPAN, EVERY_CASE);
        timeline.is_cut_short |= events.count >= MOST_SPANS;
        for (size_t i = 0; i < events.count; i++) {
            const TimeSpan *span = &events.items[i].span;
            LIST_ADD(timeline.of_rank[rank], (PlacedSpan){.span = *span});
            if (span->end > last.at) last = (Cause){rank, span_is_on_gpu(span), span->end};
        }
        free(events.items);
    }
    timeline.end = last.at;
    if (!timeline.is_cut_short) mark_critical_path(&timeline, last);
    return timeline;
}

Elapsed trace_elapsed(const Trace *trace, int index) {
    Elapsed all = {0};
    for (int rank = 0; rank < trace->ranks; rank++) {
        RankEvents events = trace_events(trace, rank, EVENT_ELAPSED, index);
        Elapsed own = events.count ? events.items[0].elapsed : (Elapsed){0};
        all = (Elapsed){fmax(all.total, own.total), all.communication + own.communication / trace->ranks,
                        fmax(all.kernels, own.kernels)};
        free(events.items);
    }
    return all;
}
