/* clinic scale: runs a program on 1, 2, 4 and more ranks, and compares the modelled times. */
#include "base/text.h"
#include "clinic/cli/commands.h"
#include "clinic/cli/program_plan.h"
#include "clinic/launch/run_time.h"
#include "clinic/report/json.h"
#include "clinic/report/scaling.h"
#include "clinic/report/terminal.h"
#include "clinic/system/trouble.h"

#include <math.h>
#include <stdlib.h>

static const char size_word[] = "SIZE";

typedef struct {
    const Options *options;
    RankLaunch launch;
    const char *program;
    int most_ranks, per_node;
} Experiment;

/* Returns false after printing why the run does not count. */
static bool measure(const Experiment *experiment, ScalingPoint *point) {
    const Words *arguments = &experiment->options->arguments;
    RankLaunch launch = experiment->launch;
    place_ranks(&launch, point->ranks, experiment->per_node);
    WORDS_ADD(&launch.command, experiment->program);
    for (size_t i = 0; i < arguments->count; i++)
        WORDS_ADD(&launch.command, same_text(arguments->items[i], size_word) ? format_text("%d", point->size)
                                                                             : arguments->items[i]);
    Trace trace = launch_program(&launch);
    Findings findings = {0};
    trace_findings(&trace, EVERY_CASE, &findings);
    point->elapsed = trace_elapsed(&trace, EVERY_CASE);
    if (!findings.count && trace.status == 0) return true;
    fprintf(stderr, "\nThe run on %s failed, and only a right program is timed.\n",
            counted((uint64_t)point->ranks, "rank").text);
    print_untrusted(stderr, trace.output);
    print_program_findings(stderr, &findings, &(Findings){0});
    return false;
}

/* Weak scaling ends at the size that strong scaling keeps, so that no run is larger than was asked for. */
static bool measure_series(const Experiment *experiment, ScalingSeries *series, const ScalingSeries *strong) {
    const Options *options = experiment->options;
    int most = experiment->most_ranks;
    for (int ranks = 1;; ranks = 2 * ranks < most ? 2 * ranks : most) {
        double part = series->is_weak
                          ? pow((double)ranks / most, 1.0 / (options->dimensions ? options->dimensions : 1))
                          : 1;
        ScalingPoint point = {.ranks = ranks,
                              .size = options->size ? (int)fmax(1, round(options->size * part)) : 0};
        if (strong && ranks == most)
            point = strong->points.items[strong->points.count - 1];
        else if (!measure(experiment, &point))
            return false;
        if (ranks == 1) print_series_heading(stdout, series);
        LIST_ADD(series->points, point);
        print_scaling_point(stdout, series, series->points.count - 1);
        if (ranks == most) return true;
    }
}

static int command_scale(const Options *options) {
    if (words_hold(&options->arguments, size_word) != (options->size > 0))
        fail("--size N goes with the word %s among the program's arguments, after --, which it takes the "
             "place of",
             size_word);
    ProgramPlan plan = plan_program(options);
    Findings errors = {0};
    Experiment experiment = {options, plan.launch, build_program(&plan.build, &errors),
                             options->has_ranks ? options->ranks : MOST_RANKS,
                             options->per_node ? options->per_node : 1};
    print_program_findings(stderr, &errors, &(Findings){0});
    if (!experiment.program) return EXIT_FINDINGS;
    experiment.launch.attached = false;
    if (!options->devices && !options->lab)
        experiment.launch.settings.conditions.devices =
            experiment.per_node < MOST_DEVICES ? experiment.per_node : MOST_DEVICES;
    experiment.launch.settings.time.is_used = true;

    Scaling scaling = {.card = plan.launch.settings.time.card.name,
                       .per_node = experiment.per_node,
                       .magnification = options->magnify,
                       .is_of_lab = options->lab != NULL,
                       .weak.is_weak = true};
    print_scaling_title(stdout, &scaling);
    bool is_whole = measure_series(&experiment, &scaling.strong, NULL) &&
                    (!options->size || measure_series(&experiment, &scaling.weak, &scaling.strong));
    if (options->json) report_write_json(options->json, scaling_to_json(&scaling));
    if (options->html) write_scaling_page(options->html, &scaling);
    if (options->html && scaling.strong.points.count) printf("\nFor the plots, open %s\n", options->html);
    return is_whole ? EXIT_SUCCESS : EXIT_FINDINGS;
}

const Subcommand scale_subcommand = {
    "scale",
    OPTION_RANKS | OPTION_DEVICES | OPTION_JSON | OPTION_HTML | OPTION_COMPILER_FLAGS | OPTION_LAB |
        OPTION_SOURCE | OPTION_TIME_LIMIT | OPTION_MEMORY_LIMIT | OPTION_HARDWARE | OPTION_SIZE,
    command_scale,
    "clinic scale [-n MOST] [--size N] [--dimensions D] [--html FILE] [--json FILE] FILE... [-- ARGS]\n"
    "    Runs a program, or a --lab, on 1, 2, 4 and up to 64 ranks, and compares the modelled times.\n"
    "    For weak scaling too, give --size, and put the word SIZE among the arguments.\n"
    "    The work is taken to grow as the size to the power D. --card, --cluster, --per-node (1), --magnify "
    "and "
    "compiler flags are as for run.\n"};
