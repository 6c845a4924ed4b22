/* `make bench`, as far as it goes without a GPU. Scripts stand in for the timed programs, and the simulator
 * runs the labs' own tests of an answer. */
#include "clinic/build/toolchain.h"
#include "clinic/launch/launch.h"
#include "clinic/system/pattern.h"
#include "clinic/timing/contest.h"
#include "clinic/timing/figures.h"
#include "clinic/timing/programs.h"
#include "clinic/timing/roofline.h"
#include "clinic/timing/tables.h"
#include "tests/harness/test.h"

#include <stdlib.h>
#include <sys/stat.h>

/* Takes its order as common/bench/main.c does. `behaviour` may change `kernels`, or end in some other way. */
static const char *stand_in(const char *name, const char *behaviour) {
    static const char script[] =
        "#!/bin/sh\n"
        "cd \"$1\"; shrink=$(sed -n 's/.*\"shrink\": \\([-0-9]*\\).*/\\1/p' order.json)\n"
        "[ $shrink -ge 0 ] || shrink=0\n"
        "kernels=0.002 uses_mpi=false; %s\n"
        "[ $PMI_RANK != 0 ] || cat >result.json <<END\n"
        "{\"library\": \"theirs\", \"precision\": \"fp64\", \"uses_mpi\": $uses_mpi, \"workloads\": 1, "
        "\"shrink\": $shrink,\n"
        " \"size\": \"shrunk $shrink times\", \"flops\": 1e6, \"bytes\": 8e6, \"calls\": [\n"
        " {\"whole\": 0.1, \"kernels\": $kernels, \"copies\": 0.03, \"mpi\": 0.0$PMI_SIZE, \"by_kernel\": "
        "{}}]}\n"
        "END\n";
    ck_assert_int_eq(chmod(write_text(name, format_text(script, behaviour)), 0700), 0);
    return real_path(name);
}

static json_t *peak(void) {
    return json_pack("{sf sf sf}", "bytes_per_second", 8e9, "fp32", 4e11, "fp64", 2e11);
}

static json_t *contest_of(const char *library, const char *yours) {
    return hold_contest((Contest){
        "sums",
        stand_in("library", library),
        {{"yours", stand_in("yours", yours), NULL}, {"tuned", stand_in("tuned", "kernels=0.001"), NULL}},
        2,
        peak(),
        7});
}

static const json_t *item(const json_t *object, const char *list, size_t index) {
    return json_array_get(json_object_get(object, list), index);
}

static const char *printed(const json_t *lab) {
    FILE *file = fopen("printed", "w");
    print_lab_speed(file, lab);
    fclose(file);
    return read_file("printed", NULL);
}

static json_t *result_with(const double *seconds, size_t count, double flops) {
    json_t *calls = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(calls,
                              json_pack("{sf sf s{}}", "kernels", seconds[i], "whole", 1.0, "by_kernel"));
    return json_pack("{ss sf sf so}", "precision", "fp32", "flops", flops, "bytes", 4e9, "calls", calls);
}

TEST(bench_takes_the_median_whatever_the_order_and_the_outliers) {
    const double seconds[] = {9, 2, 1, 3};
    Spread odd = spread_of(result_with(seconds, 3, 1), "kernels"),
           even = spread_of(result_with(seconds, 4, 1), "kernels");
    ck_assert(odd.median == 2 && odd.least == 1 && odd.most == 9);
    ck_assert(even.median == 2.5);
}

TEST(bench_measures_against_the_roof_that_binds) {
    const double two = 2, one = 1;
    json_t *light = speed_figures("yours", result_with(&two, 1, 1e9), result_with(&one, 1, 1e9), peak());
    ck_assert_str_eq(text_at(light, "bound"), "memory");
    ck_assert(number_at(light, "share_of_peak") == 0.25 && number_at(light, "ratio") == 0.5);
    json_t *heavy = speed_figures("yours", result_with(&two, 1, 4e11), result_with(&one, 1, 4e11), peak());
    ck_assert_str_eq(text_at(heavy, "bound"), "arithmetic");
    ck_assert(number_at(heavy, "share_of_peak") == 0.5);
}

TEST(bench_gives_ratios_and_where_the_time_goes) {
    const char *text = printed(contest_of("uses_mpi=true", "kernels=0.008"));
    ck_assert_msg(pattern_find("yours +8.000 .* 1 GB/s +12.5% +0.250x +100.0$", text, NULL), "%s", text);
    ck_assert_msg(pattern_find("tuned +1.000 .* 2.000x", text, NULL), "%s", text);
    ck_assert_msg(pattern_find("yours +4 +100.00 +8.00 +30.00 +40.00 +22.00$", text, NULL), "%s", text);
    ck_assert(!strstr(text, "No ratio") && !strstr(text, "smaller"));
}

