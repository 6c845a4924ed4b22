/* clinic init: lays out a student's labs in a folder of their own, or brings that folder up to date. */
#include "base/text.h"
#include "clinic/build/toolchain.h"
#include "clinic/cli/commands.h"
#include "clinic/course/course.h"
#include "clinic/course/editor.h"
#include "clinic/course/labs.h"
#include "clinic/course/pages.h"
#include "clinic/course/starter.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const editor_files[] = {".gitattributes", ".vscode/extensions.json", ".vscode/tasks.json"};

typedef struct {
    Words folders;  /* in the order of the course */
    Words left_out; /* names */
} Selection;

static Selection select_labs(const Words *operands) {
    Words course = course_labs(kit_path("labs")), wanted = {0};
    for (size_t i = 1; i < operands->count; i++) {
        const char *name = operands->items[i];
        if (strchr(name, '/')) fail("init takes labs by name, and \"%s\" is a path", name);
        WORDS_ADD(&wanted, name_of(lab_find_folder(name)));
    }
    Selection selection = {0};
    for (size_t i = 0; i < course.count; i++)
        if (wanted.count == 0 || words_hold(&wanted, name_of(course.items[i])))
            WORDS_ADD(&selection.folders, course.items[i]);
        else
            WORDS_ADD(&selection.left_out, name_of(course.items[i]));
    return selection;
}

static void place_given(Placing *placing, const Selection *labs, int hint_steps) {
    const char *order = "";
    for (size_t i = 0; i < labs->folders.count; i++) {
        place_given_files(placing, labs->folders.items[i], hint_steps);
        order = format_text("%s%s\n", order, name_of(labs->folders.items[i]));
    }
    place_text(placing, "labs/course.txt", order);
    place_copy(placing, "labs/Makefile", kit_path("labs/Makefile"));
    place_handouts(placing, &labs->left_out);
    place_copy(placing, "README.md", kit_path("grader/clinic/course/README.md"));
}

/* What lets `make` in a lab's folder reach this kit. The headers are there to be read. */
static void place_scaffolding(Placing *placing) {
    Words common = folder_entries(kit_path("common"));
    for (size_t i = 0; i < common.count; i++)
        if (ends_with(common.items[i], ".h") || ends_with(common.items[i], ".mk"))
            place_copy(placing, format_text("common/%s", name_of(common.items[i])), common.items[i]);
    place_copy(placing, "Makefile", kit_path("grader/clinic/course/student.mk"));
    place_text(placing, ".gitignore", "/build/\n/.cache/\n");
    for (size_t i = 0; i < COUNT_OF(editor_files); i++)
        place_copy(placing, editor_files[i], kit_path(editor_files[i]));

    const char *link = format_text("%s/build/bin/clinic", placing->folder);
    make_folders(folder_of(link));
    unlink(link);
    if (symlink(kit_path("build/bin/clinic"), link) != 0) fail("cannot make %s: %s", link, strerror(errno));
}

static void print_kept(const Words *kept) {
    if (kept->count == 0) return;
    puts("These files are edited, and were left alone, although the kit's own now differ:");
    for (size_t i = 0; i < kept->count; i++) printf("  %s\n", kept->items[i]);
    puts("`make reset` in a lab brings its new starter, and keeps a copy of your work.");
}

static int command_init(const Options *options) {
    if (options->operands.count == 0 || options->arguments.count > 0)
        fail("init takes a folder for the labs. See: clinic init --help");
    const char *folder = options->operands.items[0];
    bool is_this_kit = strcmp(real_path(folder), kit_path("")) == 0;
    if (!is_this_kit && is_file(format_text("%s/grader/grader.mk", folder)))
        fail("%s is a copy of the kit, which has its own labs. Name another folder", folder);
    Selection labs = select_labs(&options->operands);
    Placing placing = placing_begin(folder);
    if (!is_this_kit) place_given(&placing, &labs, options->hints < 0 ? HINT_STEPS : options->hints);
    if (options->given_only) return EXIT_SUCCESS;

    for (size_t i = 0; i < labs.folders.count; i++) place_starter(&placing, labs.folders.items[i]);
    if (!is_this_kit) place_scaffolding(&placing);
    placing_record(&placing);
    if (!is_this_kit && !toolchain_missing()) write_compile_commands(placing.folder);
    print_kept(&placing.kept);
    if (!is_this_kit)
        printf("%s. Next, in %s: make check\n", placing.written ? "Your labs are laid out" : "Nothing is new",
               folder);
    return EXIT_SUCCESS;
}

const Subcommand init_subcommand = {
    "init", OPTION_HINTS | OPTION_GIVEN_ONLY, command_init,
    "clinic init DIR [LAB]... [--hints N] [--given-only]\n"
    "    Lays out the labs and their handouts in DIR, or brings DIR up to date. It never overwrites an "
    "edit.\n"
    "    --hints keeps only N steps of each hint; --given-only leaves out the files that a student edits.\n"};
