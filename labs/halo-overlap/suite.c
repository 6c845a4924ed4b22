/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

enum { HOTTEST = 100 };

void draw_input(Arrays *input) {
    int columns = *ARRAY_ADD(input, "columns", int, 1) = case_number("columns", 1);
    *ARRAY_ADD(input, "steps", int, 1) = case_number("steps", 0);
    DRAW_ARRAY(input, "plate", float, (case_number("rows", 1) + 2) * (columns + 2),
               ((Values){"", REAL, 0, HOTTEST}));
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    int rows = case_number("rows", 1), columns = case_number("columns", 1), steps = case_number("steps", 0),
        width = columns + 2;
    const float *start = ARRAY(input, "plate", float);
    double *plate = CASE_ARRAY(double, (rows + 2) * width), *owned = CASE_ARRAY(double, rows *columns);
    for (int i = 0; i < (rows + 2) * width; i++) plate[i] = start[i];
    for (int step = 0; step < steps; step++) {
        for (int row = 0; row < rows; row++)
            for (int column = 0; column < columns; column++) {
                const double *cell = &plate[(row + 1) * width + column + 1];
                owned[row * columns + column] = (cell[-width] + cell[width] + cell[-1] + cell[1]) / 4;
            }
        for (int row = 0; row < rows; row++)
            memcpy(&plate[(row + 1) * width + 1], &owned[row * columns], (size_t)columns * sizeof(double));
    }
    for (int row = 0; row < rows; row++)
        memcpy(&owned[row * columns], &plate[(row + 1) * width + 1], (size_t)columns * sizeof(double));
    /* A mean never enlarges an error, so each step adds only its own rounding. */
    expect_within(answer, "plate", owned, steps * summation_error(5, HOTTEST, FLT_EPSILON), rows, columns);
}
