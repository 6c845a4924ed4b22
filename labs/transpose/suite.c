/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

enum { BAND = 16 }; /* rows that the reference turns together, for the sake of the CPU's caches */

void draw_input(Arrays *input) {
    int columns = *ARRAY_ADD(input, "columns", int, 1) = case_number("columns", 1);
    DRAW_ARRAY(input, "matrix", float, case_number("rows", 0) * columns,
               CASE_VALUES({"whole", WHOLE, 1, 999}, {"fractions", REAL, -1, 1}));
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    const float *matrix = ARRAY(input, "matrix", float);
    int rows = case_number("rows", 0), columns = case_number("columns", 1), width = rows, height = columns;
    double *turned = CASE_ARRAY(double, rows *columns);
    for (int top = 0; top < rows; top += BAND)
        for (int column = 0; column < columns; column++)
            for (int row = top; row < top + BAND && row < rows; row++)
                turned[column * rows + row] = matrix[row * columns + column];
    expect_within(answer, "the transpose", turned, 0, height, width);
}
