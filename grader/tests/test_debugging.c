/* Looking into one case: its input and its prints, shrinking, a thread's steps, the page, and gdb. */
#include "clinic/judge/printed.h"
#include "tests/harness/test.h"

/* A lab's solution with one edit, in a folder of its own. */
static const char *edited(const char *lab, const char *file, const char *from, const char *to) {
    write_text(format_text("mine/%s", file),
               replaced(kit_text(format_text("solutions/%s/%s", lab, file)), from, to));
    return "mine";
}

static const char *loose_guard(void) { return edited("vector-add", "add.cu", "i >= n", "i > n"); }

TEST(one_case_shows_its_input_and_all_that_it_prints) {
    const char *source = edited("vector-add", "add.cu", "if (i >= n) return;",
                                "if (i >= n) return;\n    if (i == 256) printf(\"a is %g\\n\", a[i]);");
    Outcome one = CLINIC("check", "vector-add", "--source", source, "--case", "one more than");
    ASSERT_STATUS(one, 0);
    ASSERT_CONTAINS(one.out, "\"one more than a block\": n = 257, on 1 rank\n  a = ");
    ASSERT_CONTAINS(one.out, "\na is ");
    ASSERT_CONTAINS(one.out, "This case passes.");
    ck_assert_uint_eq(json_array_size(json_object_get(one.report, "cases")), 1);

    Outcome unclear = CLINIC("check", "vector-add", "--case", "block");
    ASSERT_STATUS(unclear, 2);
    ASSERT_CONTAINS(unclear.err, "names several of the cases");
    ASSERT_CONTAINS(unclear.err, "  2  one element");
    ASSERT_CONTAINS(CLINIC("check", "vector-add", "--case", "2,n=7").err, "n can be from 1 to 1");
}

TEST(a_failure_is_shrunk_and_ends_with_the_command_that_replays_it) {
    const char *source = edited("vector-add", "add.cu", "a[i] + b[i]", "a[i] + (i == 300 ? 0 : b[i])");
    Outcome whole = CLINIC("check", "vector-add", "--source", source, "--seed", "5");
    ASSERT_CONTAINS(whole.out, "The smallest input that fails: n = 1025, values = fractions, on 2 ranks");
    const char *command = strstr(whole.out, "--case ");
    ck_assert_ptr_nonnull(command);
    command += strlen("--case ");
    ASSERT_CONTAINS(command, ",n=1025 --seed 5\n");
    Outcome one = CLINIC("check", "vector-add", "--source", source, "--seed", "5", "--case",
                         format_text("%.*s", (int)strcspn(command, " "), command));
    ASSERT_STATUS(one, 1);
    ck_assert_str_eq(text_at(outcome_first_finding(&one), "detail"),
                     text_at(outcome_first_finding(&whole), "detail"));
}

TEST(a_thread_is_followed_by_line_with_names_and_values) {
    const char *program = write_text(
        "walk.cu",
        "__global__ void flip(const int *in, float *out) {\n"
        "    __shared__ int tile[64];\n"
        "    tile[threadIdx.x] = in[threadIdx.x];\n"
        "    __syncthreads();\n"
        "    if (threadIdx.x < 40)\n"
        "        out[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x] / 2.f;\n"
        "}\n"
        "int main() {\n    int h[64], *d_in;\n    float *d_out;\n    for (int i = 0; i < 64; i++) h[i] = i;\n"
        "    cudaMalloc(&d_in, sizeof h);\n    cudaMalloc(&d_out, 2 * sizeof h);\n"
        "    cudaMemcpy(d_in, h, sizeof h, cudaMemcpyHostToDevice);\n    flip<<<2, 64>>>(d_in, d_out);\n    "
        "return cudaDeviceSynchronize();\n}\n");
    const char *rest = CLINIC("run", "--thread", "1,34", program).err;
    static const char *const steps[] = {"flip begins, as thread 34 of block 1",
                                        "reads d_in[34] = 34",
                                        "writes tile[34] = 34",
                                        "at the barrier",
                                        "goes on to line 6",
                                        "reads tile[29] = 29",
                                        "writes d_out[98] = 14.5",
                                        "ends"};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        ASSERT_CONTAINS(rest, steps[i]);
        rest = strstr(rest, steps[i]);
    }
    ck_assert_ptr_null(strstr(CLINIC("run", "--thread", "1,50", program).err, "writes d_out"));
    ASSERT_CONTAINS(CLINIC("run", "--thread", "2,0", program).err,
                    "has no such thread: it has 2 blocks of 64 threads");
    ASSERT_CONTAINS(CLINIC("run", "--thread", "7", program).err, "BLOCK,THREAD");
}

