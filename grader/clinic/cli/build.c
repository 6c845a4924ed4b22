/* clinic build: a lab as an ordinary program, with nothing of the grader in it. */
#include "base/text.h"
#include "clinic/cli/commands.h"
#include "clinic/judge/lab.h"
#include "clinic/report/terminal.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/process.h"
#include "clinic/system/trouble.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* In build/ beside the labs' folder, but never inside an installed kit. */
static const char *usual_output(const Lab *lab) {
    if (kit_is_installed() && path_within(lab->folder, kit_path(""))) return lab->name;
    if (!same_text(name_of(folder_of(lab->folder)), "labs"))
        return format_text("%s/build/%s", lab->folder, lab->name);
    return format_text("%s/build/labs/%s", folder_of(folder_of(lab->folder)), lab->name);
}

static int command_build(const Options *options) {
    Lab lab = lab_open(options_lab(options, "build"), options->source);
    Build build = lab_program_build(&lab, BACKEND_GPU);
    build.plain = true;
    Findings errors = {0};
    const char *program = build_program(&build, &errors);
    print_findings(stderr, &errors, errors.count);
    if (!program) return EXIT_FINDINGS;

    const char *output = options->output ? options->output : usual_output(&lab);
    size_t size = 0;
    const char *bytes = read_file(program, &size);
    make_folders(folder_of(output));
    write_file(output, bytes, size);
    if (chmod(output, 0755) != 0) fail("cannot make %s executable: %s", output, strerror(errno));
    printf("Built. On a machine with a GPU, run: %s -n RANKS %s ARGUMENTS\n",
           shell_word(toolchain()->mpiexec), shell_word(real_path(output)));
    return EXIT_SUCCESS;
}

const Subcommand build_subcommand = {
    "build", OPTION_SOURCE | OPTION_OUTPUT, command_build,
    "clinic build LAB [--source DIR] [-o FILE]\n"
    "    Builds a lab as an ordinary program, with no checks, for plain mpiexec on a GPU.\n"};
