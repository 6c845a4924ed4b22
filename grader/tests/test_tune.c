/* The tune stage, on a toy lab whose manifest each test writes anew. There are no solutions unless a test
 * adds them. The real labs' budgets are proved by harness/tuning.c. */
#include "base/memory.h"
#include "clinic/report/warp_drawing.h"
#include "tests/harness/test.h"

#include <stdlib.h>

#define LAB "kit/labs/toy"
#define BUDGET(measure, limit, rest) "{'measure': '" measure "', 'limit': " #limit rest "}"
#define LARGE(n, rest)                                                                                       \
    "[{'name': '<large>', 'ranks': 1, 'input': {'n': " #n "}, 'kernel_bytes': 128, " rest "}]"
#define STAGE(budgets) LARGE(256, "'budgets': [" budgets "]")

/* For 256 numbers: 8 warps, each of which loads 32 sectors and stores 4, with 1 conflict in each of 2
 * accesses. It is wrong for more than that. */
static const char source[] = "__global__ void turn(const int *in, int *out, int n) {\n"
                             "    __shared__ int tile[64];\n"
                             "    int t = threadIdx.x;\n"
                             "    tile[2 * t] = in[t * (n / 32) + blockIdx.x];\n"
                             "    __syncthreads();\n"
                             "    out[blockIdx.x * 32 + t] = tile[2 * (t ^ 1)] + (n > 256);\n"
                             "}\n"
                             "extern \"C\" void copy(const int *h_in, int *h_out, int n) {\n"
                             "    int *d_both;\n"
                             "    cudaMalloc(&d_both, 8 * n);\n"
                             "    cudaMemcpy(d_both, h_in, 4 * n, cudaMemcpyHostToDevice);\n"
                             "    turn<<<n / 32, 32>>>(d_both, d_both + n, n);\n"
                             "    cudaMemcpy(h_out, d_both + n, 4 * n, cudaMemcpyDeviceToHost);\n"
                             "}\n";

/* JSON is written here with single quotes. */
static void write_json(const char *path, char *text) {
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    write_text(path, text);
}

static void make_lab(int n, const char *stage) {
    write_json(LAB "/lab.json",
               format_text("{'format': 1, 'title': 'toy', 'files': ['toy.cu'], 'bugs': [], 'cases': ["
                           "{'name': 'small', 'ranks': 1, 'points': 50, 'input': {'n': 32}},"
                           "{'name': 'other', 'ranks': 1, 'points': 50, 'input': {'n': %d}}]%s%s}",
                           n, stage ? ", 'tune': " : "", stage ? stage : ""));
    write_json(LAB "/.starter.json",
               format_text("{'format': 1, 'files': [{'name': 'toy.cu', 'lines': []}], 'bugs': []}"));
    write_text(LAB "/toy.cu", source);
    write_text(
        LAB "/driver.c",
        "#include \"driver.h\"\nvoid copy(const int *, int *, int);\n"
        "static void solve(const Arrays *in, Arrays *answer) {\n"
        "  int n = ARRAY_COUNT(in, \"in\", int), *out = ARRAY_ADD(answer, \"out\", int, n);\n"
        "  copy(ARRAY(in, \"in\", int), out, n);\n"
        "  MPI_Sendrecv_replace(out, n, MPI_INT, 0, 0, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);\n"
        "  *ARRAY_ADD(answer, \"first\", int64_t, 1) = out[0]; }\n"
        "int main(int c, char **v) { return driver_main(c, v, &(Driver){\"\", 0, 0, NULL, solve}); }\n");
    write_text(LAB "/suite.c",
               "#include \"suite/suite.h\"\n"
               "void draw_input(Arrays *in) { ARRAY_ADD(in, \"in\", int, case_number(\"n\", 0)); }\n"
               "void judge_answer(const Arrays *in, const Arrays *answer) {\n"
               "  (void)in; expect_integers(answer, \"first\", &(int64_t){0}, 1); }\n");
}

static Outcome tune(int n, const char *stage, int score) {
    make_lab(n, stage);
    Outcome check = CLINIC("check", LAB, "--tune", "--html", "page.html");
    ASSERT_STATUS(check, score == 100 ? 0 : 1);
    ck_assert_int_eq(int_at(check.report, "score"), score);
    ASSERT_CONTAINS(check.out, format_text("Tune score: %d / 100", score));
    return check;
}

static void assert_leads_with(const Outcome *check, const char *kind, int line) {
    ck_assert_str_eq(text_at(outcome_first_finding(check), "kind"), kind);
    ck_assert_int_eq(int_at(outcome_first_finding(check), "line"), line);
}

TEST(a_budget_is_met_up_to_its_limit_and_the_drivers_messages_are_free) {
    Outcome check =
        tune(64, STAGE(BUDGET("global_sectors", 288, ", 'points': 100") "," BUDGET("mpi_bytes", 0, "")), 100);
    ck_assert_uint_eq(json_array_size(outcome_findings(&check)), 0);
    const char *page = read_file("page.html", NULL);
    ASSERT_CONTAINS(page, "moves 32 sectors of 32 bytes, where 4 would do");
    ASSERT_CONTAINS(page, "in 2 wavefronts where 1 would do");
    ck_assert_ptr_null(strstr(page, "<large>"));
}

TEST(a_miss_points_at_the_costliest_line) {
    Outcome check = tune(
        64,
        STAGE(BUDGET("barriers", 8, ", 'points': 30") "," BUDGET("global_sectors", 287, ", 'points': 70")),
        30);
    assert_leads_with(&check, "over-budget", 4);
    ASSERT_CONTAINS(check.out, "288 sectors of global memory, on a budget of 287");
    ASSERT_CONTAINS(check.out, "89% are spent here: each warp's load touches 32 sectors where 4 would do");
    const json_t *budget = json_array_get(json_object_get(check.report, "budgets"), 1);
    ck_assert_int_eq(int_at(budget, "spent"), 288);
    ck_assert(json_is_false(json_object_get(budget, "met")));
    ck_assert_int_eq(int_at(check.report, "correctness_score"), 100);
}

