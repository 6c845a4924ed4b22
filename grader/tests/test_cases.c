/* Every case gets its own verdict, whatever hangs in another. */
#include "tests/harness/test.h"

static const char *message_of(const Outcome *check, size_t index) {
    return text_at(json_array_get(json_object_get(check->report, "cases"), index), "message");
}

static size_t count_cases(const Outcome *check) {
    return json_array_size(json_object_get(check->report, "cases"));
}

static void write_ring(const char *from, const char *to) {
    write_text("ring.cu", format_text("#include <time.h>\n#include <unistd.h>\n%s",
                                      replaced(kit_text("solutions/ring/ring.cu"), from, to)));
}

TEST(endless_large_launches_meet_the_budget_in_every_case) {
    write_text("reduce.cu", "#include \"reduce.h\"\n"
                            "__global__ void step(int *data) { data[blockIdx.x * 256 + threadIdx.x]++; }\n"
                            "float reduce_sum(const float *, int) { int *data, n = 1 << 16;\n"
                            "  cudaMalloc(&data, 4 * n); cudaMemset(data, 0, 4 * n);\n"
                            "  for (;;) step<<<n / 256, 256>>>(data); }\n");
    Outcome check = CLINIC("check", "parallel-reduction", "--source", ".");
    ASSERT_CONTAINS(text_at(outcome_first_finding(&check), "detail"), "budget ran out");
    for (size_t i = 0; i < count_cases(&check); i++)
        ck_assert_msg(strstr(message_of(&check, i), "budget") || strstr(message_of(&check, i), "without end"),
                      "%s", check.out);
}

static const char *const endless_loops[] = {
    "for (volatile int i = 0;; i = !i) my_sum = i + rank_in(comm);",
    "for (;;) usleep(1000);",
    "for (;;) MPI_Allreduce(MPI_IN_PLACE, &my_sum, 1, MPI_LONG_LONG, MPI_MAX, comm);",
};

/* The five cases that call grand_total have 40 points. */
TEST_LOOP(an_endless_loop_costs_only_the_cases_that_reach_it, COUNT_OF(endless_loops)) {
    write_ring("    for (int i = 0; i < n; i++) my_sum += mine[i];", endless_loops[_i]);
    Outcome check = CLINIC("check", "ring", "--source", ".");
    ASSERT_STATUS(check, 1);
    ck_assert_msg(int_at(check.report, "score") == 60, "%s", check.out);
    ck_assert_str_eq(text_at(outcome_first_finding(&check), "kind"), "timeout");
    for (size_t i = 0; i < count_cases(&check); i++) ck_assert(!strstr(message_of(&check, i), "not run"));
}

TEST(an_endless_loop_elsewhere_does_not_fail_a_case_that_is_only_slow) {
    write_ring("void pass_right(const int *mine, int *from_left, int n, MPI_Comm comm) {\n",
               "void pass_right(const int *mine, int *from_left, int n, MPI_Comm comm) {\n"
               "    for (volatile bool endless = n == 20011; endless;) continue;\n"
               "    for (clock_t end = clock() + CLOCKS_PER_SEC; n == 1 && clock() < end;) continue;\n"
               "    if (n == 3) sleep(1);\n");
    Outcome check = CLINIC("check", "ring", "--source", ".");
    ck_assert_msg(int_at(check.report, "score") == 92, "%s", check.out);
    ASSERT_CONTAINS(check.out, "endless = n == 20011");
}

TEST(an_endless_loop_is_stopped_at_the_deadline_and_the_marks_so_far_are_kept) {
    write_ring("    long long my_sum = 0, sum = 0;\n",
               "    long long my_sum = 0, sum = 0;\n    while (n == 1009) usleep(1000);\n");
    CLINIC("run", "--lab", "ring", "--source", ".", "--",
           "1"); /* so that the compiler takes none of the time */
    Outcome check = CLINIC("check", "ring", "--source", ".", "--stop-after", "6");
    ASSERT_STATUS(check, 1);
    int earned = 0;
    for (size_t i = 0; i < count_cases(&check); i++) {
        const json_t *one = json_array_get(json_object_get(check.report, "cases"), i);
        earned += int_at(one, "score");
        ck_assert(flag_at(one, "passed") || strstr(message_of(&check, i), "time"));
    }
    ck_assert_int_eq(int_at(check.report, "score"), earned);
    ck_assert_str_eq(text_at(outcome_first_finding(&check), "kind"), "timeout");
}
