/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

enum { HOTTEST = 100 };

static double draw_cell(int row, bool hot_top, int cold_row) {
    if (hot_top) return row == 0 ? draw_real(90, HOTTEST) : 0;
    if (cold_row >= 0) return row == cold_row ? draw_real(0, 10) : HOTTEST;
    return draw_real(0, HOTTEST);
}

/* So small that no step meets it, though the code must still look. */
static const double never_met = 1e-300;

/* A square plate whose future is known, at any size. It is a slope from a hot top to a cold bottom, which no
 * step changes, plus two waves, each of which a step only shrinks by a factor. `border` is 1 to fill in the
 * border too. */
static void fill_with_waves(double *cells, int n, int64_t steps, int border) {
    static const int waves[][2] = {{1, 2}, {4, 5}}; /* half-periods down and across */
    double angle = M_PI / (n + 1), *sines = CASE_ARRAY(double, 2 * (n + 2));
    for (int column = 1; column <= n; column++)
        for (int w = 0; w < 2; w++) sines[2 * column + w] = sin(waves[w][1] * angle * column);
    for (int row = 1 - border; row <= n + border; row++) {
        double heights[2];
        for (int w = 0; w < 2; w++) {
            double down = waves[w][0] * angle, across = waves[w][1] * angle;
            heights[w] = 15 * pow((cos(down) + cos(across)) / 2, (double)steps) * sin(down * row);
        }
        for (int column = 1 - border; column <= n + border; column++)
            *cells++ = 80 - 60.0 * row / (n + 1) + heights[0] * sines[2 * column] +
                       heights[1] * sines[2 * column + 1];
    }
}

void draw_input(Arrays *input) {
    CASE_ALLOWS("start", "random", "hot top", "cold top", "cold bottom", "waves");
    int width = case_number("columns", 1) + 2, cells = (case_number("rows", 1) + 2) * width;
    *ARRAY_ADD(input, "columns", int, 1) = width - 2;
    *ARRAY_ADD(input, "most steps", int, 1) = case_number("steps", 0);
    bool waves = case_says("start", "waves");
    *ARRAY_ADD(input, "tolerance", double, 1) = waves ? never_met : case_number("tolerance", 0);
    double *plate = ARRAY_ADD(input, "plate", double, cells);
    bool hot_top = case_says("start", "hot top");
    int cold_row = case_says("start", "cold top")      ? 0
                   : case_says("start", "cold bottom") ? cells / width - 1
                                                       : -1;
    for (int i = 0; i < cells && !waves; i++) plate[i] = draw_cell(i / width, hot_top, cold_row);
    if (waves) fill_with_waves(plate, width - 2, 0, 1);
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

/* Where a tolerance can be met, the number of steps is taken on trust. */
static void judge_waves(const Arrays *input, const Arrays *answer, int n) {
    int64_t steps = *ARRAY(input, "tolerance", double) > never_met
                        ? *ARRAY(answer, "the number of steps", int64_t)
                        : case_number("steps", 0);
    double *exact = CASE_ARRAY(double, n *n);
    fill_with_waves(exact, n, steps, 0);
    expect_within(answer, "plate", exact, 4 * ((double)steps + 4) * DBL_EPSILON * HOTTEST, n, n);
    expect_integers(answer, "the number of steps", &steps, 1);
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    int rows = case_number("rows", 1), columns = case_number("columns", 1), cells = rows * columns;
    if (case_says("start", "waves")) {
        judge_waves(input, answer, rows);
        return;
    }
    double *plate = ARRAY(input, "plate", double), *owned = CASE_ARRAY(double, cells);
    for (int i = 0; i < cells; i++) owned[i] = plate[(i / columns + 1) * (columns + 2) + i % columns + 1];
    int64_t steps = 0;
    for (bool settled = false; !settled && steps < case_number("steps", 0); steps++)
        settled = reference_step(plate, owned, rows, columns) < case_number("tolerance", 0);

    /* A mean never enlarges an error, so each step adds only its own rounding. */
    expect_within(answer, "plate", owned, (double)steps * summation_error(5, HOTTEST, DBL_EPSILON), rows,
                  columns);
    expect_integers(answer, "the number of steps", &steps, 1);
}
