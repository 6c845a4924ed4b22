/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

#include "halves.h"

/* Of a product with more terms than this, the CPU checks elements that are evenly spread. */
static const double most_terms = 3e8;

static void draw_halves(Arrays *input, const char *name, int count, Values values) {
    float *numbers = ARRAY_ADD(input, name, float, count);
    for (int i = 0; i < count; i++) numbers[i] = as_half_holds_it((float)draw_value(values, i));
}

void draw_input(Arrays *input) {
    Values values =
        CASE_VALUES({"whole", WHOLE, 1, 9}, {"fractions", REAL, -1, 1}, {"hundreds", WHOLE, 200, 300});
    int k = *ARRAY_ADD(input, "k", int, 1) = case_number("k", 1);
    draw_halves(input, "X", case_number("m", 0) * k, values);
    draw_halves(input, "W", case_number("n", 1) * k, values);
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    const float *x = ARRAY(input, "X", float), *w = ARRAY(input, "W", float);
    int m = case_number("m", 0), n = case_number("n", 1), k = case_number("k", 1);
    int spacing = (int)((double)m * n * k / most_terms) | 1;
    double *y = CASE_ARRAY(double, m *n), *tolerance = CASE_ARRAY(double, m *n);
    for (int cell = 0; cell < m * n; cell++) tolerance[cell] = DBL_MAX;
    for (int cell = 0; cell < m * n; cell += spacing) {
        Sum sum = {0};
        for (int i = 0; i < k; i++) sum_add(&sum, (double)x[cell / n * k + i] * w[cell % n * k + i]);
        y[cell] = sum.value;
        tolerance[cell] = summation_error(k, sum.magnitude, 2 * FLT_EPSILON); /* tensor cores round down */
    }
    expect_matrix(answer, "Y", y, tolerance, m, n);
}
