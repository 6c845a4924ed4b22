/* clinic new: lays out a small working lab, or writes a first manifest for an assignment that exists. */
#include "clinic/cli/commands.h"
#include "clinic/course/adoption.h"
#include "clinic/course/work.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/process.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <string.h>

static void lay_out_example(const char *folder, const char *kind) {
    if (is_folder(folder) && folder_entries(folder).count)
        fail("%s is not empty, and %s. Name a new folder", folder,
             same_text(kind, "program") ? "has no .c, .cpp or .cu file to adopt"
                                        : "only a whole program can be adopted");
    copy_tree(kit_path(format_text("grader/clinic/course/examples/%s", kind)), folder);
    StudentWork work = {starter_open(real_path(folder)), folder};
    for (size_t i = 0; i < work.starter.files.count; i++)
        work_write(&work, i, work.starter.files.items[i].text);
    printf("Laid out a small working lab in %s. Make it your own, beginning with " SOLUTION_FOLDER
           "/ and lab.json.\n"
           "After a change to the solution or its bugs.json: clinic starters %s\n",
           folder, shell_word(folder));
}

static int command_new(const Options *options) {
    if (options->operands.count != 1 || options->arguments.count)
        fail("new takes one folder. See: clinic new --help");
    const char *folder = options->operands.items[0], *kind = options->kind ? options->kind : "program";
    const char *path = format_text("%s/lab.json", folder);
    if (!same_text(kind, "program") && !same_text(kind, "function"))
        fail("--kind is program or function, not \"%s\"", kind);
    if (is_file(path)) fail("%s is a lab already", folder);
    const char *manifest = is_folder(folder) && same_text(kind, "program") ? first_manifest(folder) : NULL;
    if (manifest) {
        write_file(path, manifest, strlen(manifest));
        printf("Wrote %s, from the files that are there:\n\n%s\nRead it, and give each case its "
               "\"arguments\" and \"ranks\".\n",
               path, manifest);
    } else {
        lay_out_example(folder, kind);
    }
    printf("To test it: clinic prove %s\nThe manual is %s\n", shell_word(folder),
           kit_path("handouts/your-own-course.md"));
    return EXIT_SUCCESS;
}

const Subcommand new_subcommand = {"new", OPTION_KIND, command_new,
                                   "clinic new DIR [--kind program|function]\n"
                                   "    For a lab's author: lays out a lab that is a whole program, or a "
                                   "function with a driver and a suite.\n"
                                   "    Where DIR holds an assignment already, it only adds a manifest.\n"};
