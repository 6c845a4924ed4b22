/* clinic progress: the score of every lab in the course, and which to take next. */
#include "clinic/cli/commands.h"
#include "clinic/course/course.h"
#include "clinic/course/placing.h"
#include "clinic/course/work.h"
#include "clinic/report/terminal.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>

/* Returns whether the lab is cured. An untouched starter is known to fail, and is not run. */
static bool print_lab(const char *folder, uint32_t seed) {
    StudentWork work = work_open(folder, NULL);
    printf("  %-20s ", name_of(folder));
    fflush(stdout);
    for (size_t i = 0; i < work.starter.files.count; i++) {
        if (is_file(work_path(&work, i))) continue;
        printf("%s is missing: `make reset` there brings it back\n", work.starter.files.items[i].name);
        return false;
    }
    Lab lab = lab_open(folder, NULL);
    if (!work.starter.is_unrecorded && work_is_starter(&work)) {
        printf("%-11s  %s\n", "not started", lab.manifest.title);
        return false;
    }
    int score = course_score(&lab, seed);
    printf("%s%3d / %d%s    %s\n", style(stdout, score == LAB_POINTS ? STYLE_GOOD : STYLE_BAD), score,
           LAB_POINTS, style(stdout, STYLE_PLAIN), lab.manifest.title);
    return score == LAB_POINTS;
}

static int command_progress(const Options *options) {
    if (options->operands.count > 1 || options->arguments.count > 0)
        fail("progress takes at most one folder of labs. See: clinic progress --help");
    const char *home = placing_find_folder();
    Words labs = course_labs(options->operands.count ? options->operands.items[0]
                                                     : format_text("%s/labs", home ? home : kit_path("")));
    const char *next = NULL;
    size_t cured = 0;
    for (size_t i = 0; i < labs.count; i++) {
        if (print_lab(labs.items[i], options_seed(options)))
            cured++;
        else if (!next)
            next = labs.items[i];
    }
    printf("\n%sCured: %zu of %zu.%s ", style(stdout, STYLE_BOLD), cured, labs.count,
           style(stdout, STYLE_PLAIN));
    const char *page = next ? format_text("handouts/%s.md", name_of(next)) : "";
    if (next)
        printf("Next: %scd labs/%s && make check\n",
               is_file(format_text("%s/%s", folder_of(folder_of(real_path(next))), page))
                   ? format_text("read %s, then: ", page)
                   : "",
               name_of(next));
    else
        puts("That is the whole course. To write a lab from nothing, run `make blank` in its folder.");
    return next ? EXIT_FINDINGS : EXIT_SUCCESS;
}

const Subcommand progress_subcommand = {"progress", OPTION_SEED, command_progress,
                                        "clinic progress [FOLDER] [--seed N]\n"
                                        "    Shows the score of every lab in the kit, or in FOLDER.\n"};
