#include "cli/commands.h"
#include "system/files.h"

static int refuse(const Options *options) {
    (void)options;
    fail("this command is not built yet");
}

const Subcommand submit_subcommand = {"submit", NULL, refuse, "clinic submit\n    Not built yet.\n"};
