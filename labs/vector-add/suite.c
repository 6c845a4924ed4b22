/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

void draw_input(Arrays *input) {
    Values values = CASE_VALUES({"whole", WHOLE, 1, 999}, {"fractions", REAL, -4, 4});
    DRAW_ARRAY(input, "a", float, case_number("n", 0), values);
    DRAW_ARRAY(input, "b", float, case_number("n", 0), values);
}

/* One addition rounds in the same way on every processor, so there is no tolerance. */
void judge_answer(const Arrays *input, const Arrays *answer) {
    const float *a = ARRAY(input, "a", float), *b = ARRAY(input, "b", float);
    int n = case_number("n", 0);
    double *c = CASE_ARRAY(double, n);
    for (int i = 0; i < n; i++) c[i] = (float)(a[i] + b[i]);
    expect_within(answer, "c", c, 0, 1, n);
}
