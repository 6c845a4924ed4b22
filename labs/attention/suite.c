/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

#include "attention.h"

/* With more pairs of tokens than this, the CPU checks rows that are evenly spread. */
static const double most_pairs = 4e6;

/* Values are at most 1 in size. A weight that is rounded to a half is off by 2^-11 of itself, in the sum and
 * perhaps in the total too. The rest is for the scores' own rounding. */
static const double allowed_error = 2e-3;

static void draw_halves(Arrays *input, const char *name, int count, Values values) {
    float *numbers = ARRAY_ADD(input, name, float, count);
    for (int i = 0; i < count; i++) numbers[i] = as_half_holds_it((float)draw_value(values, i));
}

void draw_input(Arrays *input) {
    Values values = CASE_VALUES({"small", REAL, -2, 2}, {"large", REAL, -12, 12});
    int tokens = *ARRAY_ADD(input, "tokens", int, 1) = case_number("tokens", 1),
        count = case_number("heads", 0) * tokens * WIDTH;
    draw_halves(input, "queries", count, values);
    draw_halves(input, "keys", count, values);
    draw_halves(input, "values", count, (Values){"", REAL, -1, 1});
    /* The first token sees only itself, and that one score is far below 0. */
    for (int d = 0; d < WIDTH && count > 0 && case_says("values", "large"); d++)
        ARRAY(input, "keys", float)[d] = -ARRAY(input, "queries", float)[d];
}

static void attend_row(const float *query, const float *keys, const float *values, int seen, double *scores,
                       double *out) {
    double most = -INFINITY, total = 0;
    for (int j = 0; j < seen; j++) {
        scores[j] = 0;
        for (int d = 0; d < WIDTH; d++) scores[j] += (double)SCALE * query[d] * keys[j * WIDTH + d];
        most = fmax(most, scores[j]);
    }
    for (int j = 0; j < seen; j++) total += scores[j] = exp(scores[j] - most);
    for (int j = 0; j < seen; j++)
        for (int d = 0; d < WIDTH; d++) out[d] += scores[j] / total * values[j * WIDTH + d];
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    int tokens = case_number("tokens", 1), rows = case_number("heads", 0) * tokens,
        spacing = (int)((double)rows * tokens / 2 / most_pairs) | 1;
    double *expected = CASE_ARRAY(double, rows *WIDTH), *tolerance = CASE_ARRAY(double, rows *WIDTH),
           *scores = CASE_ARRAY(double, tokens);
    for (int i = 0; i < rows * WIDTH; i++) tolerance[i] = i / WIDTH % spacing ? DBL_MAX : allowed_error;
    for (int row = 0; row < rows; row += spacing) {
        int head = row / tokens * tokens * WIDTH;
        attend_row(ARRAY(input, "queries", float) + row * WIDTH, ARRAY(input, "keys", float) + head,
                   ARRAY(input, "values", float) + head, row % tokens + 1, scores, expected + row * WIDTH);
    }
    expect_matrix(answer, "the result", expected, tolerance, rows, WIDTH);
}
