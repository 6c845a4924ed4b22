#include "clinic/report/scaling.h"

#include "base/fields.h"
#include "clinic/report/markup.h"
#include "clinic/report/terminal.h"
#include "clinic/report/timeline.h"
#include "clinic/system/paths.h"

#include <math.h>

enum { WIDTH = 500, HEIGHT = 330, LEFT = 56, RIGHT = 20, TOP = 34, BOTTOM = 46, MARGIN = 24 };

static double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

static double efficiency_of(const ScalingSeries *series, const ScalingPoint *point) {
    return ratio(series->points.items[0].elapsed.total, point->elapsed.total) /
           (series->is_weak ? 1 : point->ranks);
}

static double speedup_of(const ScalingSeries *series, const ScalingPoint *point) {
    return efficiency_of(series, point) * point->ranks;
}
/* One rank never runs a weak series' larger sizes, so there the figure is work over time. */
static const char *gain_name(const ScalingSeries *series) {
    return series->is_weak ? "work rate" : "speedup";
}
static double communication_of(const ScalingPoint *point) {
    return fmin(1, ratio(point->elapsed.communication, point->elapsed.total));
}

static const char *title_of(const ScalingSeries *series) {
    return series->is_weak ? "Weak scaling: the same work for each rank"
                           : "Strong scaling: the same work in all";
}

void print_scaling_title(FILE *stream, const Scaling *scaling) {
    print_untrusted(
        stream, format_text("Times are modelled, not measured: an %s for each rank, and %s on each node\n",
                            scaling->card, counted((uint64_t)scaling->per_node, "rank").text));
    fprintf(stream, "A time is that of %s\n", scaling->is_of_lab ? "your function" : "the whole program");
    if (scaling->magnification > 1)
        fprintf(stream, "The input is modelled as if it were %d times as large\n", scaling->magnification);
    else
        fprintf(stream, "A small input scales badly. To model a larger one, add %s\n",
                scaling->is_of_lab ? "MAGNIFY=64" : "--magnify 64");
}

void print_series_heading(FILE *stream, const ScalingSeries *series) {
    fprintf(stream, "\n%s%s%s\n%6s %12s %10s %9s %11s %14s\n", style(stream, STYLE_BOLD), title_of(series),
            style(stream, STYLE_PLAIN), "ranks", "size", "time", gain_name(series), "efficiency",
            "communication");
}

void print_scaling_point(FILE *stream, const ScalingSeries *series, size_t index) {
    const ScalingPoint *point = &series->points.items[index];
    fprintf(stream, "%6d %12s %10s %9.2f %10.0f%% %13.0f%%\n", point->ranks,
            point->size ? with_commas((uint64_t)point->size).text : "",
            time_phrase(point->elapsed.total).text, speedup_of(series, point),
            100 * efficiency_of(series, point), 100 * communication_of(point));
    fflush(stream);
}

static void print_tables(FILE *stream, const void *subject) {
    const Scaling *scaling = subject;
    const ScalingSeries *const both[] = {&scaling->strong, &scaling->weak};
    print_scaling_title(stream, scaling);
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        if (both[i]->points.count) print_series_heading(stream, both[i]);
        for (size_t j = 0; j < both[i]->points.count; j++) print_scaling_point(stream, both[i], j);
    }
}

/* Both axes are in powers of two, so ideal scaling is a straight line. */
typedef struct {
    double most_ranks, low, high; /* logarithms; the last two are of the speedup */
} Axes;

static double x_of(Axes axes, int ranks) {
    return LEFT + MARGIN + (WIDTH - LEFT - RIGHT - 2 * MARGIN) * log2(ranks) / axes.most_ranks;
}
static double y_of(Axes axes, double speedup) {
    return HEIGHT - BOTTOM -
           (HEIGHT - TOP - BOTTOM) * (log2(fmax(speedup, 1e-3)) - axes.low) / (axes.high - axes.low);
}

static Axes axes_of(const ScalingSeries *series) {
    Axes axes = {.most_ranks = fmax(1, log2(series->points.items[series->points.count - 1].ranks))};
    axes.high = ceil(axes.most_ranks);
    for (size_t i = 0; i < series->points.count; i++) {
        double power = log2(fmax(speedup_of(series, &series->points.items[i]), 1e-3));
        axes.low = fmin(axes.low, floor(power));
        axes.high = fmax(axes.high, ceil(power));
    }
    return axes;
}

