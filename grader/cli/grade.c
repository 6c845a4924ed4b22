#include "cli/commands.h"
#include "system/files.h"

static int refuse(const Options *options) {
    (void)options;
    fail("this command is not built yet");
}

const Subcommand grade_subcommand = {"grade", NULL, refuse, "clinic grade\n    Not built yet.\n"};
const Subcommand package_subcommand = {"package", NULL, refuse, "clinic package\n    Not built yet.\n"};
