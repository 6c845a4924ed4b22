/* One array of an answer beside its reference. Inside the suite only. */
#ifndef CLINIC_SUITE_COMPARISON_H
#define CLINIC_SUITE_COMPARISON_H

#include "base/phrase.h"

#include <stdbool.h>

typedef struct {
    const char *name;
    int rows, columns;
    bool whole_numbers; /* the values are int64_t, and otherwise double */
    const void *actual, *expected;
    bool *wrong;
    int wrong_count, first_wrong;
    double largest_error, largest_relative_error, allowed_error;
} Comparison;

/* A long double holds every double and every int64_t exactly. */
long double compared_value(const Comparison *values, const void *side, int index);
Phrase value_label(const Comparison *values, long double value, int digits);
Phrase index_label(const Comparison *values, int index);

/* Called after each comparison, before a wrong one fails the case. The judge's process gathers evidence for
 * the student (evidence.c), and a program that has the suite linked in keeps the figures (in_program.c). */
void note_comparison(const Comparison *values);

#endif
