#include "clinic/cli/options.h"

#include "base/text.h"
#include "clinic/build/build.h"
#include "clinic/cli/command_line.h"
#include "clinic/course/placing.h"
#include "clinic/course/starter.h"
#include "clinic/launch/launch.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/trouble.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum { SHORT_SEEDS = 1000000 }; /* easy to type again */
enum {
    MOST_BUGS = 99,
    MOST_ORDERS = 1000,

    MOST_SECONDS = 86400,
    MOST_MEBIBYTES = 1 << 20
};

typedef enum { SETS_FLAG, SETS_TEXT, SETS_INT, SETS_SEED, SETS_BACKEND, SETS_MPI } Effect;

typedef struct {
    const char *spelling;
    OptionSet option;
    Effect effect;
    size_t field;
    int64_t least, most;
} OptionRule;

#define FIELD(name) offsetof(Options, name)
static const OptionRule rules[] = {
    {"--all", OPTION_ALL, SETS_FLAG, FIELD(all), 0, 0},
    {"--backend", OPTION_BACKEND, SETS_BACKEND, FIELD(backend), 0, 0},
    {"--blank", OPTION_HANDING, SETS_FLAG, FIELD(blank), 0, 0},
    {"--bug", OPTION_BUG, SETS_INT, FIELD(bug), 1, MOST_BUGS},
    {"--card", OPTION_HARDWARE, SETS_TEXT, FIELD(card), 0, 0},
    {"--case", OPTION_CASE, SETS_TEXT, FIELD(lab_case), 0, 0},
    {"--cluster", OPTION_HARDWARE, SETS_TEXT, FIELD(cluster), 0, 0},
    {"--debug", OPTION_INSPECT, SETS_FLAG, FIELD(debug), 0, 0},
    {"--devices", OPTION_DEVICES, SETS_INT, FIELD(devices), 1, MOST_DEVICES},
    {"--dimensions", OPTION_SIZE, SETS_INT, FIELD(dimensions), 1, 4},
    {"--given-only", OPTION_HANDING, SETS_FLAG, FIELD(given_only), 0, 0},
    {"--hints", OPTION_HANDING, SETS_INT, FIELD(hints), 0, HINT_STEPS},
    {"--html", OPTION_HTML, SETS_TEXT, FIELD(html), 0, 0},
    {"--json", OPTION_JSON, SETS_TEXT, FIELD(json), 0, 0},
    {"--junit", OPTION_JUNIT, SETS_TEXT, FIELD(junit), 0, 0},
    {"--kind", OPTION_KIND, SETS_TEXT, FIELD(kind), 0, 0},
    {"--lab", OPTION_LAB, SETS_TEXT, FIELD(lab), 0, 0},
    {"--magnify", OPTION_HARDWARE, SETS_INT, FIELD(magnify), 1, MOST_MAGNIFICATION},
    {"--memory-limit", OPTION_MEMORY_LIMIT, SETS_INT, FIELD(memory_limit), 1, MOST_MEBIBYTES},
    {"--mpi", OPTION_MPI, SETS_MPI, FIELD(plain_mpi), 0, 0},
    {"--orders", OPTION_ORDERS, SETS_INT, FIELD(orders), 1, MOST_ORDERS},
    {"--per-node", OPTION_HARDWARE, SETS_INT, FIELD(per_node), 1, MOST_RANKS},
    {"--profile", OPTION_PROFILE, SETS_FLAG, FIELD(profile), 0, 0},
    {"--rank", OPTION_INSPECT, SETS_INT, FIELD(rank), 0, MOST_RANKS - 1},
    {"--seed", OPTION_SEED, SETS_SEED, FIELD(seed), 0, UINT32_MAX},
    {"--size", OPTION_SIZE, SETS_INT, FIELD(size), 1, INT32_MAX},
    {"--source", OPTION_SOURCE, SETS_TEXT, FIELD(source), 0, 0},
    {"--stop-after", OPTION_STOP_AFTER, SETS_INT, FIELD(stop_after), 1, MOST_SECONDS},
    {"--student", OPTION_STUDENT, SETS_TEXT, FIELD(student), 0, 0},
    {"--thread", OPTION_INSPECT, SETS_TEXT, FIELD(thread), 0, 0},
    {"--time-limit", OPTION_TIME_LIMIT, SETS_INT, FIELD(time_limit), 1, MOST_SECONDS},
    {"--trace", OPTION_TRACE, SETS_TEXT, FIELD(trace), 0, 0},
    {"--tune", OPTION_TUNE, SETS_FLAG, FIELD(tune), 0, 0},

    {"-n", OPTION_RANKS, SETS_INT, FIELD(ranks), 1, MOST_RANKS},
    {"-o", OPTION_OUTPUT, SETS_TEXT, FIELD(output), 0, 0},
};

int64_t option_number(const char *option, const char *text, int64_t least, int64_t most) {
    char *end = NULL;
    errno = 0;
    int64_t value = strtoll(text, &end, 10);
    if (errno || end == text || *end || value < least || value > most)
        fail("%s takes a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"", option, least, most,
             text);
    return value;
}

