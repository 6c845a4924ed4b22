/* The inputs and the reference answer of the lab's cases. */
#include "suite/suite.h"

#include <float.h>
#include <math.h>

void draw_input(Arrays *input) {
    CASE_ALLOWS("values", "whole", "fractions");
    int n = case_number("n", 0);
    for (const char *const *name = (const char *[]){"a", "b", NULL}; *name; name++) {
        double *vector = ARRAY_ADD(input, *name, double, n);
        for (int i = 0; i < n; i++)
            vector[i] = case_says("values", "fractions") ? draw_real(-4, 4) : draw_integer(1, 999);
    }
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    int n = case_number("n", 0);
    double dot = 0, magnitude = 0;
    for (int i = 0; i < n; i++) {
        double product = ARRAY(input, "a", double)[i] * ARRAY(input, "b", double)[i];
        dot += product;
        magnitude += fabs(product);
    }
    expect_doubles(answer, "the dot product", &dot, &(double){summation_error(n, magnitude, DBL_EPSILON)}, 1);
}
