/* clinic bench: times labs on a real GPU, beside their tuned solutions and NVIDIA's libraries. */
#include "base/text.h"
#include "clinic/build/card.h"
#include "clinic/cli/commands.h"
#include "clinic/course/course.h"
#include "clinic/report/json.h"
#include "clinic/report/terminal.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"
#include "clinic/timing/contest.h"
#include "clinic/timing/programs.h"
#include "clinic/timing/roofline.h"
#include "clinic/timing/tables.h"

#include <stdlib.h>

enum { BENCH_FORMAT = 1 };

typedef LIST(Lab) Labs;

static Labs chosen_labs(const Options *options) {
    Labs labs = {0};
    if (options->operands.count + options->arguments.count > 0) {
        LIST_ADD(labs, lab_open(options_lab(options, "bench"), options->source));
        if (has_bench(labs.items[0].folder)) return labs;
    }
    Words folders = course_labs(kit_path("labs"));
    const char *names = "", *without = labs.count > 0 ? labs.items[0].name : NULL;
    for (size_t i = 0; i < folders.count; i++) {
        if (!has_bench(folders.items[i])) continue;
        const char *name = name_of(folders.items[i]);
        names = joined(names, ", ", name);
        if (!without)
            LIST_ADD(labs, lab_open(folders.items[i],
                                    options->source ? format_text("%s/%s", options->source, name) : NULL));
    }
    if (without) fail("%s has no benchmark. These labs have one: %s", without, names);
    return labs;
}

/* The library's, the student's, and the tuned solution's if that is here. */
static Builds builds_of(const Lab *lab) {
    Builds builds = {0};
    LIST_ADD(builds, library_build(lab));
    LIST_ADD(builds, bench_build(lab));
    const char *tuned_folder = format_text("%s/%s/tuned", kit_path("solutions"), lab->name);
    if (is_folder(tuned_folder)) {
        Lab tuned = lab_open(lab->folder, tuned_folder);
        LIST_ADD(builds, bench_build(&tuned));
    }
    return builds;
}

static const char *build_or_say_why(const Build *build) {
    Findings errors = {0};
    const char *program = build_program(build, &errors);
    print_findings(stdout, &errors, 1);
    return program;
}

static json_t *bench_lab(const Lab *lab, json_t *report, uint32_t seed) {
    static const char *const codes[MOST_CONTESTANTS] = {"yours", "tuned"};
    Builds builds = builds_of(lab);
    Contest contest = {.lab = lab->name, .library_program = build_or_say_why(&builds.items[0]), .seed = seed};
    if (!contest.library_program)
        fail("%s/bench.cu does not build with this toolkit's libraries", lab->folder);
    if (!json_object_get(report, "peak")) {
        json_object_update_new(report, measure_card(contest.library_program));
        print_card(stdout, report);
    }
    contest.peak = json_object_get(report, "peak");
    for (; contest.count < MOST_CONTESTANTS && contest.count + 1 < builds.count; contest.count++) {
        const char *program = build_or_say_why(&builds.items[contest.count + 1]);
        contest.contestants[contest.count] =
            (Contestant){codes[contest.count], program, program ? NULL : "it does not build"};
    }
    fflush(stdout);
    return hold_contest(contest);
}

static int command_bench(const Options *options) {
    Labs labs = chosen_labs(options);
    if (options->backend != BACKEND_GPU)
        fail("only a real GPU can be timed: run `make bench BACKEND=gpu`. Without one, `make tune` judges "
             "speed on the simulator");
    if (!card_architecture())
        fail("no NVIDIA GPU was found here. Without one, `make tune` judges speed on the simulator");
    const char *missing = missing_library(toolchain()->cuda_lib);
    if (missing)
        fail("the benchmark compares with NVIDIA's libraries, and %s has no %s. Put the nvcc of a whole CUDA "
             "Toolkit on PATH, and run `make setup`. Nothing else in the kit needs them",
             toolchain()->cuda_lib, missing);

    puts("Building the benchmarks. Each lab then takes up to a minute.");
    Builds all = {0};
    for (size_t i = 0; i < labs.count; i++) {
        Builds builds = builds_of(&labs.items[i]);
        for (size_t j = 0; j < builds.count; j++) LIST_ADD(all, builds.items[j]);
    }
    precompile(&all);

    uint32_t seed = options_seed(options);
    json_t *report = json_pack("{si ss ss sI}", "format", BENCH_FORMAT, "backend", "gpu", "card",
                               card_require(), "seed", (json_int_t)seed);
    json_t *results = json_array();
    int status = EXIT_SUCCESS;
    for (size_t i = 0; i < labs.count; i++) {
        json_t *result = bench_lab(&labs.items[i], report, seed);
        print_lab_speed(stdout, result);
        if (json_object_size(json_object_get(result, "problems")) > 0) status = EXIT_FINDINGS;
        json_array_append_new(results, result);
    }
    json_object_set_new(report, "labs", results);
    if (labs.count > 1) print_ratios(stdout, report);
    if (options->json) report_write_json(options->json, report);
    const char *picture = options->output ? options->output : "roofline.svg";
    write_roofline(picture, report);
    printf("\nThe roofline is in %s. What the figures cover: handouts/benchmarks.md\n", picture);
    return status;
}

const Subcommand bench_subcommand = {
    "bench", OPTION_SOURCE | OPTION_BACKEND | OPTION_SEED | OPTION_JSON | OPTION_OUTPUT, command_bench,
    "clinic bench [LAB] --backend gpu [--source DIR] [--seed N] [--json FILE] [-o ROOFLINE.svg]\n"
    "    Times a lab on a real GPU, beside NVIDIA's library. Without LAB it times all that have a "
    "benchmark,\n"
    "    and DIR holds a folder for each.\n"};
