/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

#include "farm.h"

/* Evenly spaced, and shifted a little by the seed. */
static void draw_axis(Arrays *input, const char *name, int count, double from, double to) {
    float *parts = ARRAY_ADD(input, name, float, count);
    double shift = draw_real(-0.005, 0.005);
    for (int i = 0; i < count; i++) parts[i] = (float)(from + shift + (to - from) * (i + 0.5) / count);
}

void draw_input(Arrays *input) {
    CASE_ALLOWS("view", "whole", "upper half");
    bool is_half = case_says("view", "upper half");
    draw_axis(input, "real parts", case_number("columns", 1), is_half ? -0.8 : -2, is_half ? 0.4 : 0.6);
    draw_axis(input, "imaginary parts", case_number("rows", 0), is_half ? 1 : 1.2, is_half ? 0 : -1.4);
    *ARRAY_ADD(input, "most steps", int, 1) = case_number("steps", 60);
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    const float *real = ARRAY(input, "real parts", float),
                *imaginary = ARRAY(input, "imaginary parts", float);
    int rows = case_number("rows", 0), columns = case_number("columns", 1),
        most_steps = case_number("steps", 60);
    double *shades = CASE_ARRAY(double, rows *columns);
    for (int i = 0; i < rows * columns; i++)
        shades[i] = shade_of(real[i % columns], imaginary[i / columns], most_steps);
    expect_within(answer, "the shades", shades, 0, rows, columns);
}