TEST(a_missed_guard_leads_and_voids_the_points) {
    Outcome check =
        tune(64,
             STAGE(BUDGET("barriers", 8, ", 'points': 50") "," BUDGET(
                 "shared_bank_conflicts", 15, ", 'points': 50") "," BUDGET("busiest_block_sectors", 35, "")),
             0);
    assert_leads_with(&check, "over-budget", 12);
    ASSERT_CONTAINS(check.out, "the launch has 8 blocks of 32 threads");
    ck_assert_uint_eq(json_array_size(outcome_findings(&check)), 2);
}

#define EASY "'budgets': [" BUDGET("launches", 1, ", 'points': 100") "]"

static const struct {
    int n;
    const char *stage, *kind;
} not_measured[] = {
    {512, LARGE(256, EASY), "wrong-answer"},
    {64, LARGE(512, EASY), "wrong-answer"},
    {64, LARGE(256, "'float_operations': 1, " EASY), "method"},
};

TEST_LOOP(wrong_work_earns_nothing_for_speed, COUNT_OF(not_measured)) {
    Outcome check = tune(not_measured[_i].n, not_measured[_i].stage, 0);
    assert_leads_with(&check, not_measured[_i].kind, 0);
    ck_assert_uint_eq(json_array_size(json_object_get(check.report, "budgets")), 0);
}

TEST(hints_and_skip_follow_the_budget) {
    make_lab(64, STAGE(BUDGET("global_sectors", 64, ", 'points': 100, 'hints': ['H1', 'H2', 'H3']")));
    ASSERT_CONTAINS(CLINIC("hint", LAB).out, "make hint TUNE=1");
    const char *first = CLINIC("hint", LAB, "--tune").out;
    ASSERT_CONTAINS(first, "H1\n\nTry that first. For the next step: make hint TUNE=1");
    const char *second = CLINIC("hint", LAB, "--tune").out;
    ASSERT_CONTAINS(second, "H2");
    ck_assert_ptr_null(strstr(second, "H3"));
    ck_assert_int_eq(CLINIC("skip", LAB, "--tune").status, 2);

    write_text("kit/solutions/toy/tuned/toy.cu", "fast");
    write_text("kit/handouts/instructor/toy.md", "## Tuning\nWhy.\n");
    const char *skipped = CLINIC("skip", LAB, "--tune").out;
    ASSERT_CONTAINS(skipped, "Why.");
    ck_assert_str_eq(read_file(LAB "/toy.cu", NULL), "fast");
    ck_assert_str_eq(read_file(LAB "/saved/1/toy.cu", NULL), source);
}

static const struct {
    const char *stage, *says;
} refused[] = {
    {NULL, "toy has no tune stage"},
    {"{}", "\"tune\" must list at least one case"},
    {STAGE(""), "tune case 1 (\"<large>\"): \"budgets\" must list at least one"},
    {STAGE(BUDGET("speed", 1, ", 'points': 100")),
     "budget 1: there is no measure \"speed\". The measures are"},
    {STAGE(BUDGET("barriers", -1, ", 'points': 100")), "needs a limit of 0 or more"},
    {STAGE(BUDGET("barriers", 1, ", 'points': 60")), "add up to 60, not 100"},
    {STAGE(BUDGET("barriers", 1, ", 'point': 100")), "point"},
    {STAGE(BUDGET("barriers", 1, ", 'points': 100, 'hints': ['one']")), "\"hints\" must list 3 texts"},
    {LARGE(256, "'settings': {'devices': 0}, " EASY), "tune case 1 (\"<large>\"): \"devices\" must be"},
};

TEST(a_bad_stage_is_refused_by_its_cause) {
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        make_lab(64, refused[i].stage);
        Outcome check = CLINIC("check", LAB, "--tune");
        ASSERT_STATUS(check, 2);
        ASSERT_CONTAINS(check.err, refused[i].says);
    }
}

static int count_in_drawing(void (*draw)(FILE *, const Picture *), const Picture *picture, const char *part) {
    char *svg = NULL;
    size_t size = 0;
    FILE *page = open_memstream(&svg, &size);
    draw(page, picture);
    fclose(page);
    int count = count_of(svg, part);
    free(svg);
    return count;
}

/* Doubles 128 bytes apart, two lanes to each, and the last four lanes idle: 14 elements, all in one bank. */
TEST(a_warp_is_drawn_lane_by_lane) {
    Picture picture = {.access = {.size = 8, .cost = 14, .least = 2, .group = 16}};
    for (int lane = 0; lane < WARP_LANES; lane++)
        picture.access.offsets[lane] = lane < 28 ? lane / 2 * 128 : IDLE_LANE;
    ck_assert_int_eq(count_in_drawing(draw_sectors, &picture, "'unused'"), 14);
    ck_assert_int_eq(count_in_drawing(draw_sectors, &picture, "'link'"), 28);
    ck_assert_int_eq(count_in_drawing(draw_sectors, &picture, "'outside'"), 4);
    ck_assert_int_eq(count_in_drawing(draw_banks, &picture, ">turn "), 14);
    ck_assert_int_eq(count_in_drawing(draw_banks, &picture, "'conflict'"), 12);
    ck_assert_int_eq(count_in_drawing(draw_banks, &picture, "+<"), 14);
}
