/* clinic init: lays out a student's labs in a folder of their own, or brings that folder up to date. */
#include "base/text.h"
#include "clinic/build/toolchain.h"
#include "clinic/cli/commands.h"
#include "clinic/course/course.h"
#include "clinic/course/deal.h"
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

/* A course is a folder of labs, or one that has them in labs/. */
static Words labs_named(const char *name) {
    Words labs = {0};
    bool is_kits = !strchr(name, '/') && is_file(format_text("%s/%s/lab.json", kit_path("labs"), name));
    if (!is_kits && !is_file(format_text("%s/lab.json", name)))
        labs = labs_in(is_folder(format_text("%s/labs", name)) ? format_text("%s/labs", name) : name);
    for (size_t i = 0; i < labs.count; i++) labs.items[i] = real_path(labs.items[i]);
    if (!labs.count) WORDS_ADD(&labs, lab_find_folder(name));
    return labs;
}

static void select_lab(Selection *selection, const char *folder) {
    for (size_t i = 0; i < selection->folders.count; i++) {
        if (same_text(selection->folders.items[i], folder)) return;
        if (same_text(name_of(selection->folders.items[i]), name_of(folder)))
            fail("%s and %s have the same name", selection->folders.items[i], folder);
    }
    WORDS_ADD(&selection->folders, folder);
}

/* The kit's labs come first, in their own order. */
static Selection select_labs(const Words *operands) {
    Words course = course_labs(kit_path("labs")), wanted = {0};
    for (size_t i = 1; i < operands->count; i++) {
        Words labs = labs_named(operands->items[i]);
        words_extend(&wanted, &labs);
    }
    if (!wanted.count && is_folder(format_text("%s/" ORIGINALS_FOLDER, operands->items[0])) &&
        !is_file(format_text("%s/grader/grader.mk", operands->items[0])))
        fail("%s has an instructor's own labs. Name them, or their course, after it", operands->items[0]);
    Selection selection = {0};
    for (size_t i = 0; i < course.count; i++)
        if (wanted.count == 0 || words_hold(&wanted, real_path(course.items[i])))
            select_lab(&selection, real_path(course.items[i]));
        else
            WORDS_ADD(&selection.left_out, name_of(course.items[i]));
    for (size_t i = 0; i < wanted.count; i++) select_lab(&selection, wanted.items[i]);
    return selection;
}

/* An instructor's own lab may have a page in handouts/ beside labs/. */
static void place_own_handout(Placing *placing, const char *lab_folder) {
    const char *page = format_text("%s.md", lab_counterpart(lab_folder, "handouts"));
    if (!lab_is_the_kits(lab_folder) && is_file(page))
        place_copy(placing, format_text("handouts/%s", name_of(page)), page);
}

static void place_given(Placing *placing, const Selection *labs, Handing handing) {
    const char *order = "";
    for (size_t i = 0; i < labs->folders.count; i++) {
        place_given_files(placing, labs->folders.items[i], handing);
        place_own_handout(placing, labs->folders.items[i]);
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

/* The labs' own folders must not be written to. */
static void refuse_overlap(const Selection *labs, const char *folder) {
    for (size_t i = 0; i < labs->folders.count; i++)
        if (same_text(real_path(format_text("%s/labs/%s", folder, name_of(labs->folders.items[i]))),
                      labs->folders.items[i]) ||
            same_text(real_path(folder), labs->folders.items[i]))
            fail("%s is where the lab %s is kept. Name another folder for the student's copy", folder,
                 name_of(labs->folders.items[i]));
}

static void choose_student(Placing *placing, const Selection *labs, const char *id) {
    if (same_text(placing->student, deal_student(id))) return;
    for (size_t i = 0; i < labs->folders.count; i++)
        if (starter_open(labs->folders.items[i]).withheld_bugs)
            fail("this copy of %s has no pool of bugs to deal from. Ask your instructor for your starter",
                 name_of(labs->folders.items[i]));
    placing->student = deal_student(id);
}

static int command_init(const Options *options) {
    if (options->operands.count == 0 || options->arguments.count > 0)
        fail("init takes a folder for the labs. See: clinic init --help");
    const char *folder = options->operands.items[0];
    bool is_this_kit = strcmp(real_path(folder), kit_path("")) == 0;
    if (!is_this_kit && is_file(format_text("%s/grader/grader.mk", folder)))
        fail("%s is a copy of the kit, which has its own labs. Name another folder", folder);
    Selection labs = select_labs(&options->operands);
    Handing handing = {options->hints < 0 ? HINT_STEPS : options->hints, options->blank};
    if (!is_this_kit) refuse_overlap(&labs, folder);
    if (options->student) deal_student(options->student); /* before any folder is made */
    Placing placing = placing_begin(folder);
    if (options->student) choose_student(&placing, &labs, options->student);
    if (!is_this_kit) place_given(&placing, &labs, handing);
    if (options->given_only) return EXIT_SUCCESS;

    for (size_t i = 0; i < labs.folders.count; i++) place_starter(&placing, labs.folders.items[i], handing);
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
    "init", OPTION_HANDING | OPTION_STUDENT, command_init,
    "clinic init DIR [LAB|FOLDER]... [--student ID] [--hints N] [--blank] [--given-only]\n"
    "    Lays out the labs and their handouts in DIR, or brings DIR up to date. It never overwrites an "
    "edit.\n"
    "    FOLDER is an instructor's own lab or course. --student deals that student's own bugs.\n"
    "    --blank hands out empty functions in place of the starters.\n"
    "    --hints keeps only N steps of each hint; --given-only leaves out the files that a student edits.\n"};
