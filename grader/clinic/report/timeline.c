#include "clinic/report/timeline.h"

#include "base/fields.h"
#include "base/text.h"
#include "clinic/report/annotated.h"
#include "clinic/report/markup.h"
#include "clinic/report/terminal.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"

#include <math.h>
#include <stdlib.h>

enum {
    WIDTH = 1040,
    LEFT = 150,
    RIGHT = 30,
    TOP = 26,
    ROW = 22,
    BAR = 14,
    NAME_WIDTH = 20,
    TRACKS_OF_DEVICE = 1000
};

void print_kernel_times(FILE *stream, const Kernels *kernels) {
    if (kernels->count)
        fprintf(stream, "%s%-*s %10s %15s %10s  %s%s\n", style(stream, STYLE_BOLD), NAME_WIDTH, "kernel",
                "in all", "longest launch", "occupancy", "limited by", style(stream, STYLE_PLAIN));
    for (const KernelCosts *kernel = kernels->items; kernel < kernels->items + kernels->count; kernel++) {
        print_untrusted(stream, format_text("%-*.*s", NAME_WIDTH, NAME_WIDTH, kernel->name));
        fprintf(stream, " %10s %15s %9d%%  %s\n", time_phrase(kernel->milliseconds).text,
                time_phrase(kernel->longest.milliseconds).text, kernel->longest.occupancy,
                bound_words(kernel->longest.bound));
    }
}

void print_timed_run(FILE *stream, const TimedRun *run) {
    static const char *const parts[SPAN_KINDS] = {
        "host code and calls", "waking the host", "MPI", "kernels", "copies", "NCCL"};
    const Timeline *timeline = &run->timeline;
    const char *spent = run->is_of_lab && run->elapsed.total <= 0
                            ? "your function did not return"
                            : format_text("%s%s", time_phrase(run->elapsed.total).text,
                                          run->is_of_lab ? " in your function" : "");
    print_untrusted(stream, format_text("Time, modelled for an %s and not measured: %s\n", run->card, spent));
    const char *path = "";
    for (SpanKind kind = 0; kind < SPAN_KINDS; kind++)
        if (timeline->critical[kind] > 0.005 * timeline->end)
            path =
                joined(path, ", ",
                       format_text("%.0f%% %s", 100 * timeline->critical[kind] / timeline->end, parts[kind]));
    if (*path) fprintf(stream, "The whole run's critical path: %s\n", path);
    if (timeline->waits_for_shared_gpu)
        fputs("Ranks take turns at a GPU that they share. To give each its own, add --per-node 1\n", stream);
    if (timeline->is_cut_short)
        fprintf(stream, "The timeline has only a rank's first %s steps, and so no critical path\n",
                with_commas(MOST_SPANS).text);
    if (run->kernels->count) fputc('\n', stream);
    print_kernel_times(stream, run->kernels);
}

/* A rank's host is 0, and each stream has another. */
static int track_of(const TimeSpan *span) {
    return span_is_on_gpu(span) ? 1 + span->device * TRACKS_OF_DEVICE + span->stream : 0;
}

typedef LIST(int) Tracks;

static size_t row_of(Tracks *tracks, int track) {
    size_t row = 0;
    while (row < tracks->count && tracks->items[row] != track) row++;
    if (row == tracks->count) LIST_ADD(*tracks, track);
    return row;
}

static Tracks tracks_of(const PlacedSpans *spans) {
    Tracks tracks = {0};
    row_of(&tracks, 0);
    for (size_t i = 0; i < spans->count; i++) row_of(&tracks, track_of(&spans->items[i].span));
    return tracks;
}

static Phrase name_track(int track) {
    return track ? phrase("GPU %d, stream %d", (track - 1) / TRACKS_OF_DEVICE, (track - 1) % TRACKS_OF_DEVICE)
                 : phrase("host");
}

static Phrase name_place(Place place) {
    return place.file ? phrase("%s:%d", name_of(place.file), place.line) : (Phrase){0};
}

static bool waited_for_another(const TimeSpan *span, int rank, const Timeline *timeline) {
    return span->kind == SPAN_COMMUNICATION && span->cause.rank != rank && span->cause.rank >= 0 &&
           span->cause.rank < timeline->ranks;
}

static double x_of(const Timeline *timeline, double time) {
    return LEFT + (WIDTH - LEFT - RIGHT) * time / timeline->end;
}

static void draw_bar(FILE *page, const Timeline *timeline, const char *class, double from, double until,
                     int y, int height, const char *title) {
    fprintf(page, "<rect class='%s' x='%.1f' y='%d' width='%.1f' height='%d'><title>%s</title></rect>\n",
            class, x_of(timeline, from), y, fmax(0.6, x_of(timeline, until) - x_of(timeline, from)), height,
            escaped(title));
}

static void draw_axis(FILE *page, const Timeline *timeline, int height) {
    double step = pow(10, floor(log10(timeline->end)));
    step /= timeline->end < 2 * step ? 5 : timeline->end < 5 * step ? 2 : 1;
    for (int tick = 0; tick * step <= timeline->end; tick++) {
        double x = x_of(timeline, tick * step);
        fprintf(page,
                "<line class='grid' x1='%.1f' x2='%.1f' y1='%d' y2='%d'/><text class='middle' x='%.1f' "
                "y='10'>%s</text>\n",
                x, x, TOP - 6, height, x, tick ? time_phrase(tick * step).text : "0");
    }
}

