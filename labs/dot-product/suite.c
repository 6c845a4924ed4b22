/* The inputs and the reference answer of the lab's cases. */
#include "suite/suite.h"

#include <float.h>
#include <math.h>

static void draw_vector(Arrays *input, const char *name) {
    int n = case_number("n", 0);
    bool counting = case_says("values", "counting"), large = case_says("values", "large"),
         fractions = case_says("values", "fractions");
    double *items = ARRAY_ADD(input, name, double, n);
    for (int i = case_number("zeros", 0); i < n; i++)
        items[i] = counting    ? i + 1
                   : large     ? draw_integer(50000, 1000000)
                   : fractions ? draw_real(-4, 4)
                               : draw_integer(1, 999);
}

void draw_input(Arrays *input) {
    CASE_ALLOWS("values", "whole", "counting", "large", "fractions");
    draw_vector(input, "a");
    draw_vector(input, "b");
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    const double *a = ARRAY(input, "a", double), *b = ARRAY(input, "b", double);
    int n = ARRAY_COUNT(input, "a", double);
    double dot = 0, magnitude = 0;
    for (int i = 0; i < n; i++) {
        dot += a[i] * b[i];
        magnitude += fabs(a[i] * b[i]);
    }
    double tolerance = summation_error(n, magnitude, DBL_EPSILON);
    expect_doubles(answer, "the dot product", &dot, &tolerance, 1);
}
