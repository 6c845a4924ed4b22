/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

#include "histogram.h"

void draw_input(Arrays *input) {
    CASE_ALLOWS("spread", "even", "skewed");
    Values values =
        CASE_VALUES({"letters", WHOLE, 'a', 'z'}, {"any", WHOLE, 0, BINS - 1}, {"zeros", WHOLE, 0, 0});
    int n = case_number("n", 0);
    char *bytes = ARRAY_ADD(input, "bytes", char, n);
    bool skewed = case_says("spread", "skewed");
    for (int i = 0; i < n; i++)
        bytes[i] = (char)(skewed && draw_integer(0, 7) > 0 ? ' ' : (int)draw_value(values, i));
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    const unsigned char *bytes = ARRAY(input, "bytes", unsigned char);
    int64_t counts[BINS] = {0};
    for (int i = 0, n = ARRAY_COUNT(input, "bytes", char); i < n; i++) counts[bytes[i]]++;
    expect_integers(answer, "the counts", counts, BINS);
}
