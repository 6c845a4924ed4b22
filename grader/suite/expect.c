/* Compares an answer with the reference. */
#include "suite/comparison.h"
#include "suite/suite.h"

#include <string.h>

enum { ALL_DIGITS = 16 };

double summation_error(int terms, double magnitude, double epsilon) {
    return (terms + 1) * epsilon * magnitude;
}

static const void *answer_items(const Arrays *answer, const char *name, int count, size_t size) {
    Array array = arrays_find(answer, name);
    ck_assert_msg(!array.items || !count || array.bytes != (size_t)count * size / 2,
                  "the driver gave %zu bytes for %s, where the suite compares %d of 8 bytes each: an "
                  "answer's arrays hold double or int64_t",
                  array.bytes, name, count);
    ck_assert_msg(array.items && array.bytes == (size_t)count * size,
                  "the answer lacks %s, or its length is not %d", name, count);
    return array.items;
}

long double compared_value(const Comparison *values, const void *side, int index) {
    if (values->whole_numbers) return (long double)((const int64_t *)side)[index];
    return ((const double *)side)[index];
}

Phrase value_label(const Comparison *values, long double value, int digits) {
    if (isnan(value)) return phrase("NaN");
    return values->whole_numbers ? phrase("%.0Lf", value) : phrase("%.*Lg", digits, value);
}

Phrase index_label(const Comparison *values, int index) {
    if (values->rows == 1) return phrase("[%d]", index);
    return phrase("[%d][%d]", index / values->columns, index % values->columns);
}

static void mark_wrong(Comparison *values, int index) {
    if (values->wrong_count++ == 0) {
        values->first_wrong = index;
        values->wrong = CASE_ARRAY(bool, values->rows * values->columns);
    }
    values->wrong[index] = true;
}

static void conclude(const Comparison *values) {
    note_comparison(values);
    if (values->wrong_count == 0) return;
    int count = values->rows * values->columns, first = values->first_wrong;
    long double given = compared_value(values, values->actual, first);
    Phrase actual = isnan(given) ? phrase("NaN (not a number)") : value_label(values, given, ALL_DIGITS);
    Phrase expected = value_label(values, compared_value(values, values->expected, first), ALL_DIGITS);
    if (count == 1) ck_abort_msg("%s is %s, and should be %s", values->name, actual.text, expected.text);
    const char *array = strncmp(values->name, "the ", 4) == 0 ? values->name + 4 : values->name;
    ck_abort_msg("%s%s is %s, and should be %s (%d of %d wrong)", array, index_label(values, first).text,
                 actual.text, expected.text, values->wrong_count, count);
}

/* `tolerance_step` is 1 for a tolerance each, or 0 for one in all. */
static void compare_doubles(const Arrays *answer, Comparison values, const double *tolerance,
                            int tolerance_step) {
    int count = values.rows * values.columns;
    const double *actual = values.actual = answer_items(answer, values.name, count, sizeof *actual),
                 *expected = values.expected;
    for (int i = 0; i < count; i++, tolerance += tolerance_step) {
        double error = isnan(actual[i] - expected[i]) ? INFINITY : fabs(actual[i] - expected[i]);
        if (!(fabs(actual[i] - expected[i]) <= *tolerance)) mark_wrong(&values, i);
        if (*tolerance > values.allowed_error) values.allowed_error = *tolerance;
        if (error > values.largest_error) values.largest_error = error;
        if (error > values.largest_relative_error)
            values.largest_relative_error =
                fmax(values.largest_relative_error, error / fmax(fabs(expected[i]), 1));
    }
    conclude(&values);
}

void expect_matrix(const Arrays *answer, const char *name, const double *expected, const double *tolerance,
                   int rows, int columns) {
    compare_doubles(answer,
                    (Comparison){.name = name, .rows = rows, .columns = columns, .expected = expected},
                    tolerance, 1);
}

void expect_within(const Arrays *answer, const char *name, const double *expected, double tolerance, int rows,
                   int columns) {
    compare_doubles(answer,
                    (Comparison){.name = name, .rows = rows, .columns = columns, .expected = expected},
                    &tolerance, 0);
}

void expect_doubles(const Arrays *answer, const char *name, const double *expected, const double *tolerance,
                    int count) {
    expect_matrix(answer, name, expected, tolerance, 1, count);
}

void expect_sums(const Arrays *answer, const char *name, const Sum *sums, double epsilon, int count) {
    double *expected = CASE_ARRAY(double, count), *tolerance = CASE_ARRAY(double, count);
    for (int i = 0; i < count; i++) {
        expected[i] = sums[i].value;
        tolerance[i] = summation_error(sums[i].terms, sums[i].magnitude, epsilon);
    }
    expect_doubles(answer, name, expected, tolerance, count);
}

void expect_integers(const Arrays *answer, const char *name, const int64_t *expected, int count) {
    const int64_t *actual = answer_items(answer, name, count, sizeof *actual);
    Comparison values = {.name = name,
                         .rows = 1,
                         .columns = count,
                         .whole_numbers = true,
                         .actual = actual,
                         .expected = expected};
    for (int i = 0; i < count; i++)
        if (actual[i] != expected[i]) mark_wrong(&values, i);
    conclude(&values);
}
