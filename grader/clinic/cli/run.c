/* clinic run: any small program, or a lab's, once, with every check on. */
#include "base/fields.h"
#include "clinic/cli/commands.h"
#include "clinic/cli/program_plan.h"
#include "clinic/judge/orders.h"
#include "clinic/judge/program.h"
#include "clinic/launch/debugger.h"
#include "clinic/report/annotated.h"
#include "clinic/report/json.h"
#include "clinic/report/terminal.h"
#include "clinic/report/timeline.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>

static void report_time(const Options *options, const TimedRun *run) {
    if (options->profile) {
        fputc('\n', stderr);
        print_profile(stderr, run->profile, run->kernels);
        fputc('\n', stderr);
        print_timed_run(stderr, run);
    }
    if (options->trace) report_write_json(options->trace, timeline_as_trace(&run->timeline));
    if (options->html) write_timeline_page(options->html, run);
    if (options->html) fprintf(stderr, "\nFor the timeline, open %s\n", options->html);
}

static int command_run(const Options *options) {
    ProgramPlan plan = plan_program(options);
    RankLaunch launch = plan.launch;
    Build build = plan.build;
    TimeModel *time = &launch.settings.time;
    launch.settings.profile = options->profile || options->html;
    time->is_used = time->writes_spans = launch.settings.profile || options->trace;
    ProgramUses uses = {0};
    if (options->ranks > 1 || options->backend == BACKEND_GPU) build.uses = &uses;

    Findings findings = {0}, warnings = {0};
    build.warnings = &warnings;
    Kernels kernels = {0};
    Profile profile = {0};
    Trace trace = {0};
    const char *program = build_program(&build, &findings);
    if (program) {
        WORDS_ADD(&launch.command, program);
        words_extend(&launch.command, &options->arguments);
        /* One rank may be timing the others, which must then model their kernels too. */
        time->is_used |= uses.clock;
        trace = run_shown(&launch, uses);
        /* The lab's driver has refused its arguments or its input file, and said why. */
        if (build.suite && trace.status == EXIT_TROUBLE) return EXIT_TROUBLE;
        trace_findings(&trace, EVERY_CASE, &findings);
        trace_sum_kernels(&trace, EVERY_CASE, &kernels);
        profile = trace_profile(&trace, EVERY_CASE);
        trace_collect(&trace, EVENT_WARNING, EVERY_CASE, &warnings);
        settle_suspicions(&build, &launch, &trace, &findings);
        if (options->orders > 1 && had_choice(&trace, EVERY_CASE))
            launch.settings.order = try_program_orders(&launch, options->orders, &findings, &warnings);
        if (options->thread) print_steps_of_thread(stderr, &trace, launch.settings.inspection.rank);
    }
    Elapsed elapsed = trace_elapsed(&trace, EVERY_CASE);
    if (time->writes_spans && program)
        report_time(options, &(TimedRun){time->card.name, elapsed, options->lab != NULL,
                                         trace_timeline(&trace), &kernels, &profile});
    if (options->profile && program && findings.count) fputc('\n', stderr);
    print_program_findings(stderr, &findings, program ? &warnings : &(Findings){0});
    json_t *report = report_json(options->backend, &findings, &warnings, &kernels);
    if (options->backend == BACKEND_SIM) report_add_profile(report, &profile);
    if (elapsed.total > 0) json_object_set_new(report, "modelled", elapsed_to_json(&elapsed));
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
        OPTION_ORDERS | OPTION_SEED | OPTION_INSPECT | OPTION_HARDWARE | OPTION_TRACE | OPTION_HTML,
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
    "    --profile prints each kernel's counters and modelled time, and the costliest lines with the "
    "reason.\n"
    "    --html FILE draws a timeline, and --trace FILE writes it for Perfetto.\n"
    "    --card NAME|FILE, --cluster FILE and --per-node RANKS say what hardware the time is modelled for.\n"
    "    --magnify N models an input N times as large.\n"
    "    --time-limit SECONDS and --memory-limit MIB set each rank's limits (60 s of CPU time, 4096 "
    "MiB).\n"};
