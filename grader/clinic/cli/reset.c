/* clinic reset and clinic blank: begin a lab again, from the starter or from its empty functions. */
#include "clinic/cli/commands.h"
#include "clinic/course/blank.h"
#include "clinic/course/work.h"
#include "clinic/report/terminal.h"

#include <stdlib.h>

static void begin_again(const StudentWork *work, bool blank) {
    const char *copy = work_is_starter(work) ? NULL : work_keep_copy(work);
    if (copy) printf("Your work is kept in %s/ (copy it back to go on with it)\n", short_path(copy));
    for (size_t i = 0; i < work->starter.files.count; i++) {
        const StarterFile *file = &work->starter.files.items[i];

        work_write(work, i, blank ? blank_source(file->name, file->text) : file->text);
    }
    work_forget_hints(work);
}

static int command_reset(const Options *options) {
    StudentWork work = work_open(options_lab(options, "reset"), options->source);
    begin_again(&work, false);
    puts("The starter is back, with all its bugs. Next: make check");
    return EXIT_SUCCESS;
}

static int command_blank(const Options *options) {
    StudentWork work = work_open(options_lab(options, "blank"), options->source);
    begin_again(&work, true);
    puts("The functions are now empty. Write them, and `make check` judges them by the same cases.\n"
         "For the starter again: make reset");
    return EXIT_SUCCESS;
}

const Subcommand reset_subcommand = {
    "reset", OPTION_SOURCE, command_reset,
    "clinic reset LAB [--source DIR]\n"
    "    Brings the starter back, and keeps the student's files in DIR/saved/N.\n"};

const Subcommand blank_subcommand = {"blank", OPTION_SOURCE, command_blank,
                                     "clinic blank LAB [--source DIR]\n"
                                     "    The same, but with every function's body empty.\n"};