static void draw_series(FILE *page, const ScalingSeries *series) {
    enum { TALLEST_BAR = 70, BAR_WIDTH = 22 };
    if (!series->points.count) return;
    const ScalingPoint *first = series->points.items, *end = first + series->points.count;
    Axes axes = axes_of(series);
    fprintf(page, "<svg viewBox='0 0 %d %d' role='img'><text x='%d' y='12' font-weight='bold'>%s</text>\n",
            WIDTH, HEIGHT, LEFT, title_of(series));
    fprintf(page,
            "<text class='middle' x='%d' y='%d'>ranks</text><text class='middle' transform='translate(10 %d) "
            "rotate(-90)'>%s</text>\n",
            (WIDTH + LEFT) / 2, HEIGHT - 10, HEIGHT / 2, gain_name(series));
    for (int power = (int)axes.low; power <= (int)axes.high; power++) {
        double y = y_of(axes, exp2(power));
        fprintf(page,
                "<line class='grid' x1='%d' x2='%d' y1='%.1f' y2='%.1f'/><text class='end' x='%d' "
                "y='%.1f'>%.3g</text>\n",
                LEFT, WIDTH - RIGHT, y, y, LEFT - 6, y, exp2(power));
    }
    for (const ScalingPoint *point = first; point < end; point++) {
        double x = x_of(axes, point->ranks), height = TALLEST_BAR * communication_of(point);
        fprintf(page,
                "<rect class='mpi' opacity='.6' x='%.1f' y='%.1f' width='%d' height='%.1f'><title>%.0f%% in "
                "communication</title></rect><text class='middle' x='%.1f' y='%d'>%d</text>\n",
                x - BAR_WIDTH / 2.0, HEIGHT - BOTTOM - height, BAR_WIDTH, height,
                100 * communication_of(point), x, HEIGHT - BOTTOM + 14, point->ranks);
    }
    fprintf(page, "<path class='ideal' d='M%.1f %.1fL%.1f %.1f'/>\n<polyline class='curve' points='",
            x_of(axes, 1), y_of(axes, 1), x_of(axes, end[-1].ranks), y_of(axes, end[-1].ranks));
    for (const ScalingPoint *point = first; point < end; point++)
        fprintf(page, "%.1f,%.1f ", x_of(axes, point->ranks), y_of(axes, speedup_of(series, point)));
    fputs("'/>\n", page);
    for (const ScalingPoint *point = first; point < end; point++)
        fprintf(page,
                "<circle class='point' r='4' cx='%.1f' cy='%.1f'><title>%.0f%% efficiency</title></circle>\n",
                x_of(axes, point->ranks), y_of(axes, speedup_of(series, point)),
                100 * efficiency_of(series, point));
    fputs("</svg>\n", page);
}

static void write_plots(FILE *page, const void *subject) {
    draw_series(page, &((const Scaling *)subject)->strong);
    draw_series(page, &((const Scaling *)subject)->weak);
}

static void write_tables(FILE *page, const void *subject) { write_escaped(page, print_tables, subject); }

void write_scaling_page(const char *path, const Scaling *scaling) {
    static const Gap gaps[] = {{"style", write_time_style}, {"plots", write_plots}, {"tables", write_tables}};
    write_page(path, kit_path("grader/clinic/report/scaling.html"), gaps, COUNT_OF(gaps), scaling);
}

static json_t *series_to_json(const ScalingSeries *series) {
    json_t *points = json_array();
    for (const ScalingPoint *point = series->points.items;
         point < series->points.items + series->points.count; point++) {
        json_t *json = elapsed_to_json(&point->elapsed);
        json_object_update_new(json, json_pack("{si si sf}", "ranks", point->ranks, "size", point->size,
                                               "efficiency", efficiency_of(series, point)));
        json_array_append_new(points, json);
    }
    return points;
}

json_t *scaling_to_json(const Scaling *scaling) {
    return json_pack("{so so so}", "modelled_for", json_lenient_string(scaling->card), "strong",
                     series_to_json(&scaling->strong), "weak", series_to_json(&scaling->weak));
}