static void draw_rank(FILE *page, const Timeline *timeline, int rank, const int *tops) {
    const PlacedSpans *spans = &timeline->of_rank[rank];
    Tracks tracks = tracks_of(spans);
    for (size_t row = 0; row < tracks.count; row++)
        fprintf(page, "<text class='end' x='%d' y='%d'>%s</text>\n", LEFT - 8,
                tops[rank] + (int)row * ROW + BAR / 2,
                row ? name_track(tracks.items[row]).text : phrase("rank %d: host", rank).text);
    for (const PlacedSpan *one = spans->items; one < spans->items + spans->count; one++) {
        const TimeSpan *span = &one->span;
        int y = tops[rank] + (int)row_of(&tracks, track_of(span)) * ROW;
        draw_bar(page, timeline, span_kind_name(span->kind), span->start, span->end, y, BAR,
                 format_text("%s %s, %s", span->name, name_place(span->place).text,
                             time_phrase(span->end - span->start).text));
        if (one->critical_until > one->critical_from)
            draw_bar(page, timeline, "critical", one->critical_from, one->critical_until, y + BAR, 3,
                     "critical path");
        if (waited_for_another(span, rank, timeline))
            fprintf(page, "<line class='message' x1='%.1f' y1='%d' x2='%.1f' y2='%d'/>\n",
                    x_of(timeline, span->cause.at), tops[span->cause.rank] + BAR / 2,
                    x_of(timeline, span->end), y + BAR / 2);
    }
    free(tracks.items);
}

static void write_timeline(FILE *page, const void *subject) {
    const Timeline *timeline = &((const TimedRun *)subject)->timeline;
    int tops[MOST_RANKS + 1] = {TOP};
    if (timeline->end <= 0) return;
    for (int rank = 0; rank < timeline->ranks; rank++) {
        Tracks tracks = tracks_of(&timeline->of_rank[rank]);
        tops[rank + 1] = tops[rank] + (int)tracks.count * ROW + ROW / 2;
        free(tracks.items);
    }
    fprintf(page, "<svg viewBox='0 0 %d %d' role='img' aria-label='timeline'>\n", WIDTH,
            tops[timeline->ranks]);
    draw_axis(page, timeline, tops[timeline->ranks]);
    for (int rank = 0; rank < timeline->ranks; rank++) draw_rank(page, timeline, rank, tops);
    fputs("</svg>\n", page);
}

static void print_counters(FILE *stream, const void *subject) {
    print_profile(stream, ((const TimedRun *)subject)->profile, ((const TimedRun *)subject)->kernels);
}
static void print_summary(FILE *stream, const void *subject) { print_timed_run(stream, subject); }
static void write_counters(FILE *page, const void *subject) { write_escaped(page, print_counters, subject); }
static void write_summary(FILE *page, const void *subject) { write_escaped(page, print_summary, subject); }

void write_time_style(FILE *page, const void *unused) {
    fill_template(page, kit_path("grader/clinic/report/time.css"), NULL, 0, unused);
}

void write_timeline_page(const char *path, const TimedRun *run) {
    static const Gap gaps[] = {{"style", write_time_style},
                               {"summary", write_summary},
                               {"timeline", write_timeline},
                               {"counters", write_counters}};
    write_page(path, kit_path("grader/clinic/report/timeline.html"), gaps, COUNT_OF(gaps), run);
}

static json_t *trace_event(const char *phase, const char *name, int rank, int track, double milliseconds) {
    return json_pack("{ss so si si sf}", "ph", phase, "name", json_lenient_string(name), "pid", rank, "tid",
                     track, "ts", 1000 * milliseconds);
}

static void add_event(json_t *events, json_t *event, json_t *more) {
    json_object_update_new(event, more);
    json_array_append_new(events, event);
}

/* A message is a flow, from the sender's host to the end of the wait for it. */
static void add_span(json_t *events, const Timeline *timeline, int rank, const PlacedSpan *one) {
    const TimeSpan *span = &one->span;
    add_event(events, trace_event("X", span->name, rank, track_of(span), span->start),
              json_pack("{sf ss s{so sb}}", "dur", 1000 * (span->end - span->start), "cat",
                        span_kind_name(span->kind), "args", "line",
                        json_lenient_string(name_place(span->place).text), "on_critical_path",
                        one->critical_until > one->critical_from));
    if (!waited_for_another(span, rank, timeline)) return;
    json_int_t id = (json_int_t)json_array_size(events);
    add_event(events, trace_event("s", "message", span->cause.rank, 0, span->cause.at),
              json_pack("{sI ss}", "id", id, "cat", "mpi"));
    add_event(events,
              trace_event("f", "message", rank, 0, (fmax(span->start, span->cause.at) + span->end) / 2),
              json_pack("{sI ss ss}", "id", id, "cat", "mpi", "bp", "e"));
}

json_t *timeline_as_trace(const Timeline *timeline) {
    json_t *events = json_array();
    for (int rank = 0; rank < timeline->ranks; rank++) {
        const PlacedSpans *spans = &timeline->of_rank[rank];
        Tracks tracks = tracks_of(spans);
        add_event(events, trace_event("M", "process_name", rank, 0, 0),
                  json_pack("{s{ss}}", "args", "name", phrase("rank %d (modelled)", rank).text));
        for (size_t row = 0; row < tracks.count; row++)
            add_event(events, trace_event("M", "thread_name", rank, tracks.items[row], 0),
                      json_pack("{s{ss}}", "args", "name", name_track(tracks.items[row]).text));
        for (size_t i = 0; i < spans->count; i++) add_span(events, timeline, rank, &spans->items[i]);
        free(tracks.items);
    }
    return json_pack("{so ss}", "traceEvents", events, "displayTimeUnit", "ns");
}
