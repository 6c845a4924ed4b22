/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

#include <float.h>
#include <math.h>

static void draw_array(Arrays *input, const char *name, int count) {
    double *items = ARRAY_ADD(input, name, double, count);
    bool fractions = case_says("values", "fractions");
    for (int i = 0; i < count; i++) items[i] = fractions ? draw_real(-4, 4) : draw_integer(1, 99);
}

void draw_input(Arrays *input) {
    CASE_ALLOWS("values", "whole", "fractions");
    draw_array(input, "matrix", case_number("rows", 0) * case_number("columns", 1));
    draw_array(input, "x", case_number("columns", 1));
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    const double *matrix = ARRAY(input, "matrix", double), *x = ARRAY(input, "x", double);
    int rows = case_number("rows", 0), columns = case_number("columns", 1);
    double *y = HOST_ARRAY(double, rows), *tolerance = HOST_ARRAY(double, rows);
    for (int row = 0; row < rows; row++) {
        double magnitude = 0;
        for (int column = 0; column < columns; column++) {
            double product = matrix[row * columns + column] * x[column];
            y[row] += product;
            magnitude += fabs(product);
        }
        tolerance[row] = summation_error(columns, magnitude, DBL_EPSILON);
    }
    expect_doubles(answer, "y", y, tolerance, rows);
    free(tolerance);
    free(y);
}
