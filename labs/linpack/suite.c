/* The inputs of the lab's cases. An answer is judged as HPL judges it, by its residual. */
#include "suite/suite.h"

#include "residual.h"

/* Elimination survives a pivot this small only if it never takes one. */
static const double tiny = 1e-20;

static double draw_element(int n, int row, int column) {
    if (case_says("matrix", "strong diagonal")) return row == column ? draw_real(2, 3) * n : draw_real(-1, 1);
    if (case_says("matrix", "heavy top"))
        return row == column ? draw_real(2, 3) : row < column ? draw_real(4, 5) : tiny * draw_real(1, 2);
    if (case_says("matrix", "negative diagonal"))
        return row == column ? draw_real(-2, -1) : tiny * draw_real(1, 2);
    if (case_says("matrix", "one good pivot"))
        return row == column ? draw_real(1, 2) : tiny * draw_real(1, 2);
    return draw_real(-0.5, 0.5);
}

void draw_input(Arrays *input) {
    CASE_ALLOWS("matrix", "random", "strong diagonal", "heavy top", "negative diagonal", "one good pivot");
    CASE_ALLOWS("rows", "in order", "reversed");
    int n = case_number("n", 1);
    *ARRAY_ADD(input, "n", int, 1) = n;
    *ARRAY_ADD(input, "nb", int, 1) = case_number("nb", 1);
    double *system = ARRAY_ADD(input, "system", double, (n + 1) * n);
    bool reversed = case_says("rows", "reversed");
    for (int i = 0; i < n * n; i++) system[i] = draw_element(n, reversed ? n - 1 - i % n : i % n, i / n);
    for (int row = 0; row < n; row++) system[n * n + row] = draw_real(1, 9);
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    int n = *ARRAY(input, "n", int);
    ck_assert_msg(ARRAY_COUNT(answer, "x", double) == n, "the answer lacks the %d values of x", n);
    double residual =
        scaled_residual(stored_element, ARRAY(input, "system", double), n, ARRAY(answer, "x", double));
    ck_assert_msg(!isnan(residual),
                  "x holds an infinity or a NaN (not a number), as after a division by zero");
    ck_assert_msg(residual < RESIDUAL_LIMIT,
                  "x does not solve A x = b: the scaled residual is %.3g, and must be below %d", residual,
                  RESIDUAL_LIMIT);
}
