/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { HOTTEST = 100 };

static double draw_cell(int row, bool hot_top, bool cold_top) {
    if (hot_top) return row == 0 ? draw_real(90, HOTTEST) : 0;
    if (cold_top) return row == 0 ? draw_real(0, 10) : HOTTEST;
    return draw_real(0, HOTTEST);
}

void draw_input(Arrays *input) {
    CASE_ALLOWS("start", "random", "hot top", "cold top");
    int width = case_number("columns", 1) + 2, cells = (case_number("rows", 1) + 2) * width;
    *ARRAY_ADD(input, "columns", int, 1) = width - 2;
    *ARRAY_ADD(input, "most steps", int, 1) = case_number("steps", 0);
    *ARRAY_ADD(input, "tolerance", double, 1) = case_number("tolerance", 0);
    double *plate = ARRAY_ADD(input, "plate", double, cells);
    bool hot_top = case_says("start", "hot top"), cold_top = case_says("start", "cold top");
    for (int i = 0; i < cells; i++) plate[i] = draw_cell(i / width, hot_top, cold_top);
}

/* Leaves the new values in `owned` as well, and returns the largest change. */
static double reference_step(double *plate, double *owned, int rows, int columns) {
    int width = columns + 2;
    double change = 0;
    for (int i = 0; i < rows * columns; i++) {
        const double *cell = &plate[(i / columns + 1) * width + i % columns + 1];
        owned[i] = (cell[-width] + cell[width] + cell[-1] + cell[1]) / 4;
        change = fmax(change, fabs(owned[i] - *cell));
    }
    for (int row = 0; row < rows; row++)
        memcpy(&plate[(row + 1) * width + 1], &owned[row * columns], (size_t)columns * sizeof(double));
    return change;
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    int rows = case_number("rows", 1), columns = case_number("columns", 1), cells = rows * columns;
    double *plate = ARRAY(input, "plate", double), *owned = HOST_ARRAY(double, cells);
    for (int i = 0; i < cells; i++) owned[i] = plate[(i / columns + 1) * (columns + 2) + i % columns + 1];
    int64_t steps = 0;
    for (bool settled = false; !settled && steps < case_number("steps", 0); steps++)
        settled = reference_step(plate, owned, rows, columns) < case_number("tolerance", 0);

    /* A mean never enlarges an error, so each step adds only its own rounding. */
    double *tolerance = HOST_ARRAY(double, cells);
    for (int i = 0; i < cells; i++) tolerance[i] = (double)steps * summation_error(5, HOTTEST, DBL_EPSILON);
    expect_matrix(answer, "plate", owned, tolerance, rows, columns);
    expect_integers(answer, "the number of steps", &steps, 1);
    free(tolerance);
    free(owned);
}
