/* clinic starters and clinic bugs, for a lab's author and for an instructor. */
#include "base/text.h"
#include "clinic/cli/commands.h"
#include "clinic/course/course.h"
#include "clinic/course/work.h"
#include "clinic/report/terminal.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <string.h>

static void write_starter(const char *folder) {
    StudentWork work = work_open(folder, NULL);
    if (work_is_starter(&work)) return;
    const char *copy = work_keep_copy(&work);
    for (size_t i = 0; i < work.starter.files.count; i++) {
        work_write(&work, i, work.starter.files.items[i].text);
        printf("Wrote %s\n", short_path(work_path(&work, i)));
    }
    if (copy) printf("What was there is kept in %s/\n", short_path(copy));
}

static void write_record(const char *folder) {
    Starter starter = starter_from_hunks(folder);
    const char *path = format_text("%s/" STARTER_RECORD, folder),
               *record = starter_record(&starter, HINT_STEPS);
    if (same_text(record, read_file(path, NULL))) return;
    replace_file(path, record, strlen(record));
    printf("Wrote %s\n", short_path(path));
}

static int command_starters(const Options *options) {
    Words labs = options->operands.count ? options->operands : course_labs(kit_path("labs"));
    for (size_t i = 0; i < labs.count; i++) {
        const char *folder = lab_find_folder(labs.items[i]);
        if (has_named_bugs(folder))
            write_starter(folder);
        else if (is_file(format_text("%s/%s", folder, manifest_read(folder).files.items[0])))
            write_record(folder);
        else
            fail("there is no solutions/%s/" BUGS_FILE " to make the starter from", name_of(folder));
    }
    return EXIT_SUCCESS;
}

static void print_bug(const Starter *starter, const Bug *bug, size_t number) {
    const StarterFile *file = &starter->files.items[bug->file];
    const Symptom *symptom = &bug->symptom;
    Words solution =
        file_lines(format_text("%s/%s", lab_counterpart(starter->folder, "solutions"), file->name));
    printf("\n## Bug %zu, %s: %s\n\nThe cure, at line %d of %s:\n\n```diff\n", number, bug->name, bug->title,
           bug->place.start + 1, file->name);
    for (int line = bug->place.start; line < bug->place.end; line++) printf("-%s\n", file->lines.items[line]);
    for (int line = bug->cure.start; line < bug->cure.end; line++) printf("+%s\n", solution.items[line]);
    printf("```\n\nAlone, it gives the finding `%s`", finding_kind_name(symptom->kind));
    if (symptom->line) printf(" at line %d", symptom->line);
    if (symptom->smallest_case) printf(" in the case \"%s\"", symptom->smallest_case);
    puts(". Its hints:\n");
    for (int step = 0; step < HINT_STEPS; step++) printf("%d. %s\n", step + 1, symptom->hints[step]);
    putchar('\n');
    print_prose(stdout, bug->explanation);
}

static int command_bugs(const Options *options) {
    const char *folder = lab_find_folder(options_lab(options, "bugs"));
    if (!has_named_bugs(folder)) folder = lab_counterpart(folder, "labs");
    if (!has_named_bugs(folder))
        fail("bugs needs solutions/%s/" BUGS_FILE ", and this copy of the kit lacks it", name_of(folder));
    Starter starter = starter_open(folder);
    printf("# %s\n", name_of(folder));
    for (size_t i = 0; i < starter.bugs.count; i++) print_bug(&starter, &starter.bugs.items[i], i + 1);
    return EXIT_SUCCESS;
}

const Subcommand starters_subcommand = {
    "starters", NO_OPTIONS, command_starters,
    "clinic starters [LAB]...\n"
    "    For a lab's author: writes each starter, from the solution and its bugs.json.\n"};

const Subcommand bugs_subcommand = {
    "bugs", NO_OPTIONS, command_bugs,
    "clinic bugs LAB\n"
    "    For instructors: prints each planted bug, with its cure, finding, hints and explanation.\n"};
