/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

#include <limits.h>

enum { LONGEST_ENTRY = 16 };

static int draw_number(void) {
    if (case_says("values", "large")) return draw_integer(INT_MAX / 2, INT_MAX);
    if (case_says("values", "negative")) return draw_integer(INT_MIN, -1);
    return draw_integer(1, 999);
}

/* What comes before number i. A file in the usual layout starts with a blank line. */
static const char *draw_gap(int i) {
    static const char *const untidy[] = {" ", "\t", "\r\n", "\n\n", "  "};
    if (case_says("layout", "untidy")) return untidy[draw_integer(0, 4)];
    if (case_says("layout", "one line")) return i > 0 ? " " : "";
    if (case_says("layout", "a number on line 1")) return i > 0 ? "\n" : "";
    return "\n";
}

void draw_input(Arrays *input) {
    CASE_ALLOWS("values", "small", "large", "negative");
    CASE_ALLOWS("layout", "usual", "untidy", "one line", "a number on line 1");
    int n = case_number("n", 0), length = 0;
    int *numbers = ARRAY_ADD(input, "numbers", int, n);
    char *text = CASE_ARRAY(char, (n + 1) * LONGEST_ENTRY);
    for (int i = 0; i < n; i++) {
        numbers[i] = draw_number();
        length += sprintf(text + length, "%s%d", draw_gap(i), numbers[i]);
    }
    if (!case_says("layout", "untidy")) text[length++] = '\n';
    ARRAY_PUT(input, "text", char, text, length);
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    int64_t count = ARRAY_COUNT(input, "numbers", int), sum = 0;
    for (int i = 0; i < count; i++) sum += ARRAY(input, "numbers", int)[i];
    expect_integers(answer, "the count", &count, 1);
    expect_integers(answer, "the sum", &sum, 1);
}
