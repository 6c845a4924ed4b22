/* Draws each case's input, and judges its answer. The kit's suite/suite.h lists the tools. */
#include "suite/suite.h"

void draw_input(Arrays *input) {
    DRAW_ARRAY(input, "numbers", int, case_number("n", 0), CASE_VALUES({"small", WHOLE, -99, 99}));
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    const int *numbers = ARRAY(input, "numbers", int);
    int64_t sum = 0;
    for (int i = 0; i < ARRAY_COUNT(input, "numbers", int); i++) sum += (int64_t)numbers[i] * numbers[i];
    expect_integers(answer, "the sum", &sum, 1);
}
