/* A command line as a JSON object, so that it can be kept and used again: each option under its name, and the
 * operands under "operands". */
#ifndef CLINIC_CLASS_COMMAND_ARGUMENTS_H
#define CLINIC_CLASS_COMMAND_ARGUMENTS_H

#include "clinic/cli/class_options.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* `words` starts at the command's name. Paths become absolute. With --help, prints it and exits. */
json_t *arguments_parse(int count, char **words, const Syntax *syntax);

const char *argument_text(const json_t *arguments, const char *name); /* or NULL */
int64_t argument_number(const json_t *arguments, const char *name, int64_t least, int64_t most,
                        int64_t otherwise);
/* --seed, or else a fresh one. */
uint32_t argument_seed(const json_t *arguments);

#endif
