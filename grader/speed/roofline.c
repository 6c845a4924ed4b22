#include "speed/roofline.h"

#include "base/memory.h"
#include "report/markup.h"
#include "speed/figures.h"
#include "system/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The frame in roofline.svg. */
enum { LEFT = 80, RIGHT = 870, TOP = 50, BOTTOM = 505, LINE_HEIGHT = 17, LABEL_WIDTH = 170, GAP = 6 };
static const double giga = 1e9, margin = 0.2; /* of a decade */
static const char *const precisions[] = {"fp32", "fp64"};

/* In powers of ten. */
typedef struct {
    double low, high;
} Axis;

typedef struct {
    const char *lab;
    const json_t *entries;
    double intensity;
} Column;

typedef struct {
    const json_t *report, *peak;
    LIST(Column) columns;
    Axis x, y;
} Plot;

static void include(Axis *axis, double value) {
    axis->low = fmin(axis->low, floor(log10(value) - margin));
    axis->high = fmax(axis->high, ceil(log10(value) + margin));
}

static double x_of(const Plot *plot, double intensity) {
    return LEFT + (RIGHT - LEFT) * (log10(intensity) - plot->x.low) / (plot->x.high - plot->x.low);
}

static double y_of(const Plot *plot, double flops) {
    return BOTTOM - (BOTTOM - TOP) * (log10(flops) - plot->y.low) / (plot->y.high - plot->y.low);
}

static double entry_flops(const Column *column, size_t i) {
    return figure(json_array_get(column->entries, i), "flops_per_second");
}

static void write_card(FILE *page, const void *subject) {
    const Plot *plot = subject;
    fprintf(page, "%s, %s", escaped(label(plot->report, "card")), escaped(label(plot->report, "toolkit")));
}

static void write_line(FILE *page, const char *class, double x1, double y1, double x2, double y2) {
    fprintf(page, "<path class=\"%s\" d=\"M%.1f %.1fL%.1f %.1f\"/>\n", class, x1, y1, x2, y2);
}

static void write_words(FILE *page, const char *class, double x, double y, const char *words) {
    fprintf(page, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">%s</text>\n", class, x, y, escaped(words));
}

static void write_axes(FILE *page, const void *subject) {
    const Plot *plot = subject;
    for (int power = (int)plot->x.low; power <= (int)plot->x.high; power++) {
        double x = x_of(plot, pow(10, power));
        write_line(page, "grid", x, TOP, x, BOTTOM);
        write_words(page, "middle", x, BOTTOM + LINE_HEIGHT, format_text("%.7g", pow(10, power)));
    }
    for (int power = (int)plot->y.low; power <= (int)plot->y.high; power++) {
        double y = y_of(plot, pow(10, power));
        write_line(page, "grid", LEFT, y, RIGHT, y);
        write_words(page, "end", LEFT - GAP, y + 4, format_text("%.7g", pow(10, power) / giga));
    }
}

static void write_roofs(FILE *page, const void *subject) {
    const Plot *plot = subject;
    double bandwidth = figure(plot->peak, "bytes_per_second"), start = pow(10, plot->x.low);
    for (size_t i = 0; i < COUNT_OF(precisions); i++) {
        double flops = figure(plot->peak, precisions[i]), ridge = x_of(plot, flops / bandwidth),
               y = y_of(plot, flops);
        write_line(page, "roof", LEFT, y_of(plot, start * bandwidth), ridge, y);
        write_line(page, "roof", ridge, y, RIGHT, y);
        write_words(page, "end", ridge - GAP, y - 2,
                    format_text("%s, %.0f GFLOP/s", precisions[i], flops / giga));
    }
    write_words(page, "end", x_of(plot, 2), y_of(plot, 2 * bandwidth) - GAP,
                format_text("%.0f GB/s", bandwidth / giga));
}

/* Names stand at the foot of their columns. Those of close columns go up like stairs, so no leader crosses
 * one. */
static void write_points(FILE *page, const void *subject) {
    const Plot *plot = subject;
    double last_x = -INFINITY, name_y = 0;
    for (size_t i = 0; i < plot->columns.count; i++) {
        const Column *column = &plot->columns.items[i];
        double x = x_of(plot, column->intensity), top = BOTTOM;
        for (size_t j = 0; j < json_array_size(column->entries); j++) {
            const json_t *entry = json_array_get(column->entries, j);
            double y = y_of(plot, entry_flops(column, j));
            top = fmin(top, y);
            fprintf(
                page,
                "<use href=\"#%1$s\" x=\"%2$.1f\" y=\"%3$.1f\"><title>%4$s, %1$s: %5$.3fx</title></use>\n",
                escaped(label(entry, "code")), x, y, escaped(column->lab), figure(entry, "ratio"));
        }
        if (i > 0 && x - last_x < GAP && strcmp(column->lab, column[-1].lab) == 0) continue;
        name_y = x - last_x < LABEL_WIDTH ? name_y - LINE_HEIGHT : BOTTOM - GAP;
        last_x = x;
        write_line(page, "leader", x, top, x, name_y);
        write_words(page, "name", x + 3, name_y, column->lab);
    }
}

static int by_intensity(const void *first, const void *second) {
    const Column *a = first, *b = second;
    double gap = log10(a->intensity / b->intensity);
    int order = (gap > 0) - (gap < 0);
    return order ? order : strcmp(a->lab, b->lab);
}

static void add_columns(Plot *plot, const json_t *lab) {
    const json_t *workloads = json_object_get(lab, "workloads");
    for (size_t i = 0; i < json_array_size(workloads); i++) {
        const json_t *workload = json_array_get(workloads, i);
        Column column = {label(lab, "lab"), json_object_get(workload, "entries"),
                         figure(workload, "flops") / figure(workload, "bytes")};
        LIST_ADD(plot->columns, column);
        include(&plot->x, column.intensity);
        for (size_t j = 0; j < json_array_size(column.entries); j++)
            include(&plot->y, entry_flops(&column, j));
    }
}

void write_roofline(const char *path, const json_t *report) {
    static const Gap gaps[] = {
        {"card", write_card}, {"axes", write_axes}, {"roofs", write_roofs}, {"points", write_points}};
    Plot plot = {
        .report = report, .peak = json_object_get(report, "peak"), .x = {0, 0}, .y = {INFINITY, -INFINITY}};
    const json_t *labs = json_object_get(report, "labs");
    for (size_t i = 0; i < json_array_size(labs); i++) add_columns(&plot, json_array_get(labs, i));
    if (plot.columns.count > 0) qsort(plot.columns.items, plot.columns.count, sizeof(Column), by_intensity);

    double bandwidth = figure(plot.peak, "bytes_per_second");
    for (size_t i = 0; i < COUNT_OF(precisions); i++) {
        include(&plot.x, figure(plot.peak, precisions[i]) / bandwidth);
        include(&plot.y, figure(plot.peak, precisions[i]));
    }
    include(&plot.y, pow(10, plot.x.low) * bandwidth);
    plot.y.low--; /* room for the names */
    write_page(path, kit_path("grader/speed/roofline.svg"), gaps, COUNT_OF(gaps), &plot);
    free(plot.columns.items);
}
