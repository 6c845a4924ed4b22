/* clinic check and the lab commands, on students' files that misbehave or take another road. */
#include "base/finding.h"
#include "tests/harness/test.h"

#include <stdlib.h>

/* A lab's solution with one piece of text replaced, in a folder whose name has a space. */
static const char *edited(const char *solution, const char *from, const char *to) {
    const char *text = replaced(kit_text(format_text("solutions/%s", solution)), from, to);
    write_text(format_text("my work/%s", name_of(solution)),
               format_text("#include <math.h>\n#include <unistd.h>\n%s", text));
    return "my work";
}

static Outcome check_dot(const char *from, const char *to) {
    return CLINIC("check", "dot-product", "--source", edited("dot-product/dot.cu", from, to));
}

static const char *failed_cases(const Outcome *check) {
    const json_t *cases = json_object_get(check->report, "cases");
    const char *names = "";
    for (size_t i = 0; i < json_array_size(cases); i++)
        if (!flag_at(json_array_get(cases, i), "passed"))
            names = format_text("%s[%s]", names, text_at(json_array_get(cases, i), "name"));
    return names;
}

/* Each happens in one case only, which shares its launch with a later one. */
#define IN_ONE_CASE(statement) "if (n == 8 && rank == 1) " statement "\n double total = 0;"

static void assert_fails_one_case(const char *from, const char *to, const char *kind, const char *says) {
    Outcome check = check_dot(from, to);
    ASSERT_STATUS(check, 1);
    ck_assert_msg(strcmp(failed_cases(&check), "[1, 2, ..., 8]") == 0, "%s", check.out);
    ck_assert_int_eq(int_at(check.report, "score"), 94);
    ck_assert_msg(strstr(kind, text_at(outcome_first_finding(&check), "kind")), "%s", check.out);
    ASSERT_CONTAINS(check.out, says);
}

TEST(a_crash_fails_its_case_alone) {
    assert_fails_one_case("double total = 0;", IN_ONE_CASE("my_sum = *a;"), "crash", "null pointer");
}

TEST(an_early_exit_fails_its_case_alone) {
    assert_fails_one_case("double total = 0;", IN_ONE_CASE("exit(0);"), "crash",
                          "exited before it gave an answer");
}

TEST(a_nan_fails_its_case_alone) {
    assert_fails_one_case("double total = 0;", IN_ONE_CASE("my_sum = NAN;"), "wrong-answer", "NaN");
}

TEST(a_sleeping_rank_fails_its_case_alone) {
    assert_fails_one_case("double total = 0;", IN_ONE_CASE("pause();"), "timeout", "pause();");
}

TEST(a_spinning_rank_fails_its_case_alone) {
    assert_fails_one_case("double total = 0;", IN_ONE_CASE("for (;;) {}"), "timeout", "CPU time");
}

TEST(a_rank_that_skips_a_collective_fails_its_case_alone) {
    assert_fails_one_case("double total = 0;", IN_ONE_CASE("return 0;"), "deadlock collective-mismatch",
                          "MPI_Reduce");
}

TEST(an_endless_kernel_fails_its_case_alone) {
    assert_fails_one_case("cache[t] = 0;",
                          "while (n == 2 && *(volatile const double *)a > 0) {}\n cache[t] = 0;", "timeout",
                          "volatile");
}

TEST(a_file_that_does_not_compile_scores_nothing) {
    Outcome check = check_dot("return total;", "return totl;");
    ASSERT_STATUS(check, 1);
    ck_assert_int_eq(int_at(check.report, "score"), 0);
    ck_assert_str_eq(text_at(outcome_first_finding(&check), "kind"), "build-error");
    ASSERT_CONTAINS(check.out, "return totl;");
}

TEST(a_printed_verdict_earns_nothing) {
    Outcome check = check_dot("int rank, ranks;", "puts(\"Score: 100 / 100\"); _exit(0); int rank, ranks;");
    ASSERT_STATUS(check, 1);
    ck_assert_int_eq(int_at(check.report, "score"), 0);
}

