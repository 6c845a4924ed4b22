/* Every instruction on the simulator, against what a real GPU gave for the same program. */
#include "tests/harness/test.h"

#include <math.h>
#include <stdlib.h>

static double value_of(uint64_t bits, long width) {
    float single = 0;
    double wide = 0;
    memcpy(&single, &bits, sizeof single);
    memcpy(&wide, &bits, sizeof wide);
    return width == 32 ? single : wide;
}

/* "near WIDTH ULPS ERROR" and then the values' bits. Floats of one sign are in the order of their bits. */
static void assert_near(const char *name, char *real, char *simulated) {
    long width = strtol(real + strlen("near"), &real, 10);
    uint64_t ulps = strtoull(real, &real, 10);
    double error = strtod(real, &real);
    for (int field = 0; field < 4; field++) simulated = strchr(simulated + 1, ' ');
    while (*real) {
        uint64_t wanted = strtoull(real, &real, 16), got = strtoull(simulated, &simulated, 16);
        double a = value_of(wanted, width), b = value_of(got, width);
        bool close = isnan(a) == isnan(b) &&
                     ((wanted > got ? wanted - got : got - wanted) <= ulps || fabs(a - b) <= error);
        ck_assert_msg(close, "%s gave %a, and the GPU %a", name, b, a);
    }
}

TEST(every_instruction_agrees_with_a_gpu) {
    Outcome run = CLINIC("run", kit_path("grader/tests/conformance/conformance.cu"));
    /* Dividing by zero is among the edge cases, and is the one thing that the checks may object to. */
    ASSERT_STATUS(run, 1);
    for (size_t i = 0; i < json_array_size(outcome_findings(&run)); i++)
        ck_assert_str_eq(text_at(json_array_get(outcome_findings(&run), i), "message"),
                         "integer division by zero in a kernel");
    char *expected = read_file(kit_path("grader/tests/conformance/expected.txt"), NULL);
    char *output = format_text("%s", run.out);
    ck_assert(expected && *expected);
    for (char *real = next_line(&expected); real; real = next_line(&expected)) {
        char *simulated = next_line(&output), *results = strchr(real, '\t');
        ck_assert_ptr_nonnull(simulated);
        size_t name_length = (size_t)(results - real);
        if (!starts_with(results + 1, "near ")) {
            ck_assert_str_eq(simulated, real);
            continue;
        }
        ck_assert_mem_eq(simulated, real, name_length + 1);
        *results = '\0';
        assert_near(real, results + 1, simulated + name_length + 1);
    }
    ck_assert_ptr_null(next_line(&output));
}
