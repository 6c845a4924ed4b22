/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

void draw_input(Arrays *input) {
    Values values =
        CASE_VALUES({"whole", WHOLE, 1, 99}, {"fractions", REAL, -4, 4}, {"ones", COUNTING, 1, 1});
    DRAW_ARRAY(input, "matrix", double, case_number("rows", 0) * case_number("columns", 1), values);
    DRAW_ARRAY(input, "x", double, case_number("columns", 1), values);
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    const double *matrix = ARRAY(input, "matrix", double), *x = ARRAY(input, "x", double);
    int rows = case_number("rows", 0), columns = case_number("columns", 1);
    Sum *y = CASE_ARRAY(Sum, rows);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            sum_add(&y[row], matrix[row * columns + column] * x[column]);
    expect_sums(answer, "y", y, DBL_EPSILON, rows);
}
