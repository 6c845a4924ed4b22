/* Splits a command line into its options and its operands, for every command of both programs. */
#ifndef CLINIC_CLI_COMMAND_LINE_H
#define CLINIC_CLI_COMMAND_LINE_H

#include "base/words.h"

#include <stdbool.h>

typedef struct {
    const char *spelling; /* such as "--seed" or "-n" */
    bool takes_value;
    const void *meaning; /* the caller's own */
} KnownOption;

typedef LIST(KnownOption) KnownOptions;

typedef struct {
    const void *meaning;
    const char *value;
} GivenOption;

typedef struct {
    bool wants_help;
    LIST(GivenOption) options;
    Words operands;
    Words arguments; /* after -- */
} CommandLine;

/* `words` starts at the command's name. An option that is not known, or lacks its value, ends the process. */
CommandLine command_line_read(int count, char **words, const KnownOptions *known);

#endif
