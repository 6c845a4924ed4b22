/* Comparing a whole program's output with what is expected. */
#include "clinic/judge/output.h"
#include "tests/harness/test.h"

static const struct {
    const char *expected, *actual;
    double tolerance;
    const char *why; /* NULL if they match */
} pairs[] = {
    {"mean: 4.5\n", "mean: 4.500000000", 0, NULL},
    {"a = 1, b=[2,3]\n\n", "\r\n  a=1.0 ,\tb = [ 2, 3e0 ] \r\n", 0, NULL},
    {"0", "-0.000", 0, NULL},
    {"1000000", "1000009", 1e-5, NULL},
    {"0", "9e-6", 1e-5, NULL},
    {"took 12ms", "took 12.0 ms", 0, NULL},
    {"4.5", "4.5001", 1e-5, "has \"4.5001\", where \"4.5\" is expected"},
    {"0", "2e-5", 1e-5, "has"},
    {"9007199254740993", "9007199254740992", 0, "has"},
    {"-3", "3", 0.5, "has"},
    {"1.5", "nan", 0.5, "has"},
    {"1 2", "12", 0, "has"},
    {"rank0", "rank1", 0.9, "has"},
    {"Sum 3", "sum 3", 0, "has"},
    {"1 2", "1 2 3", 0, "has"},
    {"1\n2", "2\n1", 0, "has \"2\", where \"1\""},
    {"1\n2", "1", 0, "lacks the line \"2\""},
    {"1", "", 0, "lacks the line \"1\""},
    {"1", "1\ndebug", 0, "a line too many: \"debug\""},
};

TEST_LOOP(output_is_compared_by_words_and_values, COUNT_OF(pairs)) {
    const char *why =
        compare_output(pairs[_i].expected, pairs[_i].actual, &(OutputRules){.tolerance = pairs[_i].tolerance})
            .why;
    ck_assert_msg(!why == !pairs[_i].why, "%s", why ? why : "no mismatch");
    if (why) ASSERT_CONTAINS(why, pairs[_i].why);
}

TEST(lines_in_any_order_must_each_have_a_partner_of_their_own) {
    const OutputRules rules = {.tolerance = 1e-3, .any_order = true};
    ck_assert_ptr_null(compare_output("1.0001 a\n1.0002 b\nc", "c\n1.0001 b\n1.0002 a", &rules).why);
    ASSERT_CONTAINS(compare_output("a\na\nb", "b\na\nb", &rules).why, "\"a\" is expected");
    ASSERT_CONTAINS(compare_output("a\nb", "b\nAA\na", &rules).why, "too many: \"AA\"");
    ASSERT_CONTAINS(compare_output("a\nb\nc", "c\na", &rules).why, "lacks the line \"b\"");
}

TEST(ignored_lines_count_on_neither_side) {
    OutputRules rules = {0};
    WORDS_ADD(&rules.ignored, "Time");
    ck_assert_ptr_null(compare_output("Time 3 s\nsum 1", "sum 1\nTime 9 s\nGPU Time 2", &rules).why);
    ck_assert_ptr_nonnull(compare_output("Time 3 s\nsum 1", "Time sum 1", &rules).why);
}

TEST(a_long_line_is_shown_where_it_differs) {
    const char *start = format_text("%0300d x ", 7);
    ASSERT_CONTAINS(
        compare_output(format_text("%s41", start), format_text("%s42", start), &(OutputRules){0}).why,
        "7 x 42\"");
}

TEST(a_number_can_be_ignored_while_the_rest_of_its_line_counts) {
    OutputRules rules = {0};
    WORDS_ADD(&rules.ignored, "in {} seconds");
    ck_assert_ptr_null(compare_output("sum = 42 in 0.5 seconds", "sum = 42 IN 3e-2 seconds", &rules).why);
    ck_assert_ptr_nonnull(compare_output("sum = 42 in 0.5 seconds", "sum = 7 in 0.5 seconds", &rules).why);
    ck_assert_ptr_nonnull(compare_output("sum = 42 in 0.5 seconds", "sum = 42 in no seconds", &rules).why);
}

TEST(an_author_is_told_what_the_rules_let_through) {
    OutputRules rules = {.tolerance = 1e-5};
    WORDS_ADD(&rules.ignored, "seconds");
    const char *expected = "sum 42 in 1 seconds\nmean 2.5\ncount 664579";
    Words spots = blind_spots(expected, &rules);
    ck_assert_uint_eq(spots.count, 2);
    ASSERT_CONTAINS(spots.items[0], "sum 42");
    ASSERT_CONTAINS(spots.items[1], "count 664579");
    WORDS_ADD(&rules.exact, "Count");
    ck_assert_uint_eq(blind_spots(expected, &rules).count, 1);
    ck_assert_ptr_null(compare_output(expected, "mean 2.500001\ncount 664579", &rules).why);
    ck_assert_ptr_nonnull(compare_output(expected, "mean 2.5\ncount 664580", &rules).why);
}
