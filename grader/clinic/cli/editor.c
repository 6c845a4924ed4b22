/* clinic editor: tells editors how the labs are compiled. make and `clinic init` do it unasked. */
#include "clinic/course/editor.h"
#include "base/text.h"
#include "clinic/cli/commands.h"
#include "clinic/system/files.h"
#include "clinic/system/trouble.h"

#include <stdio.h>
#include <stdlib.h>

static int command_editor(const Options *options) {
    if (options->operands.count > 1) fail("editor takes one folder. See: clinic editor --help");
    const char *folder = options->operands.count ? options->operands.items[0] : ".";
    if (!is_folder(format_text("%s/labs", folder)))
        fail("there is no labs/ in %s. Name the folder above labs/", folder);
    write_compile_commands(folder);
    printf("Wrote %s/build/compile_commands.json\n", folder);
    return EXIT_SUCCESS;
}

const Subcommand editor_subcommand = {
    "editor", NO_OPTIONS, command_editor,
    "clinic editor [DIR]\n"
    "    Writes build/compile_commands.json, for clangd, in the folder above labs/. make does this too.\n"};
