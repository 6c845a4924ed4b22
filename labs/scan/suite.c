/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

void draw_input(Arrays *input) {
    CASE_ALLOWS("job", "sums", "keep");
    Values values = CASE_VALUES({"positive", WHOLE, 1, 7}, {"both signs", WHOLE, -7, 7},
                                {"none positive", WHOLE, -7, 0}, {"in turn", COUNTING, -1, 2});
    DRAW_ARRAY(input, "numbers", int, case_number("n", 0), values);
    *ARRAY_ADD(input, "keep the positive", int, 1) = case_says("job", "keep");
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    const int *numbers = ARRAY(input, "numbers", int);
    int n = ARRAY_COUNT(input, "numbers", int);
    int64_t *expected = CASE_ARRAY(int64_t, n), kept = 0;
    if (case_says("job", "keep")) {
        for (int i = 0; i < n; i++)
            if (numbers[i] > 0) expected[kept++] = numbers[i];
        expect_integers(answer, "how many are kept", &kept, 1);
        expect_integers(answer, "the kept numbers", expected, n);
    } else {
        for (int i = 1; i < n; i++) expected[i] = expected[i - 1] + numbers[i - 1];
        expect_integers(answer, "the sums", expected, n);
    }
}
