/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

#include <float.h>
#include <math.h>

static void draw_matrix(Arrays *input, const char *name, int count) {
    float *items = ARRAY_ADD(input, name, float, count);
    for (int i = 0; i < count; i++)
        items[i] = (float)(case_says("values", "fractions") ? draw_real(-4, 4) : draw_integer(1, 9));
}

void draw_input(Arrays *input) {
    CASE_ALLOWS("values", "whole", "fractions");
    int k = *ARRAY_ADD(input, "k", int, 1) = case_number("k", 1);
    draw_matrix(input, "A", case_number("m", 0) * k);
    draw_matrix(input, "B", k * case_number("n", 1));
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    const float *a = ARRAY(input, "A", float), *b = ARRAY(input, "B", float);
    int m = case_number("m", 0), n = case_number("n", 1), k = case_number("k", 1);
    double *c = HOST_ARRAY(double, m *n), *tolerance = HOST_ARRAY(double, m *n);
    for (int cell = 0; cell < m * n; cell++) {
        double magnitude = 0;
        for (int i = 0; i < k; i++) {
            double product = (double)a[cell / n * k + i] * b[i * n + cell % n];
            c[cell] += product;
            magnitude += fabs(product);
        }
        tolerance[cell] = summation_error(k, magnitude, FLT_EPSILON);
    }
    expect_matrix(answer, "C", c, tolerance, m, n);
    free(tolerance);
    free(c);
}