TEST(the_page_has_the_last_steps_of_the_thread_at_fault) {
    CLINIC("check", "vector-add", "--source", loose_guard(), "--html", "page.html");
    ASSERT_CONTAINS(text_of("page.html"), "Its last steps: thread 1 of block 0");
    ASSERT_CONTAINS(text_of("page.html"), "checked><span>16</span> tries to read d_");
}

TEST(the_page_has_both_sides_of_a_race) {
    const char *source = edited("dot-product", "dot.cu", "__syncthreads();", "");
    CLINIC("check", "dot-product", "--source", source, "--html", "page.html");
    ASSERT_CONTAINS(text_of("page.html"), "One side of the race");
    ASSERT_CONTAINS(text_of("page.html"), "The other side");
    ck_assert_int_eq(count_of(text_of("page.html"), " checked>"), 2);
}

TEST(a_wrong_answer_on_many_ranks_points_to_a_case_on_one) {
    const char *source = edited("conjugate-gradient", "cg.cu", "q[row] = ", "q[row] += ");
    Outcome check = CLINIC("check", "conjugate-gradient", "--source", source, "--seed", "5");
    ASSERT_CONTAINS(check.out, "on 7 ranks");
    ASSERT_CONTAINS(check.out,
                    "Case 6, \"three iterations, one more than a block\", is wrong on a single rank.");
}

TEST(the_writing_side_of_a_race_is_followed_up_to_its_write) {
    const char *source = edited("parallel-reduction", "reduce.cu",
                                "tile[t + stride];\n        __syncthreads();", "tile[t + stride];");
    CLINIC("check", "parallel-reduction", "--source", source, "--html", "page.html");
    ASSERT_CONTAINS(text_of("page.html"), " checked><span>19</span> writes the shared array[16]");
}

static const char *said_by_gdb(const char *orders, const char *const *arguments) {
    if (!find_program("gdb")) SKIP("there is no gdb");
    return clinic_outcome(arguments, write_text("orders", orders)).out;
}

TEST(gdb_stops_at_the_students_line_on_the_rank_with_the_finding) {
    const char *program = write_text(
        "stray.c",
        "#include <mpi.h>\nint main(int c, char **v) {\n    int rank, row[4] = {0};\n    MPI_Init(&c, &v);\n"
        "    MPI_Comm_rank(MPI_COMM_WORLD, &rank);\n    int at = 2 * rank;\n    row[at] = 1;\n    return "
        "MPI_Finalize();\n}\n");
    const char *said =
        said_by_gdb("print at\n", (const char *[]){"run", "-n", "3", "--debug", program, NULL});
    ASSERT_CONTAINS(said, "Starting gdb on rank 2");
    ASSERT_CONTAINS(said, "stray.c:7\n");
    ASSERT_CONTAINS(said, "$1 = 4");
}

TEST(gdb_stops_at_the_launch_of_a_faulty_kernel_or_where_the_students_code_begins) {
    const char *said =
        said_by_gdb("print n\n", (const char *[]){"check", "vector-add", "--source", loose_guard(), "--case",
                                                  "2", "--debug", NULL});
    ASSERT_CONTAINS(said, "add_elements<<<");
    ASSERT_CONTAINS(said, "$1 = 1");
    said = said_by_gdb("print n\n",
                       (const char *[]){"check", "vector-add", "--source", kit_path("solutions/vector-add"),
                                        "--case", "3", "--debug", NULL});
    ASSERT_CONTAINS(said, "vector_add (");
    ASSERT_CONTAINS(said, "$1 = 255");
}

TEST(a_compilers_warning_is_shown_from_the_cache_too_and_costs_nothing) {
    const char *source =
        edited("vector-add", "add.cu", "int blocks =", "if (n < 0) printf(\"%s\", n);\n    int blocks =");
    for (int round = 0; round < 2; round++) {
        Outcome check = CLINIC("check", "vector-add", "--source", source);
        ASSERT_STATUS(check, 0);
        ASSERT_CONTAINS(check.out, "[compiler-warning]");
        ck_assert_uint_eq(json_array_size(json_object_get(check.report, "warnings")), 1);
    }
}

static const struct {
    const char *lab, *file, *from, *to, *says;
} unset[] = {
    {"ring", "ring.cu", "my_sum = 0,", "my_sum,", "is given a value that was never set"},
    {"vector-add", "add.cu", "(n + BLOCK - 1) / BLOCK", "n > BLOCK ? n / BLOCK : 1",
     "nothing wrote element 256 of 'd_c'"},
    {"dot-product", "dot.cu", "double sum = h_partial[0];", "double sum; sum += h_partial[0];", "never set"},
};

