#include "clinic/cli/options.h"

#include "base/text.h"
#include "clinic/course/placing.h"
#include "clinic/course/starter.h"
#include "clinic/launch/launch.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum { SHORT_SEEDS = 1000000 }; /* easy to type again */
enum { OPERAND = 1, MOST_BUGS = 99, MOST_DEVICES = 16, MOST_SECONDS = 86400, MOST_MEBIBYTES = 1 << 20 };

typedef enum { SETS_FLAG, SETS_TEXT, SETS_INT, SETS_SEED, SETS_BACKEND, ADDS_MACRO, ADDS_FOLDER } Effect;

typedef struct {
    const char *spelling;
    char letter; /* by which a command allows it */
    Effect effect;
    size_t field;
    int64_t least, most;
} Rule;

#define FIELD(name) offsetof(Options, name)
static const Rule rules[] = {
    {"--all", 'a', SETS_FLAG, FIELD(all), 0, 0},
    {"--backend", 'b', SETS_BACKEND, FIELD(backend), 0, 0},
    {"--bug", 'g', SETS_INT, FIELD(bug), 1, MOST_BUGS},
    {"--devices", 'd', SETS_INT, FIELD(devices), 1, MOST_DEVICES},
    {"--given-only", 'G', SETS_FLAG, FIELD(given_only), 0, 0},
    {"--hints", 'N', SETS_INT, FIELD(hints), 0, HINT_STEPS},
    {"--html", 'H', SETS_TEXT, FIELD(html), 0, 0},
    {"--json", 'j', SETS_TEXT, FIELD(json), 0, 0},
    {"--lab", 'l', SETS_TEXT, FIELD(lab), 0, 0},
    {"--memory-limit", 'm', SETS_INT, FIELD(memory_limit), 1, MOST_MEBIBYTES},
    {"--profile", 'p', SETS_FLAG, FIELD(profile), 0, 0},
    {"--seed", 'e', SETS_SEED, FIELD(seed), 0, UINT32_MAX},
    {"--source", 's', SETS_TEXT, FIELD(source), 0, 0},
    {"--stop-after", 'S', SETS_INT, FIELD(stop_after), 1, MOST_SECONDS},
    {"--time-limit", 't', SETS_INT, FIELD(time_limit), 1, MOST_SECONDS},
    {"--tune", 'T', SETS_FLAG, FIELD(tune), 0, 0},
    {"-D", 'D', ADDS_MACRO, FIELD(compiler_flags), 0, 0},
    {"-I", 'I', ADDS_FOLDER, FIELD(compiler_flags), 0, 0},
    {"-n", 'n', SETS_INT, FIELD(ranks), 1, MOST_RANKS},
    {"-o", 'o', SETS_TEXT, FIELD(output), 0, 0},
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

static void take(Options *options, int letter, const char *value) {
    const Rule *rule = rules;
    while (rule->letter != letter) rule++;
    void *field = (char *)options + rule->field;
    if (rule->effect == SETS_FLAG) *(bool *)field = true;
    if (rule->effect == SETS_TEXT) *(const char **)field = value;
    if (rule->effect == SETS_INT)
        *(int *)field = (int)option_number(rule->spelling, value, rule->least, rule->most);
    if (rule->effect == SETS_SEED)
        *(int64_t *)field = option_number(rule->spelling, value, rule->least, rule->most);
    if (rule->effect == SETS_BACKEND) *(Backend *)field = backend_named(value);
    if (rule->effect == ADDS_MACRO) WORDS_ADD(field, "-D", value);
    if (rule->effect == ADDS_FOLDER) WORDS_ADD(field, "-I", real_path(value));
}

static struct option *long_options(void) {
    struct option *table = allocate(COUNT_OF(rules) + 2, sizeof *table), *next = table;
    for (const Rule *rule = rules; rule < rules + COUNT_OF(rules); rule++)
        if (starts_with(rule->spelling, "--"))
            *next++ = (struct option){rule->spelling + 2,
                                      rule->effect == SETS_FLAG ? no_argument : required_argument, NULL,
                                      rule->letter};
    *next = (struct option){"help", no_argument, NULL, 'h'};
    return table;
}

/* Inside a folder from `clinic init`, a lab's name means the student's own copy. */
static const char *own_copy(const Options *options, const char *lab) {
    const char *home = options->source || strchr(lab, '/') ? NULL : placing_find_folder();
    const char *folder = home ? format_text("%s/labs/%s", home, lab) : NULL;
    return folder && is_file(format_text("%s/lab.json", folder)) ? folder : lab;
}

bool options_parse(int count, char **words, const char *allowed, Options *options) {
    *options = (Options){.ranks = 1, .seed = -1, .hints = -1};
    for (const struct option *table = long_options();;) {
        const char *word = words[optind];
        int letter = getopt_long(count, words, "-:hn:o:D:I:", table, NULL);
        if (letter == -1) break;
        if (letter == 'h') return false;
        if (letter == ':') fail("%s needs a value", word);
        if (letter != OPERAND && !strchr(allowed, letter))
            fail("%s has no option %s. See: clinic %s --help", words[0], word, words[0]);
        if (letter == OPERAND)
            LIST_ADD(options->operands, optarg);
        else
            take(options, letter, optarg);
    }
    words_add(&options->arguments, (const char *const *)words + optind);
    if (options->lab) options->lab = own_copy(options, options->lab);
    return true;
}

const char *options_lab(const Options *options, const char *command) {
    if (options->operands.count != 1 || options->arguments.count > 0)
        fail("%s takes the name of one lab. See: clinic %s --help", command, command);
    return own_copy(options, options->operands.items[0]);
}

uint32_t options_seed(const Options *options) {
    if (options->seed >= 0) return (uint32_t)options->seed;
    uint32_t seed = 0;
    if (getrandom(&seed, sizeof seed, 0) != sizeof seed) fail("cannot draw a seed. Give one with --seed");
    return seed % SHORT_SEEDS;
}
