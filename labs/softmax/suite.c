/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

#include "rows.h"

void draw_input(Arrays *input) {
    CASE_ALLOWS("job", "softmax", "normalize");
    Values values = CASE_VALUES({"small", REAL, -3, 3}, {"large", REAL, 9997, 10003},
                                {"very negative", REAL, -99999, -99993}, {"far apart", REAL, -200, 200},
                                {"nearly alike", REAL, -0.005, 0.005}, {"all alike", WHOLE, 5, 5});
    int columns = *ARRAY_ADD(input, "columns", int, 1) = case_number("columns", 1);
    DRAW_ARRAY(input, "matrix", float, case_number("rows", 0) * columns, values);
    /* Every other row ends with a score that is far above the rest. */
    for (int row = 1; row < case_number("rows", 0) && case_says("values", "far apart"); row += 2)
        ARRAY(input, "matrix", float)[(row + 1) * columns - 1] = 400;
    *ARRAY_ADD(input, "normalize", int, 1) = case_says("job", "normalize");
}

/* A fast exponential is off by more, the larger its argument. */
static void softmax_row(const float *row, int columns, double *expected, double *tolerance) {
    float most = row[0];
    double sum = 0;
    for (int i = 0; i < columns; i++) most = row[i] > most ? row[i] : most;
    for (int i = 0; i < columns; i++) sum += expected[i] = exp((double)row[i] - most);
    double share = summation_error(columns, 1, FLT_EPSILON) + 2 * (fabsf(most) + 100) * FLT_EPSILON;
    for (int i = 0; i < columns; i++) {
        expected[i] /= sum;
        tolerance[i] = share * expected[i] + 1e-30;
    }
}

/* The mean's rounding moves every result. It is allowed what a sum in any order usually has, which grows as
 * the root of the length: the worst case would let a variance pass that has lost all its digits. */
static void normalize_row(const float *row, int columns, double *expected, double *tolerance) {
    double mean = 0, variance = 0, size = 0;
    for (int i = 0; i < columns; i++)
        mean += (double)row[i] / columns, size += fabs((double)row[i]) / columns;
    for (int i = 0; i < columns; i++) variance += (row[i] - mean) * (row[i] - mean) / columns;
    double scale = 1 / sqrt(variance + VARIANCE_FLOOR),
           shift = (4 + sqrt(columns)) * FLT_EPSILON * size * scale;
    for (int i = 0; i < columns; i++) {
        expected[i] = (row[i] - mean) * scale;
        tolerance[i] = shift + fabs(expected[i]) * (shift + summation_error(columns + 8, 1, FLT_EPSILON));
    }
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    int rows = case_number("rows", 0), columns = case_number("columns", 1);
    double *expected = CASE_ARRAY(double, rows *columns), *tolerance = CASE_ARRAY(double, rows *columns);
    for (int at = 0; at < rows * columns; at += columns)
        (case_says("job", "normalize") ? normalize_row : softmax_row)(ARRAY(input, "matrix", float) + at,
                                                                      columns, expected + at, tolerance + at);
    expect_matrix(answer, "the result", expected, tolerance, rows, columns);
}
