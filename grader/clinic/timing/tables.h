/* The benchmark's report, as tables for a terminal. */
#ifndef CLINIC_TIMING_TABLES_H
#define CLINIC_TIMING_TABLES_H

#include <jansson.h>
#include <stdio.h>

void print_card(FILE *stream, const json_t *report);
void print_lab_speed(FILE *stream, const json_t *lab);
/* Every lab's ratios, a line for each workload. */
void print_ratios(FILE *stream, const json_t *report);

#endif
