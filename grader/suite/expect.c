/* Compares an answer with the reference, and says where and how they part. */
#include "base/phrase.h"
#include "suite/evidence.h"
#include "suite/suite.h"
#include "suite/wrong_cells.h"

#include <math.h>

enum { SAMPLES = 6, SAMPLES_BEFORE = 2, ALL_DIGITS = 16, SAMPLE_DIGITS = 7 };

/* A long double holds every double and every int64_t exactly. */
typedef struct {
    const char *name;
    int rows, columns;
    bool whole_numbers;
    long double *actual, *expected;
    bool *wrong;
} Comparison;

double summation_error(int terms, double magnitude, double epsilon) {
    return (terms + 1) * epsilon * magnitude;
}

static const void *answer_items(const Arrays *answer, const char *name, int count, size_t size) {
    Array array = arrays_find(answer, name);
    ck_assert_msg(array.items && array.bytes == (size_t)count * size, "the answer lacks the %d values of %s",
                  count, name);
    return array.items;
}

static Phrase value_label(const Comparison *values, long double value, int digits) {
    if (isnan(value)) return phrase("NaN");
    return values->whole_numbers ? phrase("%.0Lf", value) : phrase("%.*Lg", digits, value);
}

static Phrase index_label(const Comparison *values, int index) {
    if (values->rows == 1) return phrase("[%d]", index);
    return phrase("[%d][%d]", index / values->columns, index % values->columns);
}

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
            holds = !values->wrong[i] || values->actual[i] == multiples[m].factor * values->expected[i];
        if (holds) return multiples[m].text;
    }
    return NULL;
}

static json_t *samples_around(const Comparison *values, int first) {
    json_t *samples = json_array();
    int start = first > SAMPLES_BEFORE ? first - SAMPLES_BEFORE : 0;
    for (int i = start; i < start + SAMPLES && i < values->rows * values->columns; i++)
        json_array_append_new(samples,
                              json_pack("{ss ss ss sb}", "at", index_label(values, i).text, "expected",
                                        value_label(values, values->expected[i], SAMPLE_DIGITS).text,
                                        "actual", value_label(values, values->actual[i], SAMPLE_DIGITS).text,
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

static Comparison comparison_new(const char *name, int rows, int columns, bool whole_numbers) {
    int count = rows * columns;
    return (Comparison){.name = name,
                        .rows = rows,
                        .columns = columns,
                        .whole_numbers = whole_numbers,
                        .actual = HOST_ARRAY(long double, count),
                        .expected = HOST_ARRAY(long double, count),
                        .wrong = HOST_ARRAY(bool, count)};
}

static void conclude(const Comparison *values) {
    int count = values->rows * values->columns, wrong = 0, first = 0;
    for (int i = 0; i < count; i++)
        if (values->wrong[i] && wrong++ == 0) first = i;
    if (wrong > 0) {
        Phrase actual = value_label(values, values->actual[first], ALL_DIGITS);
        Phrase expected = value_label(values, values->expected[first], ALL_DIGITS);
        if (isnan(values->actual[first])) actual = phrase("NaN (not a number)");
        evidence_add(json_pack("{ss*}", "how", value_pattern(values)));
        if (count == 1) ck_abort_msg("%s is %s, and should be %s", values->name, actual.text, expected.text);
        add_array_evidence(values, first);
        ck_abort_msg("%s%s is %s, and should be %s (%d of %d wrong)", values->name,
                     index_label(values, first).text, actual.text, expected.text, wrong, count);
    }
    free(values->wrong);
    free(values->expected);
    free(values->actual);
}

void expect_matrix(const Arrays *answer, const char *name, const double *expected, const double *tolerance,
                   int rows, int columns) {
    const double *actual = answer_items(answer, name, rows * columns, sizeof *actual);
    Comparison values = comparison_new(name, rows, columns, false);
    for (int i = 0; i < rows * columns; i++) {
        values.actual[i] = actual[i];
        values.expected[i] = expected[i];
        values.wrong[i] = !(fabs(actual[i] - expected[i]) <= tolerance[i]);
    }
    conclude(&values);
}

void expect_doubles(const Arrays *answer, const char *name, const double *expected, const double *tolerance,
                    int count) {
    expect_matrix(answer, name, expected, tolerance, 1, count);
}

void expect_integers(const Arrays *answer, const char *name, const int64_t *expected, int count) {
    const int64_t *actual = answer_items(answer, name, count, sizeof *actual);
    Comparison values = comparison_new(name, 1, count, true);
    for (int i = 0; i < count; i++) {
        values.actual[i] = actual[i];
        values.expected[i] = expected[i];
        values.wrong[i] = actual[i] != expected[i];
    }
    conclude(&values);
}