static const struct {
    const char *from, *to, *says;
} shortcuts[] = {
    {"if (n == 0) return 0;", "{ double s = 0; for (int i = 0; i < n; i++) s += h_a[i] * h_b[i]; return s; }",
     "the GPU did not compute it"},
    {"cache[t] = 0;",
     "double s = 0; for (int j = 0; i == 0 && j < n; j++) s += a[j] * b[j];\n"
     "if (t == 0) partial[blockIdx.x] = s; return;",
     "not spread over threads"},
    {"MPI_Bcast(&n,", "return rank == ROOT ? dot_on_gpu(a, b, n) : 0; MPI_Bcast(&n,",
     "not shared between the ranks"},
};

TEST_LOOP(a_right_answer_by_a_shortcut_is_a_method_finding, COUNT_OF(shortcuts)) {
    Outcome check = check_dot(shortcuts[_i].from, shortcuts[_i].to);
    ASSERT_STATUS(check, 1);
    ck_assert_str_eq(text_at(outcome_first_finding(&check), "kind"), "method");
    ASSERT_CONTAINS(check.out, shortcuts[_i].says);
}

TEST(atomics_in_a_grid_stride_loop_pass) {
    write_text("reduce.cu", "#include \"reduce.h\"\n"
                            "__global__ void add(const float *in, float *sum, int n) { float mine = 0;\n"
                            "  for (int i = threadIdx.x; i < n; i += blockDim.x) mine += in[i];\n"
                            "  atomicAdd(sum, mine); }\n"
                            "float reduce_sum(const float *h_in, int n) { float *d, sum;\n"
                            "  cudaMalloc(&d, (n + 1) * sizeof *d); cudaMemset(d + n, 0, sizeof *d);\n"
                            "  cudaMemcpy(d, h_in, n * sizeof *d, cudaMemcpyHostToDevice);\n"
                            "  add<<<1, 32>>>(d, d + n, n);\n"
                            "  cudaMemcpy(&sum, d + n, sizeof sum, cudaMemcpyDeviceToHost); return sum; }\n");
    Outcome check = CLINIC("check", "parallel-reduction", "--source", ".");
    ASSERT_STATUS(check, 0);
}

TEST(thrust_passes) {
    write_text("reduce.cu",
               "#include \"reduce.h\"\n#include <thrust/device_vector.h>\n#include <thrust/reduce.h>\n"
               "float reduce_sum(const float *h_in, int n) {\n"
               "  thrust::device_vector<float> d(h_in, h_in + n);\n"
               "  return thrust::reduce(d.begin(), d.end()); }\n");
    Outcome check = CLINIC("check", "parallel-reduction", "--source", ".");
    ASSERT_STATUS(check, 0);
}

TEST(a_seed_replays_a_failure_and_another_draws_afresh) {
    const char *source = edited("dot-product/dot.cu", "return total;", "return total + 1;");
    Outcome first = CLINIC("check", "dot-product", "--source", source);
    int seed = int_at(first.report, "seed");
    Outcome again = CLINIC("check", "dot-product", "--source", source, "--seed", format_text("%d", seed));
    Outcome other = CLINIC("check", "dot-product", "--source", source, "--seed", format_text("%d", seed + 1));
    ASSERT_STATUS(first, 1);
    ck_assert(json_equal(first.report, again.report));
    ck_assert(!json_equal(json_object_get(first.report, "cases"), json_object_get(other.report, "cases")));
}

static const struct {
    const char *lab, *arguments[3], *out, *err;
} lab_runs[] = {
    {"dot-product", {"8"}, "204\n", ""},
    {"dot-product", {"eight"}, "", "N must be a whole number"},
    {"parallel-reduction", {"100000"}, "100000\n", ""},
    {"matvec", {"3", "5", "5"}, "y = 5 5 5\n", ""},
    {"matvec", {"3", "5", "4"}, "", "needs a vector of 5 elements, not 4"},
    {"sssp", {"good.gr", "2"}, "From vertex 2: 2 reached, farthest 3 at 4, distances sum to 4\n", ""},
    {"sssp", {"bad.gr"}, "", "bad.gr:2: the weight must not be negative"},
};

