/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

/* In a "repeating" input, A's rows repeat with one period and B's columns with another. So C has few
 * different elements, and the CPU can check all of a large product. Its numbers are small and whole, so every
 * sum is exact. */
enum { ROW_PERIOD = 11, COLUMN_PERIOD = 13 };

void draw_input(Arrays *input) {
    CASE_ALLOWS("shape", "random", "repeating");
    Values values = CASE_VALUES({"whole", WHOLE, 1, 9}, {"fractions", REAL, -4, 4});
    int m = case_number("m", 0), n = case_number("n", 1),
        k = *ARRAY_ADD(input, "k", int, 1) = case_number("k", 1);
    DRAW_ARRAY(input, "A", float, m *k, values);
    DRAW_ARRAY(input, "B", float, k *n, values);
    if (!case_says("shape", "repeating")) return;
    float *a = ARRAY(input, "A", float), *b = ARRAY(input, "B", float);
    for (int i = ROW_PERIOD * k; i < m * k; i++) a[i] = a[i - ROW_PERIOD * k];
    for (int i = 0; i < k * n; i++) b[i] = i % n < COLUMN_PERIOD ? b[i] : b[i - COLUMN_PERIOD];
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    const float *a = ARRAY(input, "A", float), *b = ARRAY(input, "B", float);
    int m = case_number("m", 0), n = case_number("n", 1), k = case_number("k", 1);
    bool repeats = case_says("shape", "repeating");
    double *c = CASE_ARRAY(double, m *n), *tolerance = CASE_ARRAY(double, m *n);
    for (int cell = 0; cell < m * n; cell++) {
        int like = repeats ? cell / n % ROW_PERIOD * n + cell % n % COLUMN_PERIOD : cell;
        Sum sum = {0};
        for (int i = 0; i < k && like == cell; i++)
            sum_add(&sum, (double)a[cell / n * k + i] * b[i * n + cell % n]);
        c[cell] = like == cell ? sum.value : c[like];
        if (!repeats) tolerance[cell] = summation_error(k, sum.magnitude, FLT_EPSILON);
    }
    expect_matrix(answer, "C", c, tolerance, m, n);
}
