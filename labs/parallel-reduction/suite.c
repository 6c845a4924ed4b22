/* The inputs and the reference answer of the lab's cases. */
#include "suite/suite.h"

void draw_input(Arrays *input) {
    Values values = CASE_VALUES({"whole", WHOLE, 1, 50}, {"small", WHOLE, 0, 2}, {"fractions", REAL, -1, 4},
                                {"ones", COUNTING, 1, 1}, {"signed", WHOLE, -100, 100});
    DRAW_ARRAY(input, "values", float, case_number("n", 0), values);
}

/* Whole numbers add exactly in a float, in any order, while their sums stay below 2^24. So one lost element
 * shows. With both signs, the sums stay that small for any length. */
void judge_answer(const Arrays *input, const Arrays *answer) {
    const float *values = ARRAY(input, "values", float);
    Sum sum = {0};
    for (int i = 0, n = case_number("n", 0); i < n; i++) sum_add(&sum, values[i]);
    bool exact = case_says("values", "signed") ||
                 (!case_says("values", "fractions") && sum.magnitude < 1 << FLT_MANT_DIG);
    expect_sums(answer, "the sum", &sum, exact ? 0 : FLT_EPSILON, 1);
}
