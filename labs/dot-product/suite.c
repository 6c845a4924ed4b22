/* The inputs and the reference answer of the lab's cases. */
#include "suite/suite.h"

static void draw_vector(Arrays *input, const char *name, Values values) {
    int n = case_number("n", 0);
    double *items = ARRAY_ADD(input, name, double, n);
    for (int i = case_number("zeros", 0); i < n; i++) items[i] = draw_value(values, i);
}

void draw_input(Arrays *input) {
    Values values = CASE_VALUES({"whole", WHOLE, 1, 999}, {"counting", COUNTING, 1, INT32_MAX},
                                {"large", WHOLE, 50000, 1000000}, {"fractions", REAL, -4, 4},
                                {"signed", WHOLE, -100000, 100000});
    draw_vector(input, "a", values);
    draw_vector(input, "b", values);
}

/* Whole numbers of both signs keep their sums small, so they add exactly at any length. */
void judge_answer(const Arrays *input, const Arrays *answer) {
    const double *a = ARRAY(input, "a", double), *b = ARRAY(input, "b", double);
    Sum dot = {0};
    for (int i = 0, n = case_number("n", 0); i < n; i++) sum_add(&dot, a[i] * b[i]);
    expect_sums(answer, "the dot product", &dot, case_says("values", "signed") ? 0 : DBL_EPSILON, 1);
}
