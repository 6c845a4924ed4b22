#include "cli/commands.h"
#include "system/files.h"

static int refuse(const Options *options) {
    (void)options;
    fail("this command is not built yet");
}

const Subcommand bench_subcommand = {"bench", NULL, refuse, "clinic bench\n    Not built yet.\n"};
