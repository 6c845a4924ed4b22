#include "cli/options.h"

#include "launch/launch.h"
#include "layout/placing.h"
#include "loop/starter.h"
#include "system/files.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum { SHORT_SEEDS = 1000000 }; /* easy to type again */
enum { OPERAND = 1, MOST_BUGS = 99, MOST_DEVICES = 16, MOST_SECONDS = 86400, MOST_MEBIBYTES = 1 << 20 };

static const struct option long_options[] = {{"all", no_argument, NULL, 'a'},
                                             {"bug", required_argument, NULL, 'g'},
                                             {"html", required_argument, NULL, 'H'},
                                             {"backend", required_argument, NULL, 'b'},
                                             {"devices", required_argument, NULL, 'd'},
                                             {"json", required_argument, NULL, 'j'},
                                             {"lab", required_argument, NULL, 'l'},
                                             {"memory-limit", required_argument, NULL, 'm'},
                                             {"profile", no_argument, NULL, 'p'},
                                             {"seed", required_argument, NULL, 'e'},
                                             {"source", required_argument, NULL, 's'},
                                             {"time-limit", required_argument, NULL, 't'},
                                             {"tune", no_argument, NULL, 'T'},
                                             {"hints", required_argument, NULL, 'N'},
                                             {"given-only", no_argument, NULL, 'G'},
                                             {"help", no_argument, NULL, 'h'},
                                             {0}};

int64_t option_number(const char *option, const char *text, int64_t least, int64_t most) {
    char *end = NULL;
    errno = 0;
    int64_t value = strtoll(text, &end, 10);
    if (errno || end == text || *end || value < least || value > most)
        fail("%s takes a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"", option, least, most,
             text);
    return value;
}

Backend backend_named(const char *name) {
    if (strcmp(name, "sim") == 0) return BACKEND_SIM;
    if (strcmp(name, "gpu") == 0) return BACKEND_GPU;
    fail("the back end is sim or gpu, not \"%s\"", name);
}

static void take(Options *options, int letter, const char *value) {
    switch (letter) {
    case OPERAND:
        LIST_ADD(options->operands, value);
        break;
    case 'D':
        WORDS_ADD(&options->compiler_flags, "-D", value);
        break;
    case 'I':
        WORDS_ADD(&options->compiler_flags, "-I", real_path(value));
        break;
    case 'H':
        options->html = value;
        break;
    case 'T':
        options->tune = true;
        break;
    case 'p':
        options->profile = true;
        break;
    case 'N':
        options->hints = (int)option_number("--hints", value, 0, HINT_STEPS);
        break;
    case 'G':
        options->given_only = true;
        break;
    case 'a':
        options->all = true;
        break;
    case 'g':
        options->bug = (int)option_number("--bug", value, 1, MOST_BUGS);
        break;
    case 'b':
        options->backend = backend_named(value);
        break;
    case 'd':
        options->devices = (int)option_number("--devices", value, 1, MOST_DEVICES);
        break;
    case 'e':
        options->seed = option_number("--seed", value, 0, UINT32_MAX);
        break;
    case 'j':
        options->json = value;
        break;
    case 'l':
        options->lab = value;
        break;
    case 'm':
        options->memory_limit = (int)option_number("--memory-limit", value, 1, MOST_MEBIBYTES);
        break;
    case 'n':
        options->ranks = (int)option_number("-n", value, 1, MOST_RANKS);
        break;
    case 'o':
        options->output = value;
        break;
    case 's':
        options->source = value;
        break;
    case 't':
        options->time_limit = (int)option_number("--time-limit", value, 1, MOST_SECONDS);
        break;
    default:
        break;
    }
}

/* Inside a folder from `clinic init`, a lab's name means the student's own copy. */
static const char *own_copy(const Options *options, const char *lab) {
    const char *home = options->source || strchr(lab, '/') ? NULL : placing_find_folder();
    const char *folder = home ? format_text("%s/labs/%s", home, lab) : NULL;
    return folder && is_file(format_text("%s/lab.json", folder)) ? folder : lab;
}

bool options_parse(int count, char **words, const char *allowed, Options *options) {
    *options = (Options){.ranks = 1, .seed = -1, .hints = -1};
    for (;;) {
        const char *word = words[optind];
        int letter = getopt_long(count, words, "-:hn:o:D:I:", long_options, NULL);
        if (letter == -1) break;
        if (letter == 'h') return false;
        if (letter == ':') fail("%s needs a value", word);
        if (letter != OPERAND && !strchr(allowed, letter))
            fail("%s has no option %s. See: clinic %s --help", words[0], word, words[0]);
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
