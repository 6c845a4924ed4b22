/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

static void draw_array(Arrays *input, const char *name, int count) {
    float *items = ARRAY_ADD(input, name, float, count);
    for (int i = 0; i < count; i++)
        items[i] = (float)(case_says("values", "fractions") ? draw_real(-4, 4) : draw_integer(1, 999));
}

void draw_input(Arrays *input) {
    CASE_ALLOWS("values", "whole", "fractions");
    draw_array(input, "a", case_number("n", 0));
    draw_array(input, "b", case_number("n", 0));
}

/* One addition rounds in the same way on every processor, so there is no tolerance. */
void judge_answer(const Arrays *input, const Arrays *answer) {
    const float *a = ARRAY(input, "a", float), *b = ARRAY(input, "b", float);
    int n = case_number("n", 0);
    double *c = HOST_ARRAY(double, n), *tolerance = HOST_ARRAY(double, n);
    for (int i = 0; i < n; i++) c[i] = (float)(a[i] + b[i]);
    expect_doubles(answer, "c", c, tolerance, n);
    free(tolerance);
    free(c);
}
