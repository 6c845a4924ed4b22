#include "clinic/timing/roofline.h"

#include "base/fields.h"
#include "base/memory.h"
#include "base/text.h"
#include "clinic/report/markup.h"
#include "clinic/report/shapes.h"
#include "clinic/system/paths.h"

#include <math.h>
#include <string.h>

/* The frame in roofline.svg, and the panel round it. */
enum { LEFT = 70, RIGHT = 430, TOP = 28, BOTTOM = 228, GAP = 5, LINE_HEIGHT = 14 };
enum { PANEL_WIDTH = 450, PANEL_HEIGHT = 270, PANELS_ACROSS = 2, HEAD_HEIGHT = 46 };
static const double giga = 1e9, margin = 0.15; /* of a power of ten */

/* In powers of ten. */
typedef struct {
    double low, high;
} Axis;

typedef struct {
    const char *code;
    double intensity, flops, ratio;
} RooflinePoint;

typedef struct {
    LIST(RooflinePoint) points;
    const char *precision;
    double bandwidth, flops; /* the peaks */
    Axis x, y;
} Plot;

static void include(Axis *axis, double value) {
    axis->low = fmin(axis->low, floor(log10(value) - margin));
    axis->high = fmax(axis->high, ceil(log10(value) + margin));
}

static Plot plot_of(const json_t *lab, const json_t *peak) {
    const json_t *workloads = json_object_get(lab, "workloads");
    Plot plot = {.precision = text_at(json_array_get(workloads, 0), "precision"), .y = {INFINITY, -INFINITY}};
    plot.bandwidth = number_at(peak, "bytes_per_second");
    plot.flops = number_at(peak, plot.precision);
    for (size_t i = 0; i < json_array_size(workloads); i++) {
        const json_t *workload = json_array_get(workloads, i),
                     *entries = json_object_get(workload, "entries");
        for (size_t j = 0; j < json_array_size(entries); j++) {
            const json_t *entry = json_array_get(entries, j);
            RooflinePoint point = {text_at(entry, "code"),
                                   number_at(workload, "flops") / number_at(workload, "bytes"),
                                   number_at(entry, "flops_per_second"), number_at(entry, "ratio")};
            LIST_ADD(plot.points, point);
            include(&plot.x, point.intensity);
            include(&plot.y, point.flops);
        }
    }
    include(&plot.x, plot.flops / plot.bandwidth);
    include(&plot.y, plot.flops);
    include(&plot.y, pow(10, plot.x.low) * plot.bandwidth);
    return plot;
}

static double x_of(const Plot *plot, double intensity) {
    return LEFT + (RIGHT - LEFT) * (log10(intensity) - plot->x.low) / (plot->x.high - plot->x.low);
}

static double y_of(const Plot *plot, double flops) {
    return BOTTOM - (BOTTOM - TOP) * (log10(flops) - plot->y.low) / (plot->y.high - plot->y.low);
}

static void write_line(FILE *page, const char *class, double x1, double y1, double x2, double y2) {
    fprintf(page, "<path class=\"%s\" d=\"M%.1f %.1fL%.1f %.1f\"/>\n", class, x1, y1, x2, y2);
}

static void write_axes(FILE *page, const Plot *plot) {
    for (int power = (int)plot->x.low; power <= (int)plot->x.high; power++) {
        double x = x_of(plot, pow(10, power));
        write_line(page, "grid", x, TOP, x, BOTTOM);
        draw_text(page, "middle", x, BOTTOM + LINE_HEIGHT, format_text("%.7g", pow(10, power)));
    }
    for (int power = (int)plot->y.low; power <= (int)plot->y.high; power++) {
        double y = y_of(plot, pow(10, power));
        write_line(page, "grid", LEFT, y, RIGHT, y);
        draw_text(page, "end", LEFT - GAP, y + GAP - 1, format_text("%.7g", pow(10, power) / giga));
    }
}

static void write_roof(FILE *page, const Plot *plot) {
    double ridge = x_of(plot, plot->flops / plot->bandwidth), y = y_of(plot, plot->flops);
    write_line(page, "roof", LEFT, y_of(plot, pow(10, plot->x.low) * plot->bandwidth), ridge, y);
    write_line(page, "roof", ridge, y, RIGHT, y);
    draw_text(page, "end", RIGHT - GAP, BOTTOM - GAP,
              format_text("roof: %.0f GB/s, and %.0f GFLOP/s in %s", plot->bandwidth / giga,
                          plot->flops / giga, plot->precision));
}

static void write_points(FILE *page, const Plot *plot) {
    const char *ratios = "";
    for (size_t i = 0; i < plot->points.count; i++) {
        const RooflinePoint *point = &plot->points.items[i];
        const char *ratio = format_text("%s %.3gx", point->code, point->ratio);
        fprintf(page, "<use href=\"#%s\" x=\"%.1f\" y=\"%.1f\"><title>%s</title></use>\n",
                escaped(point->code), x_of(plot, point->intensity), y_of(plot, point->flops), escaped(ratio));
        if (strcmp(point->code, "library") != 0) ratios = joined(ratios, ", ", ratio);
    }
    draw_text(page, "end", RIGHT - GAP, BOTTOM - GAP - LINE_HEIGHT, ratios);
}

static void write_panels(FILE *page, const void *report) {
    const json_t *labs = json_object_get(report, "labs");
    for (size_t i = 0; i < json_array_size(labs); i++) {
        Plot plot = plot_of(json_array_get(labs, i), json_object_get(report, "peak"));
        fprintf(page, "<g transform=\"translate(%zu %zu)\">\n", i % PANELS_ACROSS * PANEL_WIDTH,
                HEAD_HEIGHT + i / PANELS_ACROSS * PANEL_HEIGHT);
        draw_text(page, "name", LEFT, TOP - GAP, text_at(json_array_get(labs, i), "lab"));
        write_axes(page, &plot);
        write_roof(page, &plot);
        write_points(page, &plot);
        fputs("<use href=\"#frame\"/></g>\n", page);
    }
}

static void write_size(FILE *page, const void *report) {
    size_t panels = json_array_size(json_object_get(report, "labs"));
    fprintf(page, "%zu %zu", PANEL_WIDTH * (panels < PANELS_ACROSS ? panels : PANELS_ACROSS),
            HEAD_HEIGHT + (panels + PANELS_ACROSS - 1) / PANELS_ACROSS * PANEL_HEIGHT);
}

static void write_card(FILE *page, const void *report) {
    fprintf(page, "%s, %s", escaped(text_at(report, "card")), escaped(text_at(report, "toolkit")));
}

void write_roofline(const char *path, const json_t *report) {
    static const Gap gaps[] = {{"size", write_size}, {"card", write_card}, {"panels", write_panels}};
    write_page(path, kit_path("grader/clinic/timing/roofline.svg"), gaps, COUNT_OF(gaps), report);
}
