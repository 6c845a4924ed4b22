/* clinic grade and clinic package: handed on to the instructor's program, whose libraries a student does not
 * need. In a checkout it is built on first use. */
#include "base/text.h"
#include "clinic/cli/class_options.h"
#include "clinic/cli/commands.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void build_instructors_program(void) {
    Command make = {.folder = kit_path("")};
    WORDS_ADD(&make.environment, "MAKEFLAGS", "MAKELEVEL");
    WORDS_ADD(&make.words, "make", "-s", "instructor");
    if (process_run(&make) != 0) fail("`make instructor` failed in %s", make.folder);
}

/* The command's name alone is a question too. */
static bool wants_help(const Words *words) {
    return words->count == 1 || words_hold(words, "--help") || words_hold(words, "-h");
}

static int hand_over(const Options *options) {
    const char *program = kit_path("build/bin/clinic-class"), *makefile = kit_path("Makefile");
    bool can_build = is_file(makefile) && is_file(kit_path("grader/class/class.mk")) &&
                     access(kit_path("build"), W_OK) == 0;
    if (can_build && wants_help(&options->arguments)) {
        syntax_print(same_text(options->arguments.items[0], "grade") ? &grade_syntax : &package_syntax);
        return options->arguments.count > 1 ? EXIT_SUCCESS : EXIT_TROUBLE;
    }
    if (can_build) build_instructors_program();
    if (!is_file(program))
        fail(
            "%s is for instructors, and this copy of the kit does not have it. To hand in a lab: make submit",
            options->arguments.items[0]);
    Words words = {0};
    WORDS_ADD(&words, program);
    words_extend(&words, &options->arguments);
    LIST_ADD(words, NULL);
    execv(program, (char *const *)words.items);
    fail("cannot start %s: %s", program, strerror(errno));
}

const Subcommand grade_subcommand = {
    "grade", OPTIONS_PASSED_ON, hand_over,
    "clinic grade SUBMISSIONS --out DIR [--lab LAB|FOLDER]... [--roster CSV] [--student ID] [OPTION]...\n"
    "    For instructors: grades a class. More: clinic grade --help\n"};
const Subcommand package_subcommand = {
    "package", OPTIONS_PASSED_ON, hand_over,
    "clinic package gradescope|classroom|autolab|prairielearn LAB [-o FILE] [OPTION]...\n"
    "    For instructors: writes a grader for that platform.\n"};
