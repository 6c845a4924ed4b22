/* The inputs and the reference answer of the lab's cases. */
#include "suite/suite.h"

#include <float.h>
#include <math.h>

/* Whole numbers whose sum stays below 2^24 add exactly in a float, in any order, so one lost element shows.
 */
enum { LARGEST_WHOLE = 50 };

void draw_input(Arrays *input) {
    CASE_ALLOWS("values", "whole", "small", "fractions");
    int n = case_number("n", 0);
    float *values = ARRAY_ADD(input, "values", float, n);
    bool fractions = case_says("values", "fractions"), small = case_says("values", "small");
    for (int i = 0; i < n; i++)
        values[i] = (float)(fractions ? draw_real(-1, 4)
                            : small   ? draw_integer(0, 2)
                                      : draw_integer(1, LARGEST_WHOLE));
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    const float *values = ARRAY(input, "values", float);
    int n = ARRAY_COUNT(input, "values", float);
    double sum = 0, magnitude = 0;
    for (int i = 0; i < n; i++) {
        sum += values[i];
        magnitude += fabsf(values[i]);
    }
    bool exact = !case_says("values", "fractions") && magnitude < 1 << FLT_MANT_DIG;
    double tolerance = exact ? 0 : summation_error(n, magnitude, FLT_EPSILON);
    expect_doubles(answer, "the sum", &sum, &tolerance, 1);
}
