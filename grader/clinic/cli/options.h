/* The command line, parsed once for every command. */
#ifndef CLINIC_CLI_OPTIONS_H
#define CLINIC_CLI_OPTIONS_H

#include "base/protocol.h"
#include "clinic/build/flags.h"
#include "clinic/build/toolchain.h"

#include <stdint.h>

/* Those that a command takes, joined with |. */
typedef enum {
    NO_OPTIONS = 0,
    OPTION_ALL = 1 << 0,
    OPTION_BACKEND = 1 << 1,
    OPTION_BUG = 1 << 2,
    OPTION_DEVICES = 1 << 3,
    OPTION_HANDING = 1 << 4, /* --hints, --blank and --given-only */
    OPTION_JUNIT = 1 << 5,
    OPTION_HTML = 1 << 6,
    OPTION_COMPILER_FLAGS = 1 << 7,
    OPTION_JSON = 1 << 8,
    OPTION_LAB = 1 << 9,
    OPTION_MPI = 1 << 10,
    OPTION_MEMORY_LIMIT = 1 << 11,
    OPTION_OUTPUT = 1 << 12,
    OPTION_PROFILE = 1 << 13,
    OPTION_RANKS = 1 << 14,
    OPTION_SEED = 1 << 15,
    OPTION_SOURCE = 1 << 16,
    OPTION_STOP_AFTER = 1 << 17,
    OPTION_TIME_LIMIT = 1 << 18,
    OPTION_TUNE = 1 << 19,
    OPTION_CASE = 1 << 20,
    OPTION_INSPECT = 1 << 21, /* --thread, --rank and --debug */
    OPTION_ORDERS = 1 << 22,
    OPTION_HARDWARE = 1 << 23, /* --card, --cluster, --per-node and --magnify */
    OPTION_TRACE = 1 << 24,
    OPTION_SIZE = 1 << 25, /* --size and --dimensions */
    OPTION_KIND = 1 << 26,
    OPTION_STUDENT = 1 << 27,
    OPTIONS_PASSED_ON = 1 << 28, /* nothing is parsed: `arguments` has the command's name and all after it */
} OptionSet;

enum { MOST_DEVICES = 16 };

typedef struct {
    Backend backend;
    const char *lab, *source, *json, *output, *html, *junit;
    const char *student, *kind;
    const char *lab_case, *thread;
    const char *card, *cluster, *trace;
    int per_node, magnify, size, dimensions; /* 0 if not given */
    bool has_ranks;
    bool plain_mpi, all, tune, profile, given_only, blank, debug;
    int rank; /* to look into; -1 for the one with the finding */
    int orders;
    int hints; /* steps; -1 for all */
    int bug;   /* from 1; 0 for the one that the student faces */
    int ranks, devices;
    int time_limit, memory_limit; /* seconds and MiB; 0 for the command's own */
    int stop_after;               /* seconds; 0 for never */
    int64_t seed;                 /* -1 for a fresh one */
    UserFlags compiler_flags;
    Words operands;
    Words arguments; /* after -- */
} Options;

/* `words` starts at the command's name. Returns false if help was asked for. */
bool options_parse(int count, char **words, OptionSet allowed, Options *options);

/* An option's value. A bad one ends the process. */
int64_t option_number(const char *option, const char *text, int64_t least, int64_t most);

/* The one operand of a command that takes a lab. */
const char *options_lab(const Options *options, const char *command);
/* What --thread and --rank ask to follow. */
Inspection options_inspection(const Options *options);

/* The seed that was given, or else a fresh one. */
uint32_t options_seed(const Options *options);

#endif
