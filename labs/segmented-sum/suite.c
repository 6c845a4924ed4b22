/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

#include <float.h>
#include <math.h>

/* Whole numbers whose sum stays below 2^24 add exactly in a float, so one lost element shows. */
enum { LARGEST_WHOLE = 50 };

void draw_input(Arrays *input) {
    CASE_ALLOWS("values", "whole", "fractions");
    int n = case_number("n", 0);
    float *values = ARRAY_ADD(input, "values", float, n);
    bool fractions = case_says("values", "fractions");
    for (int i = 0; i < n; i++)
        values[i] = (float)(fractions ? draw_real(-1, 4) : draw_integer(1, LARGEST_WHOLE));
    *ARRAY_ADD(input, "segments", int, 1) = case_number("segments", 1);
}

static void reference_sums(const float *values, int n, int segments, double *sums, double *tolerance) {
    for (int s = 0; s < segments; s++) {
        int length = n / segments + (s < n % segments);
        double magnitude = 0;
        for (int i = 0; i < length; i++, values++) {
            sums[s] += *values;
            magnitude += fabsf(*values);
        }
        bool exact = !case_says("values", "fractions") && magnitude < 1 << FLT_MANT_DIG;
        tolerance[s] = exact ? 0 : summation_error(length, magnitude, FLT_EPSILON);
    }
}

/* After a call was made to fail, an error is the right answer. So are the right sums: trying again with a
 * smaller allocation, for one, is honest. */
void judge_answer(const Arrays *input, const Arrays *answer) {
    int segments = case_number("segments", 1), error_size = ARRAY_COUNT(answer, "error", char);
    ck_assert_msg(error_size > 0 && ARRAY_COUNT(answer, "failed calls", int) == 1 &&
                      ARRAY_COUNT(answer, "sums", double) == segments,
                  "the answer is not whole");
    bool call_failed = *ARRAY(answer, "failed calls", int) > 0, gave_error = error_size > 1;
    if (call_failed && gave_error) return;
    ck_assert_msg(!gave_error, "segmented_sum returned %.*s, and should have succeeded", error_size,
                  ARRAY(answer, "error", char));

    double *sums = HOST_ARRAY(double, segments), *tolerance = HOST_ARRAY(double, segments);
    reference_sums(ARRAY(input, "values", float), case_number("n", 0), segments, sums, tolerance);
    for (int s = 0; s < segments && call_failed; s++)
        ck_assert_msg(fabs(ARRAY(answer, "sums", double)[s] - sums[s]) <= tolerance[s],
                      "a CUDA call failed, but segmented_sum returned cudaSuccess, with wrong sums");
    expect_doubles(answer, "sums", sums, tolerance, segments);
    free(tolerance);
    free(sums);
}
