/* The limits on a lab's cases. */
#include "tests/harness/test.h"

TEST(endless_large_launches_meet_the_budget_and_count_as_hangs) {
    write_text("reduce.cu", "#include \"reduce.h\"\n"
                            "__global__ void step(int *data) { data[blockIdx.x * 256 + threadIdx.x]++; }\n"
                            "float reduce_sum(const float *, int) { int *data, n = 1 << 16;\n"
                            "  cudaMalloc(&data, 4 * n); cudaMemset(data, 0, 4 * n);\n"
                            "  for (;;) step<<<n / 256, 256>>>(data); }\n");
    Outcome check = CLINIC("check", "parallel-reduction", "--source", ".");
    const json_t *cases = json_object_get(check.report, "cases");
    ASSERT_CONTAINS(text_at(outcome_first_finding(&check), "detail"), "budget ran out");
    ck_assert_str_eq(text_at(json_array_get(cases, json_array_size(cases) - 1), "message"),
                     "not run: earlier cases hung");
}
