/* clinic starters and clinic bugs, for a lab's author and for an instructor. */
#include "base/text.h"
#include "clinic/cli/commands.h"
#include "clinic/course/course.h"
#include "clinic/course/deal.h"
#include "clinic/course/work.h"
#include "clinic/report/terminal.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <string.h>

static void write_starter(const char *folder) {
    StudentWork work = {starter_open(folder), folder};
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
            fail("%s has no starter to record, and there is no " BUGS_FILE
                 " beside its solution to make one from",
                 name_of(folder));
    }
    return EXIT_SUCCESS;
}

static void print_bug(const Starter *starter, const Bug *bug, const char *heading) {
    const StarterFile *file = &starter->files.items[bug->file];
    const Symptom *symptom = &bug->symptom;
    Words solution = file_lines(format_text("%s/%s", lab_solution(starter->folder), file->name));
    printf("\n%s, %s: %s\n\nThe cure, at line %d of %s:\n\n```diff\n", heading, bug->name, bug->title,
           bug->place.start + 1, file->name);
    for (int line = bug->place.start; line < bug->place.end; line++) printf("-%s\n", file->lines.items[line]);
    for (int line = bug->cure.start; line < bug->cure.end; line++) printf("+%s\n", solution.items[line]);
    printf("```\n\nAlone, it gives the finding `%s`", finding_kind_name(symptom->kind));
    if (symptom->line) printf(" at line %d", symptom->line);
    if (symptom->smallest_case) printf(" in the case \"%s\"", symptom->smallest_case);
    puts(". Its hints:\n");
    for (int step = 0; step < HINT_STEPS; step++) printf("%d. %s\n", step + 1, symptom->hints[step]);
    if (!bug->explanation) return;
    putchar('\n');
    print_prose(stdout, bug->explanation);
}

static void print_pool(const Starter *common) {
    for (const PoolBug *one = common->pool.items; one < common->pool.items + common->pool.count; one++) {
        Starter starter = starter_with(common, one);
        print_bug(&starter, &one->bug,
                  one->instead_of ? format_text("## In place of bug %d", one->instead_of)
                                  : "## For practice");
    }
}

static int command_bugs(const Options *options) {
    const char *folder = lab_find_folder(options_lab(options, "bugs"));
    if (!has_named_bugs(folder)) folder = lab_counterpart(folder, "labs");
    if (!has_named_bugs(folder))
        fail("bugs needs the solution of %s with its " BUGS_FILE
             ", and this copy lacks it. Run it in the kit's own folder, or install with WITH_SOLUTIONS=1",
             name_of(folder));
    Starter common = starter_open(folder);
    Starter starter =
        starter_dealt(&common, (Deal){options->student ? deal_student(options->student) : NULL, 0});
    printf("# %s\n", name_of(folder));
    for (size_t i = 0; i < starter.bugs.count; i++)
        print_bug(&starter, &starter.bugs.items[i], format_text("## Bug %zu", i + 1));
    if (options->all) print_pool(&common);
    return EXIT_SUCCESS;
}

const Subcommand starters_subcommand = {
    "starters", NO_OPTIONS, command_starters,
    "clinic starters [LAB]...\n"
    "    For a lab's author: writes each starter, from the solution and its bugs.json.\n"
    "    A lab without that file has its files recorded, as they are, as its starter.\n"};

const Subcommand bugs_subcommand = {
    "bugs", OPTION_STUDENT | OPTION_ALL, command_bugs,
    "clinic bugs LAB [--student ID] [--all]\n"
    "    For instructors: prints each planted bug, with its cure, finding, hints and explanation.\n"
    "    --student prints those that were dealt to one student, and --all the whole pool.\n"};