static const struct {
    const char *behaviour, *told;
} faults[] = {
    {"[ $shrink != 0 ] || { printf 'the sum is 3' >wrong; exit 1; }", "it went wrong: the sum is 3"},
    {"[ $PMI_SIZE != 4 ] || { printf 'no' >wrong; exit 1; }", "on 4 ranks, it went wrong"},
    {"printf '\\013' >signal; exit 1", "it crashed (Segmentation fault)"},
    {"printf '\\016' >signal; exit 1", "it was stopped after 11 seconds"},
    {"echo '/a b/sum.cu:9: cudaFree(p) failed: invalid' >&2; exit 1",
     "soon: sum.cu:9: cudaFree(p) failed: invalid"},
    {"exit 0", "it ended too soon"},
    {"kernels=0", "it launched no kernel"},
};

TEST_LOOP(bench_gives_faulty_code_a_reason_and_no_ratio, COUNT_OF(faults)) {
    const char *text =
        printed(contest_of(strstr(faults[_i].behaviour, "PMI") ? "uses_mpi=true" : "", faults[_i].behaviour));
    ASSERT_CONTAINS(text, faults[_i].told);
    ck_assert_msg(!pattern_find("^  yours", text, NULL) && pattern_find("^  tuned .* 2.000x", text, NULL),
                  "%s", text);
}

TEST(a_program_that_ends_at_once_keeps_its_status) {
    Command command = toolchain_mpiexec(1);
    WORDS_ADD(&command.words, "true");
    for (int run = 0; run < 200; run++) ck_assert_int_eq(process_run(&command), 0);
}

TEST(bench_times_slow_code_on_a_smaller_input_beside_the_library) {
    json_t *lab = contest_of("[ $shrink = 0 ] || kernels=0.0005",
                             "[ $shrink != 0 ] || { printf '\\016' >signal; exit 1; }");
    const json_t *full = item(lab, "workloads", 0), *smaller = item(lab, "workloads", 1);
    ck_assert_str_eq(text_at(item(full, "entries", 0), "code"), "tuned");
    ck_assert_str_eq(text_at(smaller, "reduced_for"), "time");
    ck_assert_str_eq(text_at(item(smaller, "entries", 0), "code"), "yours");
    ck_assert(number_at(item(smaller, "entries", 0), "ratio") == 0.25);
}

TEST(bench_gives_everyone_the_size_that_fits_and_says_so) {
    const char *text = printed(contest_of("shrink=1", "[ $shrink != 0 ] || exit 1"));
    ASSERT_CONTAINS(text, "shrunk 1 times");
    ASSERT_CONTAINS(text, "to fit in this machine's memory");
    ck_assert_msg(!strstr(text, "No ratio"), "%s", text);
}

static double coordinate(const char *svg, const char *pattern, int group) {
    Match match;
    ck_assert_msg(pattern_find(pattern, svg, &match), "%s is not in %s", pattern, svg);
    return strtod(match.group[group], NULL);
}

TEST(bench_draws_code_at_the_peak_on_the_roof) {
    write_roofline("r.svg", json_pack("{ss ss so s[o]}", "card", "A <card>", "toolkit", "CUDA", "peak",
                                      peak(), "labs", contest_of("", "kernels=0.01")));
    const char *svg = read_file("r.svg", NULL),
               *roof = "\"roof\" d=\"M([0-9.]+) ([0-9.]+)L([0-9.]+) ([0-9.]+)";
    const char *tuned = "#tuned\" x=\"([0-9.]+)\" y=\"([0-9.]+)\"><title>",
               *yours = "#yours\" x=\"[0-9.]+\" y=\"([0-9.]+)\"><title>";
    double slope = (coordinate(svg, roof, 4) - coordinate(svg, roof, 2)) /
                   (coordinate(svg, roof, 3) - coordinate(svg, roof, 1));
    double on_roof =
        coordinate(svg, roof, 2) + slope * (coordinate(svg, tuned, 1) - coordinate(svg, roof, 1));
    ck_assert_double_eq_tol(coordinate(svg, tuned, 2), on_roof, 0.5);
    ck_assert(coordinate(svg, yours, 1) > on_roof + 20);
    ASSERT_CONTAINS(svg, "yours 0.2x, tuned 2x");
    ck_assert(!strstr(svg, "<card>") && !strstr(svg, "{{") && !strstr(svg, "nan"));
}

TEST(bench_says_what_it_needs) {
    Outcome simulated = CLINIC("bench", "matmul"), other = CLINIC("bench", "ring", "--backend", "gpu");
    ASSERT_STATUS(simulated, EXIT_TROUBLE);
    ASSERT_CONTAINS(simulated.err, "BACKEND=gpu");
    ASSERT_STATUS(other, EXIT_TROUBLE);
    ASSERT_CONTAINS(other.err, "ring has no benchmark. These labs have one: parallel-reduction, ");
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    Outcome no_card = CLINIC("bench", "--backend", "gpu");
    ASSERT_STATUS(no_card, EXIT_TROUBLE);
    ASSERT_CONTAINS(no_card.err, "no NVIDIA GPU");
}

