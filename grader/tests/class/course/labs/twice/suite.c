#include "suite/suite.h"

void draw_input(Arrays *input) {
    *ARRAY_ADD(input, "number", int, 1) = draw_integer(1, 1000000);
    *ARRAY_ADD(input, "size", int, 1) = case_number("size", 0);
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    double twice = 2.0 * *ARRAY(input, "number", int), tolerance = 0;
    expect_doubles(answer, "twice", &twice, &tolerance, 1);
}
