/* Says where and how a wrong answer parts from the reference. */
#include "suite/evidence.h"

#include "suite/comparison.h"
#include "suite/wrong_cells.h"

#include <math.h>

enum { SAMPLES = 6, SAMPLES_BEFORE = 2, SAMPLE_DIGITS = 7 };

/* What all the wrong values have in common, if anything. */
static const char *value_pattern(const Comparison *values) {
    static const struct {
        double factor;
        const char *text;
    } multiples[] = {{0, "0"},
                     {2, "exactly twice what it should be"},
                     {0.5, "exactly half of what it should be"},
                     {-1, "right but for its sign"}};
    for (size_t m = 0; m < sizeof multiples / sizeof *multiples; m++) {
        bool holds = true;
        for (int i = 0; holds && i < values->rows * values->columns; i++)
            holds =
                !values->wrong[i] || compared_value(values, values->actual, i) ==
                                         multiples[m].factor * compared_value(values, values->expected, i);
        if (holds) return multiples[m].text;
    }
    return NULL;
}

static json_t *samples_around(const Comparison *values, int first) {
    json_t *samples = json_array();
    int start = first > SAMPLES_BEFORE ? first - SAMPLES_BEFORE : 0;
    for (int i = start; i < start + SAMPLES && i < values->rows * values->columns; i++)
        json_array_append_new(
            samples,
            json_pack("{ss ss ss sb}", "at", index_label(values, i).text, "expected",
                      value_label(values, compared_value(values, values->expected, i), SAMPLE_DIGITS).text,
                      "actual",
                      value_label(values, compared_value(values, values->actual, i), SAMPLE_DIGITS).text,
                      "wrong", values->wrong[i]));
    return samples;
}

static void add_array_evidence(const Comparison *values, int first) {
    WrongCells cells = {values->wrong, values->rows, values->columns};
    Picture picture;
    wrong_cells_draw(cells, &picture);
    evidence_add(json_pack("{ss so s{ss ss si si ss}}", "where",
                           wrong_cells_pattern(cells, case_ranks()).text, "samples",
                           samples_around(values, first), "picture", "kind", "cells", "subject", values->name,
                           "rows", values->rows, "columns", values->columns, "map", picture.map));
}

/* As memory that was never set would make it. A NaN is what drivers put where nothing is written yet. */
static bool is_absurd(const Comparison *values) {
    long double actual = fabsl(compared_value(values, values->actual, values->first_wrong));
    return actual > 1e7 && actual > 10 * fabsl(compared_value(values, values->expected, values->first_wrong));
}

void note_comparison(const Comparison *values) {
    if (values->wrong_count == 0) return;
    evidence_add(json_pack("{sb}", "absurd", is_absurd(values)));
    evidence_add(json_pack("{ss*}", "how", value_pattern(values)));
    if (values->rows * values->columns > 1) add_array_evidence(values, values->first_wrong);
}
