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
#include "clinic/system/trouble.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_SECONDS = 60, OUTPUT_BYTES = 64 << 20, FINDINGS_IN_FULL = 5 };

/* A lab may be run at its full size, where every rank holds the input and rank 0 the reference too. */
enum { DEFAULT_MEBIBYTES = 4096, LAB_MEBIBYTES = 16384 };

static Words operand_files(const Options *options) {
    if (options->operands.count == 0) fail("run needs a source file, or --lab. See: clinic run --help");
    if (options->source) fail("--source goes with --lab");
    Words files = {0};
    for (size_t i = 0; i < options->operands.count; i++) {
        const char *file = options->operands.items[i];
        if (!is_source_file(file))
            fail("%s is not a .c, .cpp or .cu file. A program's arguments go after --", file);
        if (access(file, R_OK) != 0) fail("cannot read %s: %s", file, strerror(errno));
        if (!is_file(file)) fail("%s is not a regular file", file);
        WORDS_ADD(&files, real_path(file));
    }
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
    int64_t seconds = options->time_limit ? options->time_limit : DEFAULT_SECONDS;
    int usual_mebibytes = options->lab ? LAB_MEBIBYTES : DEFAULT_MEBIBYTES;
    return (RankLaunch){
        .backend = options->backend,
        .ranks = options->ranks,
        .settings = {.conditions.devices = options->devices,
                     .total_steps = seconds * STEPS_PER_SECOND,
                     .stall_steps = seconds * STALL_STEPS_PER_SECOND,
                     .profile = options->profile,
                     .seed = options->seed < 0 ? 0 : (uint32_t)options->seed,
                     .inspection = options_inspection(options)},
        .limits = {.seconds = (int)seconds,
                   .memory_bytes = (int64_t)(options->memory_limit ? options->memory_limit : usual_mebibytes)
                                   << 20,
                   .output_bytes = OUTPUT_BYTES},
        .attached = true,
    };
}

static int command_run(const Options *options) {
    RankLaunch launch = plan_run(options);
    Build build = {.backend = options->backend};
    if (options->lab) {
        if (options->operands.count > 0) fail("--lab takes no files. The program's arguments go after --");
        Lab lab = lab_open(options->lab, options->source);
        build = lab_program_build(&lab, options->backend);
        launch.settings.student_files = lab.student_files;
    } else {
        build.sources = launch.settings.student_files = operand_files(options);
        for (size_t i = 0; i < build.sources.count; i++)
            WORDS_ADD(&launch.settings.student_folders, folder_of(build.sources.items[i]));
    }
    words_extend(&build.flags, &options->compiler_flags);
    if (options->backend == BACKEND_GPU) card_require();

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
    if (program) print_findings(stderr, &warnings, FINDINGS_IN_FULL);
    if (program && warnings.count && findings.count) fputc('\n', stderr);
    print_findings(stderr, &findings, FINDINGS_IN_FULL);
    if (findings.count && findings.items[0].kind == KIND_TIMEOUT)
        fputs("If the program only needs longer, give it --time-limit SECONDS.\n", stderr);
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
    OPTION_RANKS | OPTION_BACKEND | OPTION_DEVICES | OPTION_JSON | OPTION_INCLUDE | OPTION_MACRO |
        OPTION_LAB | OPTION_SOURCE | OPTION_TIME_LIMIT | OPTION_MEMORY_LIMIT | OPTION_PROFILE |
        OPTION_ORDERS | OPTION_SEED | OPTION_INSPECT,
    command_run,
    "clinic run [-n RANKS] [--backend sim|gpu] [--devices N] [--json FILE] [-I DIR] [-D X] FILE... [-- "
    "ARGS]\n"
    "clinic run --lab LAB [--source DIR] [-n RANKS] [--backend sim|gpu] [-- ARGS]\n"
    "    Builds .c, .cpp and .cu files, or a lab, and runs the program with every check on.\n"
    "    --orders N tries that many orders of its wildcard receives and locks; --seed N draws other ones.\n"
    "    --thread BLOCK,THREAD follows one GPU thread, and --debug starts gdb at the finding; both on one "
    "--rank N.\n"
    "    --profile prints each kernel's counters, and the costliest lines with the reason.\n"
    "    --time-limit SECONDS and --memory-limit MIB set each rank's limits (60 s of CPU time, 4096 "
    "MiB).\n"};
