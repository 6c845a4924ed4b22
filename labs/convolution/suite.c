/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

#include "filter.h"

enum { WHITE = 255 };

void draw_input(Arrays *input) {
    CASE_ALLOWS("pixels", "floats", "bytes");
    bool as_bytes = case_says("pixels", "bytes");
    int columns = *ARRAY_ADD(input, "columns", int, 1) = case_number("columns", 1);
    DRAW_ARRAY(input, "picture", float, case_number("rows", 1) * columns,
               ((Values){"", as_bytes ? WHOLE : REAL, 0, WHITE}));
    DRAW_ARRAY(input, "weights", float, SIDE *SIDE,
               CASE_VALUES({"blurring", REAL, 0.01, 0.07}, {"both signs", REAL, -0.5, 0.56}));
    *ARRAY_ADD(input, "as bytes", int, 1) = as_bytes;
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    const float *picture = ARRAY(input, "picture", float), *weights = ARRAY(input, "weights", float);
    int columns = *ARRAY(input, "columns", int), rows = ARRAY_COUNT(input, "picture", float) / columns;
    double *expected = CASE_ARRAY(double, rows *columns), magnitude = 0;
    for (int row = 0; row < rows; row++)
        for (int i = 0; i < SIDE * SIDE; i++) {
            int from = row + i / SIDE - RADIUS, shift = i % SIDE - RADIUS,
                end = shift > 0 ? columns - shift : columns;
            if (from < 0 || from >= rows) continue;
            for (int column = shift < 0 ? -shift : 0; column < end; column++)
                expected[row * columns + column] +=
                    (double)weights[i] * picture[from * columns + column + shift];
        }
    for (int i = 0; i < SIDE * SIDE; i++) magnitude += WHITE * fabsf(weights[i]);
    bool as_bytes = *ARRAY(input, "as bytes", int);
    double error = summation_error(SIDE * SIDE, magnitude, FLT_EPSILON);
    for (int i = 0; i < rows * columns && as_bytes; i++) {
        double sum = fmin(fmax(expected[i], 0), WHITE);
        expected[i] = fabs(sum - rint(sum)) < 0.5 - error ? rint(sum) : sum; /* a tie may go either way */
    }
    expect_within(answer, "the result", expected, error + (as_bytes ? 0.5 : 0), rows, columns);
}