TEST_LOOP(a_value_that_was_never_set_fails_a_lab_by_name, COUNT_OF(unset)) {
    Outcome check = CLINIC("check", unset[_i].lab, "--source",
                           edited(unset[_i].lab, unset[_i].file, unset[_i].from, unset[_i].to));
    ASSERT_STATUS(check, 1);
    ck_assert_str_eq(text_at(outcome_first_finding(&check), "kind"), "uninitialized");
    ASSERT_CONTAINS(check.out, unset[_i].says);
}

TEST(a_check_tries_other_orders_of_a_wildcard) {
    write_text("mine/dot.cu",
               replaced(kit_text("solutions/dot-product/dot.cu"), "MPI_Reduce(", "in_rank_order("));
    write_text("mine/dot.cu",
               replaced(text_of("mine/dot.cu"), "__global__",
                        "static void in_rank_order(double *mine, double *all, int, MPI_Datatype, MPI_Op, "
                        "int, MPI_Comm comm) {\n"
                        "    int rank, ranks;\n    MPI_Comm_rank(comm, &rank), MPI_Comm_size(comm, &ranks);\n"
                        "    double part = *mine * rank;\n    if (rank) MPI_Send(&part, 1, MPI_DOUBLE, 0, 0, "
                        "comm);\n    *all = *mine;\n"
                        "    for (int from = 1; !rank && from < ranks; from++) {\n"
                        "        MPI_Recv(&part, 1, MPI_DOUBLE, MPI_ANY_SOURCE, 0, comm, "
                        "MPI_STATUS_IGNORE);\n        *all += part / from;\n    }\n}\n__global__"));
    Outcome check = CLINIC("check", "dot-product", "--source", "mine");
    ck_assert_str_eq(text_at(outcome_first_finding(&check), "kind"), "race");
    ASSERT_CONTAINS(check.out, "which message this wildcard receive takes");
}

static const struct {
    const char *first, *second;
    bool differs, is_answer;
} prints[] = {
    {"a 1\nb 2\n", "b 2\na 1\n", false, false},
    {"sum 1.0000001\n", "sum 1.0000002\n", false, false},
    {"error 1.2e-15\n", "error 4.4e-16\n", false, false},
    {"took 0.5 s\n", "took 0.9 s\n", false, false},
    {"from 1 2\n", "from 2 1\n", true, false},
    {"rank 1 did 3\nrank 2 did 4\n", "rank 1 did 5\nrank 2 did 2\n", true, false},
    {"sum 100000\n", "sum 100001\n", true, true},
    {"hello\nright\n", "hello\nwrong\n", true, true},
};

TEST_LOOP(two_runs_differ_only_in_more_than_order_rounding_and_time, COUNT_OF(prints)) {
    Difference difference = printed_difference(prints[_i].first, prints[_i].second);
    ck_assert_int_eq(difference.first != NULL, prints[_i].differs);
    ck_assert_int_eq(difference.is_answer, prints[_i].is_answer);
}

static const struct {
    const char *name, *text, *other_name, *other_text, *says;
} pairs[] = {
    {"a.c", "void scale(float *x);\nint main(void) { scale(0); }\n", "b.cu", "void scale(float *) {}\n",
     "called as C but defined as C++: it needs extern \"C\""},
    {"a.cu", "void scale(float *x);\nint main() { scale(0); }\n", "b.c",
     "void scale(float *x) { (void)x; }\n", "called as C++ but defined as C"},
    {"a.cu", "template <class T> __global__ void put(T *);\nint main() { put<<<1, 1>>>((float *)0); }\n",
     "b.cu", "template <class T> __global__ void put(T *x) { *x = 4; }\n", "`put` is never instantiated"},
    {"a.cu",
     "#include \"b.cuh\"\n__global__ void fill(int *v) { put(v); }\nint main() { int *v; cudaMalloc(&v, 4); "
     "fill<<<1, 1>>>(v); }\n",
     "b.cuh", "\n__device__ void put(int *v) { v[1] = 1; }\n", "b.cuh:2:"},
};

TEST_LOOP(a_fault_between_two_files_is_named, COUNT_OF(pairs)) {
    const char *other = write_text(pairs[_i].other_name, pairs[_i].other_text);
    Outcome run =
        CLINIC("run", write_text(pairs[_i].name, pairs[_i].text), ends_with(other, ".cuh") ? NULL : other);
    ASSERT_STATUS(run, 1);
    ASSERT_CONTAINS(run.err, pairs[_i].says);
}