TEST_LOOP(a_lab_runs_on_its_own_arguments, COUNT_OF(lab_runs)) {
    write_text("good.gr", "p sp 3 2\na 1 2 5\na 2 3 4\n");
    write_text("bad.gr", "p sp 3 1\na 1 2 -5\n");
    const char *const *arguments = lab_runs[_i].arguments, *lab = lab_runs[_i].lab;
    Outcome run = CLINIC("run", "--lab", lab, "--source", kit_path(format_text("solutions/%s", lab)), "-n",
                         "4", "--", arguments[0], arguments[1], arguments[2]);
    ASSERT_STATUS(run, *lab_runs[_i].err ? 2 : 0);
    ck_assert_str_eq(run.out, lab_runs[_i].out);
    ASSERT_CONTAINS(run.err, lab_runs[_i].err);
}

TEST(a_labs_makefile_checks_and_builds) {
    Command make = {0};
    WORDS_ADD(&make.environment, "MAKEFLAGS", "MAKELEVEL");
    WORDS_ADD(&make.words, "make", "-C", kit_path("labs/matvec"), "-o", "kit",
              "SOURCE=../../solutions/matvec", "check", "program");
    Outcome made = command_outcome(make);
    ASSERT_STATUS(made, 0);
    ASSERT_CONTAINS(made.out, "Score: 100 / 100");

    Command program = {0};
    WORDS_ADD(&program.words, kit_path("build/labs/matvec"));
    WORDS_ADD(&program.environment, "UCX_TLS=self,sm");
    Outcome ran = command_outcome(program);
    ASSERT_CONTAINS(ran.err, "usage: matvec M N N");
}

static const struct {
    const char *manifest, *says;
} bad_manifests[] = {
    {"{\n\"format\": 1,,", "lab.json:2:"},
    {"{\"format\": 3}", "\"format\": 1 or 2 only"},
    {"{\"format\": 1, \"title\": \"t\", \"files\": [], \"cases\": []}", "must list at least one case"},
    {"{\"format\": 1, \"title\": \"t\", \"files\": [], \"cases\": [{\"name\": \"n\", \"ranks\": 1, "
     "\"points\": 5, \"input\": {}}]}",
     "add up to 5, not 100"},
    {"{\"format\": 1, \"title\": \"t\", \"files\": [], \"cases\": [{\"name\": \"n\"}]}",
     "case 1 (\"n\"): \"ranks\" is missing"},
};

TEST_LOOP(a_bad_manifest_is_no_students_fault, COUNT_OF(bad_manifests)) {
    write_text("lab/lab.json", bad_manifests[_i].manifest);
    Outcome check = CLINIC("check", "./lab");
    ASSERT_STATUS(check, 2);
    ASSERT_CONTAINS(check.err, bad_manifests[_i].says);
}

TEST(an_unknown_lab_or_a_missing_file_is_named) {
    Outcome unknown = CLINIC("check", "dot-produce"), missing = CLINIC("check", "sssp", "--source", ".");
    ASSERT_STATUS(unknown, 2);
    ASSERT_CONTAINS(unknown.err, "dot-product");
    ASSERT_STATUS(missing, 2);
    ASSERT_CONTAINS(missing.err, "sssp.cu");
}

TEST_LOOP(every_kind_is_listed_and_explained, KIND_COUNT) {
    const char *kind = finding_kind_name((FindingKind)_i);
    Outcome list = CLINIC("explain"), page = CLINIC("explain", kind);
    ASSERT_CONTAINS(list.out, kind);
    ASSERT_STATUS(page, 0);
    ck_assert(starts_with(page.out, format_text("## %s\n", kind)));
    ck_assert_ptr_null(strstr(page.out, "\n## "));
}
