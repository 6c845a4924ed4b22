/* The command line, parsed once for every command. */
#ifndef CLINIC_CLI_OPTIONS_H
#define CLINIC_CLI_OPTIONS_H

#include "clinic/build/toolchain.h"

#include <stdint.h>

typedef struct {
    Backend backend;
    const char *lab, *source, *json, *output, *html;
    bool all, tune, profile, given_only;
    int hints; /* steps; -1 for all */
    int bug;   /* from 1; 0 for the one that the student faces */
    int ranks, devices;
    int time_limit, memory_limit; /* seconds and MiB; 0 for the command's own */
    int stop_after;               /* seconds; 0 for never */
    int64_t seed;                 /* -1 for a fresh one */
    Words compiler_flags;
    Words operands;
    Words arguments; /* after -- */
} Options;

/* `words` starts at the command's name. `allowed` holds the letters of the options that it takes, as in
 * options.c. Returns false if help was asked for. */
bool options_parse(int count, char **words, const char *allowed, Options *options);

/* An option's value. A bad one ends the process. */
int64_t option_number(const char *option, const char *text, int64_t least, int64_t most);

/* The one operand of a command that takes a lab. */
const char *options_lab(const Options *options, const char *command);
/* The seed that was given, or else a fresh one. */
uint32_t options_seed(const Options *options);

#endif
