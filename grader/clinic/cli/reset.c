/* clinic reset, blank and again: begin a lab anew, from its starter, its empty functions or a set for
 * practice. */
#include "base/phrase.h"
#include "clinic/cli/commands.h"

#include "clinic/course/deal.h"
#include "clinic/course/work.h"
#include "clinic/report/terminal.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/process.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>

static StudentWork open_work(const Options *options, const char *command) {
    StudentWork work = work_open(options_lab(options, command), options->source);
    if (work.starter.is_unrecorded && !options->source)
        fail("nothing records how %s began, so there is no starter to go back to. Its author records the "
             "files as they are with: clinic starters %s",
             name_of(work.folder), shell_word(work.folder));
    return work;
}

static void begin_again(StudentWork *work, int practice, bool blank) {
    const char *copy = work_is_starter(work) ? NULL : work_keep_copy(work);
    if (copy) printf("Your work is kept in %s/ (copy it back to go on with it)\n", short_path(copy));
    Starter common = starter_open(work->starter.folder);
    work->starter = starter_dealt(&common, (Deal){work_student(work), practice});
    Starter laid = blank ? starter_blank(&work->starter) : work->starter;
    for (size_t i = 0; i < laid.files.count; i++) work_write(work, i, laid.files.items[i].text);
    work_forget_hints(work);
}

static int command_reset(const Options *options) {
    StudentWork work = open_work(options, "reset");
    begin_again(&work, 0, false);
    printf("The starter is back%s. Next: make check\n",
           work.starter.bugs.count + work.starter.withheld_bugs ? ", with all its bugs" : "");
    return EXIT_SUCCESS;
}

static int command_blank(const Options *options) {
    StudentWork work = open_work(options, "blank");
    begin_again(&work, 0, true);
    puts("Only what the header promises is left. `make check` judges what you write by the same cases, and\n"
         "\"From nothing\" in the lab's handout has steps that each earn marks.\n"
         "For the starter again: make reset");
    return EXIT_SUCCESS;
}

/* Every set that was worked on has left a copy, so counting those gives a new one after a reset too. */
static int command_again(const Options *options) {
    StudentWork work = open_work(options, "again");
    if (starter_open(work.starter.folder).pool.count == 0)
        fail("this copy of %s has no pool of bugs to deal from. `make blank` gives practice of another kind",
             name_of(work.starter.folder));
    const char *saved = format_text("%s/saved", work.folder);
    int copies = is_folder(saved) ? (int)folder_entries(saved).count : 0;
    begin_again(&work, 1 + (copies > work.starter.deal.practice ? copies : work.starter.deal.practice),
                false);
    printf("Practice set %d has %s. Next: make check\nFor the starter that is graded: make reset\n",
           work.starter.deal.practice, counted(work.starter.bugs.count, "bug").text);
    return EXIT_SUCCESS;
}

const Subcommand reset_subcommand = {
    "reset", OPTION_SOURCE, command_reset,
    "clinic reset LAB [--source DIR]\n"
    "    Brings the starter back, and keeps the student's files in DIR/saved/N.\n"};

const Subcommand blank_subcommand = {
    "blank", OPTION_SOURCE, command_blank,
    "clinic blank LAB [--source DIR]\n"
    "    The same, but with only the promised functions, and those empty.\n"};

const Subcommand again_subcommand = {
    "again", OPTION_SOURCE, command_again,
    "clinic again LAB [--source DIR]\n"
    "    Deals a fresh set of bugs for practice, and keeps the student's files in DIR/saved/N.\n"};
