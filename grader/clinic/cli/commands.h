/* The commands, each defined in the file of its name. */
#ifndef CLINIC_CLI_COMMANDS_H
#define CLINIC_CLI_COMMANDS_H

#include "clinic/cli/options.h"

typedef struct {
    const char *name;
    OptionSet options;
    int (*run)(const Options *options); /* returns the exit status */
    const char *usage;                  /* its forms, and then indented lines on what it does */
} Subcommand;

extern const Subcommand check_subcommand, hint_subcommand, skip_subcommand, watch_subcommand,
    reset_subcommand, blank_subcommand, again_subcommand, progress_subcommand, submit_subcommand,
    run_subcommand, exec_subcommand, scale_subcommand, build_subcommand, bench_subcommand, explain_subcommand,
    init_subcommand, editor_subcommand, doctor_subcommand, grade_subcommand, package_subcommand,
    starters_subcommand, bugs_subcommand, new_subcommand, prove_subcommand;

#endif
