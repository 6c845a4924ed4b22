/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

void draw_input(Arrays *input) {
    Values values = CASE_VALUES({"whole", WHOLE, 1, 50}, {"fractions", REAL, -1, 4},
                                {"counting", COUNTING, 1, 7}, {"signed", WHOLE, -100, 100});
    DRAW_ARRAY(input, "values", float, case_number("n", 0), values);
    *ARRAY_ADD(input, "segments", int, 1) = case_number("segments", 1);
}

/* Whole numbers add exactly in a float while their sums stay below 2^24, so one lost element shows. With both
 * signs, the sums stay that small for any length. */
static void reference_sums(const float *values, int n, int segments, double *sums, double *tolerance) {
    for (int s = 0; s < segments; s++) {
        Sum sum = {0};
        for (int i = 0; i < n / segments + (s < n % segments); i++) sum_add(&sum, *values++);
        bool exact = case_says("values", "signed") ||
                     (!case_says("values", "fractions") && sum.magnitude < 1 << FLT_MANT_DIG);
        sums[s] = sum.value;
        tolerance[s] = exact ? 0 : summation_error(sum.terms, sum.magnitude, FLT_EPSILON);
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

    double *sums = CASE_ARRAY(double, segments), *tolerance = CASE_ARRAY(double, segments);
    reference_sums(ARRAY(input, "values", float), case_number("n", 0), segments, sums, tolerance);
    for (int s = 0; s < segments && call_failed; s++)
        ck_assert_msg(fabs(ARRAY(answer, "sums", double)[s] - sums[s]) <= tolerance[s],
                      "a CUDA call failed, but segmented_sum returned cudaSuccess, with wrong sums");
    expect_doubles(answer, "sums", sums, tolerance, segments);
}