TEST(bench_names_a_missing_library) {
    ck_assert_str_eq(missing_library("."), "libcublas.so");
    write_text("libcublas.so", "");
    write_text("libcusolver.so", "");
    ck_assert_str_eq(missing_library("."), "libcusparse.so");
    write_text("libcusparse.so", "");
    ck_assert_ptr_null(missing_library("."));
}

TEST(bench_programs_build) {
    Lab lab = lab_open("matvec", NULL);
    Findings errors = {0};
    Build yours = bench_build(&lab), library = library_build(&lab);
    ck_assert_msg(build_program(&yours, &errors), "%s", errors.items[0].message);
    if (missing_library(toolchain()->cuda_lib)) SKIP("this toolkit has no cuBLAS, cuSPARSE or cuSOLVER");
    ck_assert_msg(build_program(&library, &errors), "%s", errors.items[0].message);
}

/* What bench.cu says of a source, run on the simulator at a tiny size, with a meter that reads nothing. */
static const char *judged_by_bench(const char *lab, const char *source) {
    const char *meter =
        write_text("meter.c", "#include \"bench/card.h\"\n#include \"bench/meter.h\"\n"
                              "void meter_start(void) {}\n"
                              "Reading meter_stop(void) { return (Reading){.by_kernel = json_object()}; }\n"
                              "Peaks card_peaks(void) { return (Peaks){0}; }\n");
    write_text(
        "order.json",
        "{\"peaks\": false, \"workload\": 0, \"seed\": 5, \"shrink\": 7, \"trial\": true, \"limit\": 600}");
    Lab opened = lab_open(lab, folder_of(source));
    Build build = bench_build(&opened);
    Words for_a_gpu = build.sources;
    build = (Build){.backend = BACKEND_SIM, .flags = build.flags, .suite = build.suite};
    WORDS_ADD(&build.sources, real_path(meter));
    for (size_t i = 0; i < for_a_gpu.count; i++)
        if (!pattern_find("/bench/(meter[.]c|card[.]cu|mpi_calls[.]c)$", for_a_gpu.items[i], NULL))
            WORDS_ADD(&build.sources, for_a_gpu.items[i]);
    Findings errors = {0};
    RankLaunch launch = {.backend = BACKEND_SIM,
                         .ranks = 1,
                         .limits = {.seconds = 60, .memory_bytes = 1 << 30, .output_bytes = 1 << 20}};
    WORDS_ADD(&launch.command, build_program(&build, &errors), real_path("."));
    ck_assert_msg(errors.count == 0, "%s", errors.items[0].message);
    launch_program(&launch);
    const char *wrong = read_file("wrong", NULL);
    ck_assert(wrong || is_file("result.json"));
    return wrong;
}

TEST(bench_passes_a_right_answer_and_catches_one_wrong_element) {
    const char *solution = kit_path("solutions/matmul/matmul.cu");
    ck_assert_ptr_null(judged_by_bench("matmul", solution));
    const char *spoiled = format_text(
        "#define matmul right_matmul\n#include \"%s\"\n#undef matmul\n"
        "extern \"C\" void matmul(const float *a, const float *b, float *c, int m, int n, int k) {\n"
        "    right_matmul(a, b, c, m, n, k);\n    c[5 * n + 7] += 1;\n}\n",
        solution);
    const char *wrong = judged_by_bench("matmul", write_text("spoiled/matmul.cu", spoiled));
    ck_assert_ptr_nonnull(wrong);
    ASSERT_CONTAINS(wrong, "row 5 of C");
}

TEST(bench_takes_its_input_and_its_test_from_the_suite) {
    const char *solution = kit_path("solutions/dot-product/dot.cu");
    ck_assert_ptr_null(judged_by_bench("dot-product", solution));
    const char *spoiled = replaced(text_of(solution), "int block = 1;", "int block = 0;");
    const char *wrong = judged_by_bench("dot-product", write_text("spoiled/dot.cu", spoiled));
    ck_assert_ptr_nonnull(wrong);
    ASSERT_CONTAINS(wrong, "the dot product");
}

TEST(bench_on_a_real_gpu) {
    Outcome run = CLINIC("bench", "matmul", "--backend", "gpu", "--source", kit_path("solutions/matmul"),
                         "--json", "b.json");
    /* The command is asked, since NVIDIA's driver does not start in a process under ASan. */
    if (strstr(run.err, "no NVIDIA GPU") || missing_library(toolchain()->cuda_lib))
        SKIP("there is no GPU, or no cuBLAS");
    ASSERT_STATUS(run, 0);
    const json_t *workload = item(item(json_load_file("b.json", 0, NULL), "labs", 0), "workloads", 0);
    ck_assert_uint_eq(json_array_size(json_object_get(workload, "entries")), 3);
    ASSERT_CONTAINS(read_file("roofline.svg", NULL), ", tuned ");
}
