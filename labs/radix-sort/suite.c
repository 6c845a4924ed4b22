/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

#include <limits.h>

enum { BITS = 8, DIGITS = 1 << BITS };

void draw_input(Arrays *input) {
    Values values = CASE_VALUES({"small", WHOLE, 0, 999}, {"few", WHOLE, 0, 3},
                                {"both signs", WHOLE, -999, 999}, {"large", WHOLE, 0, INT_MAX},
                                {"greatest", WHOLE, INT_MAX - 2, INT_MAX}, {"any", WHOLE, INT_MIN, INT_MAX});
    DRAW_ARRAY(input, "keys", int, case_number("n", 0), values);
}

/* qsort would take too long over a benchmark's input. A pair is one word, with its key in the upper half. */
static void sort_by_digit(const uint64_t *from, uint64_t *to, int n, int shift) {
    int next[DIGITS + 1] = {0};
    for (int i = 0; i < n; i++) next[(from[i] >> shift) % DIGITS + 1]++;
    for (int digit = 1; digit < DIGITS; digit++) next[digit] += next[digit - 1];
    for (int i = 0; i < n; i++) to[next[(from[i] >> shift) % DIGITS]++] = from[i];
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    const int *keys = ARRAY(input, "keys", int);
    int n = ARRAY_COUNT(input, "keys", int);
    uint64_t *pairs = CASE_ARRAY(uint64_t, n), *spare = CASE_ARRAY(uint64_t, n);
    for (int i = 0; i < n; i++) pairs[i] = (uint64_t)((int64_t)keys[i] - INT_MIN) << 32 | (uint64_t)i;
    for (int shift = 32; shift < 64; shift += 2 * BITS) {
        sort_by_digit(pairs, spare, n, shift);
        sort_by_digit(spare, pairs, n, shift + BITS);
    }
    int64_t *expected = CASE_ARRAY(int64_t, n);
    for (int i = 0; i < n; i++) expected[i] = (int64_t)(pairs[i] >> 32) + INT_MIN;
    expect_integers(answer, "the keys", expected, n);
    for (int i = 0; i < n; i++) expected[i] = -(int64_t)(uint32_t)pairs[i];
    expect_integers(answer, "the values", expected, n);
}
