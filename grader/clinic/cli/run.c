/* clinic run: any small program, or a lab's, once, with every check on. */
#include "base/phrase.h"
#include "clinic/build/card.h"
#include "clinic/cli/commands.h"
#include "clinic/judge/lab.h"
#include "clinic/judge/orders.h"
#include "clinic/judge/program.h"
#include "clinic/launch/debugger.h"
#include "clinic/launch/launch.h"
#include "clinic/report/annotated.h"
#include "clinic/report/json.h"
#include "clinic/report/terminal.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/trouble.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A lab may be run at its full size, where every rank holds the input and rank 0 the reference too. */
enum { LAB_MEBIBYTES = 16384 };

static Words operand_files(const Options *options, Words *libraries) {
    if (options->operands.count == 0) fail("run needs a source file, or --lab. See: clinic run --help");
    if (options->source) fail("--source goes with --lab");
    Words files = {0};
    for (size_t i = 0; i < options->operands.count; i++) {
        const char *file = options->operands.items[i];
        if (is_file(file) && pattern_find("\\.(o|a|so)$", file, NULL)) {
            WORDS_ADD(libraries, real_path(file));
            continue;
        }
        if (!is_source_file(file))
            fail("%s is not a .c, .cpp or .cu file. A program's arguments go after --", file);
        if (access(file, R_OK) != 0) fail("cannot read %s: %s", file, strerror(errno));
        if (!is_file(file)) fail("%s is not a regular file", file);
        WORDS_ADD(&files, real_path(file));
    }
    if (!files.count)
        fail("run needs a source file. For a program that is built already, see: clinic exec --help");
    return files;
}

static RankLaunch plan_run(const Options *options) {
    if (options->devices && options->backend == BACKEND_GPU) fail("--devices counts simulated GPUs only");
    if (options->profile && options->backend == BACKEND_GPU)
        fail("--profile counts on the simulator only. On a GPU, Nsight Compute (ncu) does that");
    if (options->rank >= options->ranks)
        fail("there is no rank %d: -n gives %s", options->rank,
             counted((uint64_t)options->ranks, "rank").text);
    if (options->debug) require_debugger();
    int mebibytes = options->memory_limit ? options->memory_limit : options->lab ? LAB_MEBIBYTES : 0;
    RankLaunch launch = plan_program_launch(options->ranks, options->time_limit, mebibytes);
    launch.backend = options->backend;
    launch.settings.conditions.devices = options->devices;
    launch.settings.plain_mpi = options->plain_mpi;
    launch.settings.profile = options->profile;
    launch.settings.seed = options->seed < 0 ? 0 : (uint32_t)options->seed;
    launch.settings.inspection = options_inspection(options);
    return launch;
}

static int command_run(const Options *options) {
    RankLaunch launch = plan_run(options);
    Build build = {.backend = options->backend};
    if (options->lab) {
        if (options->operands.count > 0) fail("--lab takes no files. The program's arguments go after --");
        Lab lab = lab_open(options->lab, options->source);
        build = lab_program_build(&lab, options->backend);
        launch.settings.student_files = lab.student_files;
        launch.settings.plain_mpi |= lab.cases.items[0].settings.plain_mpi;
    } else {
        build.sources = launch.settings.student_files = operand_files(options, &build.link_flags);
        for (size_t i = 0; i < build.sources.count; i++)
            WORDS_ADD(&launch.settings.student_folders, folder_of(build.sources.items[i]));
    }
    build.asked = options->compiler_flags;
    words_extend(&build.flags, &build.asked.preprocessor);
    if (options->backend == BACKEND_GPU)
        card_require();
    else
        unsetenv("CUDA_VISIBLE_DEVICES"); /* which is about this machine's own GPUs */

    Findings findings = {0}, warnings = {0};
    build.warnings = &warnings;
    Kernels kernels = {0};
    Profile profile = {0};
    Trace trace = {0};
    const char *program = build_program(&build, &findings);
    if (program) {
        WORDS_ADD(&launch.command, program);
        words_extend(&launch.command, &options->arguments);
        trace = launch_program(&launch);
        /* The lab's driver has refused its arguments or its input file, and said why. */
        if (options->lab && trace.status == EXIT_TROUBLE) return EXIT_TROUBLE;
        trace_findings(&trace, EVERY_CASE, &findings);
        trace_sum_kernels(&trace, EVERY_CASE, &kernels);
        profile = trace_profile(&trace, EVERY_CASE);
        trace_collect(&trace, EVENT_WARNING, EVERY_CASE, &warnings);
        settle_suspicions(&build, &launch, &trace, &findings);
        if (options->orders > 1 && had_choice(&trace, EVERY_CASE))
            launch.settings.order = try_program_orders(&launch, options->orders, &findings, &warnings);
        if (options->thread) print_steps_of_thread(stderr, &trace, launch.settings.inspection.rank);
    }
    if (options->profile && program) {
        fputc('\n', stderr);
        print_profile(stderr, &profile, &kernels);
        if (findings.count) fputc('\n', stderr);
    }
    print_program_findings(stderr, &findings, program ? &warnings : &(Findings){0});
    json_t *report = report_json(options->backend, &findings, &warnings, &kernels);
    if (options->backend == BACKEND_SIM) report_add_profile(report, &profile);
    if (options->json) report_write_json(options->json, report);
    if (options->debug && program) {
        const Finding *first = findings.count ? findings.items : NULL;
        debug_launch(launch, options->rank < 0 && first ? first->rank : launch.settings.inspection.rank,
                     first, &(Words){(const char *[]){"main"}, 1, 1});
    }
    return findings.count ? EXIT_FINDINGS : EXIT_SUCCESS;
}

const Subcommand run_subcommand = {
    "run",
    OPTION_RANKS | OPTION_BACKEND | OPTION_DEVICES | OPTION_JSON | OPTION_COMPILER_FLAGS | OPTION_MPI |
        OPTION_LAB | OPTION_SOURCE | OPTION_TIME_LIMIT | OPTION_MEMORY_LIMIT | OPTION_PROFILE |
        OPTION_ORDERS | OPTION_SEED | OPTION_INSPECT,
    command_run,
    "clinic run [-n RANKS] [--backend sim|gpu] [--devices N] [--json FILE] [COMPILER FLAGS] FILE... [-- "
    "ARGS]\n"
    "clinic run --lab LAB [--source DIR] [-n RANKS] [--backend sim|gpu] [-- ARGS]\n"
    "    Builds .c, .cpp and .cu files, or a lab, and runs the program with every check on.\n"
    "    It takes the usual flags of gcc and nvcc. With --mpi plain, a device pointer given to MPI is a "
    "finding.\n"
    "    --orders N tries that many orders of its wildcard receives and locks; --seed N draws other ones.\n"
    "    --thread BLOCK,THREAD follows one GPU thread, and --debug starts gdb at the finding; both on one "
    "--rank N.\n"
    "    --profile prints each kernel's counters, and the costliest lines with the reason.\n"
    "    --time-limit SECONDS and --memory-limit MIB set each rank's limits (60 s of CPU time, 4096 "
    "MiB).\n"};
