/* The inputs and the reference answers of the lab's cases. A case has as many blocks as ranks. */
#include "suite/suite.h"

#include <inttypes.h>

static const char *const functions[] = {"pass_right", "ring_sum", "grand_total"};

static bool tries(const char *function) { return case_says("tries", function) || case_says("tries", "all"); }

void draw_input(Arrays *input) {
    CASE_ALLOWS("tries", "pass_right", "ring_sum", "grand_total", "all");
    int count = case_number("blocks", 1) * case_number("n", 0),
        *blocks = ARRAY_ADD(input, "blocks", int, count);
    for (int i = 0; i < count; i++) blocks[i] = draw_integer(1, case_number("largest", 999));
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (tries(functions[i])) arrays_add(input, functions[i], 1);
}

static void expect_on_rank(const Arrays *answer, const char *name, int rank, const int64_t *expected, int n) {
    ck_assert_msg(ARRAY_COUNT(answer, name, int) == case_number("blocks", 1) * n, "the answer lacks %s",
                  name);
    const int *actual = ARRAY(answer, name, int) + rank * n;
    for (int i = 0; i < n; i++)
        ck_assert_msg(actual[i] == expected[i], "on rank %d, %s[%d] is %d, and should be %" PRId64, rank,
                      name, i, actual[i], expected[i]);
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    int ranks = case_number("blocks", 1), n = case_number("n", 0);
    int64_t *blocks = CASE_ARRAY(int64_t, ranks * n), *total = CASE_ARRAY(int64_t, n), sum = 0;
    for (int i = 0; i < ranks * n; i++) {
        blocks[i] = ARRAY(input, "blocks", int)[i];
        total[i % n] += blocks[i];
        sum += blocks[i];
    }
    for (int rank = 0; rank < ranks; rank++) {
        if (tries("pass_right"))
            expect_on_rank(answer, "from_left", rank, blocks + (rank + ranks - 1) % ranks * n, n);
        if (tries("ring_sum")) expect_on_rank(answer, "total", rank, total, n);
    }
    if (tries("grand_total")) expect_integers(answer, "the grand total", &sum, 1);
}
