/* How a program's modelled time changes with its ranks: as tables, as plots, and as JSON. */
#ifndef CLINIC_REPORT_SCALING_H
#define CLINIC_REPORT_SCALING_H

#include "base/memory.h"
#include "base/timeline.h"

#include <stdio.h>

typedef struct {
    int ranks;
    int size; /* of the problem, or 0 if none was given */
    Elapsed elapsed;
} ScalingPoint;

/* The first point is on one rank. */
typedef struct {
    bool is_weak;
    LIST(ScalingPoint) points;
} ScalingSeries;

typedef struct {
    const char *card;
    int per_node, magnification;
    bool is_of_lab;
    ScalingSeries strong, weak;
} Scaling;

/* These three print a table as it grows. */
void print_scaling_title(FILE *stream, const Scaling *scaling);
void print_series_heading(FILE *stream, const ScalingSeries *series);
void print_scaling_point(FILE *stream, const ScalingSeries *series, size_t index);

void write_scaling_page(const char *path, const Scaling *scaling);
json_t *scaling_to_json(const Scaling *scaling);

#endif
