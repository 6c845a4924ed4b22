/* The inputs and the reference answer of the lab's cases. */
#include "suite/suite.h"

void draw_input(Arrays *input) {
    Values values = CASE_VALUES({"whole", WHOLE, 1, 999}, {"fractions", REAL, -4, 4},
                                {"counting", COUNTING, 1, INT32_MAX});
    DRAW_ARRAY(input, "a", double, case_number("n", 0), values);
    DRAW_ARRAY(input, "b", double, case_number("n", 0), values);
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    const double *a = ARRAY(input, "a", double), *b = ARRAY(input, "b", double);
    Sum dot = {0};
    for (int i = 0, n = case_number("n", 0); i < n; i++) sum_add(&dot, a[i] * b[i]);
    expect_sums(answer, "the dot product", &dot, DBL_EPSILON, 1);
}