/* Where the name is forgotten, the next word is often a source file. */
static void check_output_name(const OptionRule *rule, const char *name) {
    if (is_code_file(name) || pattern_find("^--|(^|/)(lab\\.json|bugs\\.json|Makefile)$", name, NULL))
        fail("%s takes the name of a new file to write, and not %s", rule->spelling, name);
}

static void take(Options *options, const OptionRule *rule, const char *value) {
    void *field = (char *)options + rule->field;
    options->has_ranks |= rule->option == OPTION_RANKS;
    if (rule->option & (OPTION_HTML | OPTION_JUNIT | OPTION_JSON | OPTION_TRACE | OPTION_OUTPUT))
        check_output_name(rule, value);
    if (rule->effect == SETS_FLAG) *(bool *)field = true;
    if (rule->effect == SETS_TEXT) *(const char **)field = value;
    if (rule->effect == SETS_INT)
        *(int *)field = (int)option_number(rule->spelling, value, rule->least, rule->most);
    if (rule->effect == SETS_SEED)
        *(int64_t *)field = option_number(rule->spelling, value, rule->least, rule->most);
    if (rule->effect == SETS_BACKEND) *(Backend *)field = backend_named(value);
    if (rule->effect != SETS_MPI) return;
    if (!same_text(value, "plain") && !same_text(value, "cuda-aware"))
        fail("--mpi is plain or cuda-aware, not \"%s\"", value);
    *(bool *)field = same_text(value, "plain");
}

/* Compilers spell their flags in ways that getopt does not know, so those are taken out first. Returns how
 * many words are left. */
static int take_compiler_flags(int count, char **words, const KnownOptions *known, UserFlags *flags) {
    Words all = {(const char **)words, (size_t)count, (size_t)count};
    int kept = 1, i = 1;
    while (i < count && !same_text(words[i], "--")) {
        int own = 0;
        for (size_t j = 0; j < known->count; j++)
            if (same_text(words[i], known->items[j].spelling)) own = 1 + known->items[j].takes_value;
        int taken = own ? 0 : (int)user_flags_take(flags, &all, (size_t)i);
        for (int left = own ? own : !taken; left > 0 && i < count; left--) words[kept++] = words[i++];
        i += taken;
    }
    while (i < count) words[kept++] = words[i++];
    words[kept] = NULL;
    return kept;
}

/* Inside a folder from `clinic init`, a lab's name means the student's own copy. */
static const char *own_copy(const Options *options, const char *lab) {
    const char *home = options->source || strchr(lab, '/') ? NULL : placing_find_folder();
    const char *folder = home ? format_text("%s/labs/%s", home, lab) : NULL;
    return folder && is_file(format_text("%s/lab.json", folder)) ? folder : lab;
}

bool options_parse(int count, char **words, OptionSet allowed, Options *options) {
    KnownOptions known = {0};
    for (const OptionRule *rule = rules; rule < rules + COUNT_OF(rules); rule++)
        if (allowed & rule->option)
            LIST_ADD(known, (KnownOption){rule->spelling, rule->effect != SETS_FLAG, rule});
    UserFlags flags = {0};
    if (allowed & OPTION_COMPILER_FLAGS) count = take_compiler_flags(count, words, &known, &flags);
    CommandLine line = command_line_read(count, words, &known);
    if (line.wants_help) return false;
    *options = (Options){.ranks = 1,
                         .rank = -1,
                         .seed = -1,
                         .hints = -1,
                         .compiler_flags = flags,
                         .operands = line.operands,
                         .arguments = line.arguments};
    for (size_t i = 0; i < line.options.count; i++)
        take(options, line.options.items[i].meaning, line.options.items[i].value);
    if (options->lab) options->lab = own_copy(options, options->lab);
    return true;
}

const char *options_lab(const Options *options, const char *command) {
    if (options->operands.count != 1 || options->arguments.count > 0)
        fail("%s takes the name of one lab. See: clinic %s --help", command, command);
    return own_copy(options, options->operands.items[0]);
}

Inspection options_inspection(const Options *options) {
    Inspection inspection = {.rank = options->rank < 0 ? 0 : options->rank};
    Match numbers;
    if (!options->thread) return inspection;
    if (options->backend == BACKEND_GPU) fail("only the simulator can follow a thread");
    if (!pattern_find("^([0-9]{1,9}), ?([0-9]{1,4})$", options->thread, &numbers))
        fail("a thread is given as BLOCK,THREAD, such as 0,31, and not as \"%s\". In two dimensions, each "
             "number is x + y * the width",
             options->thread);
    inspection.threads[inspection.thread_count++] = (GpuThread){
        .block = match_number(&numbers, 1), .thread = match_number(&numbers, 2), .offset = NO_OFFSET};
    return inspection;
}

uint32_t options_seed(const Options *options) {
    if (options->seed >= 0) return (uint32_t)options->seed;
    uint32_t seed = 0;
    if (getrandom(&seed, sizeof seed, 0) != sizeof seed) fail("cannot draw a seed. Give one with --seed");
    return seed % SHORT_SEEDS;
}
