/* clinic skip: cures the bug that the student faces, and explains it. */
#include "base/text.h"
#include "clinic/cli/checked_work.h"
#include "clinic/cli/commands.h"
#include "clinic/course/cure.h"
#include "clinic/report/markdown.h"
#include "clinic/report/terminal.h"
#include "clinic/system/files.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <string.h>

static void print_lines(const Words *lines, char sign, Style tone) {
    for (size_t i = 0; i < lines->count; i++) {
        printf("%s%c%s ", style(stdout, tone), sign, style(stdout, STYLE_PLAIN));
        print_untrusted(stdout, format_text("%s\n", lines->items[i]));
    }
}

static int decline(const char *why) {
    print_prose(stdout, format_text("Nothing was changed: %s", why));
    return EXIT_FINDINGS;
}

static const char *instructors_section(const char *lab_folder, const char *name) {
    return page_section(format_text("%s.md", lab_counterpart(lab_folder, "handouts/instructor")), name);
}

/* A bug that has no name is explained in the instructor's notes, under its number. */
static void print_explanation(const Starter *starter, const Bug *bug, int number) {
    Bug named = bug_in_full(starter, bug);
    const char *section = instructors_section(starter->folder, format_text("Bug %d", number));
    if (named.title)
        print_prose(stdout,
                    format_text("## Bug %d: %s\n\n%s", number, named.title,
                                named.explanation ? named.explanation : named.symptom.hints[HINT_STEPS - 1]));
    else
        puts(section ? section : bug->symptom.hints[HINT_STEPS - 1]);
}

/* Tuning is not a matter of single lines, so the whole of each file is replaced. */
static int take_tuned_solution(const StudentWork *work) {
    const char *tuned = format_text("%s/tuned", lab_solution(work->starter.folder));
    Words texts = {0};
    for (size_t i = 0; i < work->starter.files.count; i++) {
        const char *path = format_text("%s/%s", tuned, work->starter.files.items[i].name);
        const char *text = read_file(path, NULL);
        if (!text)
            fail("skip needs %s, and this copy of the kit lacks it. Try `make hint TUNE=1`",
                 short_path(path));
        WORDS_ADD(&texts, text);
    }
    const char *copy = work_keep_copy(work), *section = instructors_section(work->starter.folder, "Tuning");
    for (size_t i = 0; i < texts.count; i++) work_write(work, i, texts.items[i]);
    printf("The tuned solution has taken the place of your work, which is kept in %s/\n\n", short_path(copy));
    if (section) printf("%s\n\n", section);
    puts("Read it, and then: make tune ALL=1");
    free(texts.items);
    return EXIT_SUCCESS;
}

static int command_skip(const Options *options) {
    const char *folder = lab_find_folder(options_lab(options, "skip"));
    if (!is_folder(lab_solution(folder)))
        fail("skip needs the solutions, and this copy of the kit has none. Try `make hint`");
    CheckedWork checked = check_work("skip", options);
    if (checked.verdict.findings.count == 0) {
        printf("%s, so there is nothing to skip.\n",
               options->tune ? "Every budget is met" : "Every case passes");
        return EXIT_SUCCESS;
    }
    if (checked.budget) return take_tuned_solution(&checked.work);
    const Bug *bug = checked.suspect.bug;
    if (!bug) {
        print_headline(stdout, &checked.verdict.findings.items[0]);
        offer_other_bugs(&checked, "skip");
        return decline("this seems to come from code of your own. Try `make hint`.");
    }
    int number = bug_number(&checked, bug);
    Cure cure = plan_cure(&checked.work, bug);
    if (!cure.text)
        return decline(
            format_text("the code around bug %d has changed too much for the solution's lines to fit. "
                        "`make reset` brings the starter back, and keeps a copy of your work.",
                        number));
    if (strcmp(join_lines(&cure.removed, "\n"), join_lines(&cure.added, "\n")) == 0)
        return decline(
            format_text("the place of bug %d is already as the solution has it. Try `make hint`.", number));

    const char *original = read_file(work_path(&checked.work, bug->file), NULL);
    const char *copy = work_keep_copy(&checked.work);
    work_write(&checked.work, bug->file, cure.text);
    /* The solution's cure can undo one that the student made in another place. */
    int score = judge_lab(checked.lab, checked.verdict.backend, checked.verdict.seed).score;
    if (score < checked.verdict.score) {
        work_write(&checked.work, bug->file, original);
        offer_other_bugs(&checked, "skip");
        return decline(
            format_text("the solution's cure for bug %d would lower your score from %d to %d. You may "
                        "have cured it in another way.",
                        number, checked.verdict.score, score));
    }
    printf("Cured bug %d, at line %d of %s. Your work as it was is in %s/\n\n", number, cure.line,
           checked.work.starter.files.items[bug->file].name, short_path(copy));
    print_lines(&cure.removed, '-', STYLE_BAD);
    print_lines(&cure.added, '+', STYLE_GOOD);
    putchar('\n');
    print_explanation(&checked.work.starter, bug, number);
    printf("\nThe score was %d, and is now %d. Next: make check\n", checked.verdict.score, score);
    return EXIT_SUCCESS;
}

const Subcommand skip_subcommand = {
    "skip", OPTION_SOURCE | OPTION_BACKEND | OPTION_SEED | OPTION_BUG | OPTION_TUNE, command_skip,
    "clinic skip LAB [--source DIR] [--backend sim|gpu] [--seed N] [--bug N | --tune]\n"
    "    Cures that bug and explains it. It needs the solutions.\n"
    "    With --tune, once the lab is cured, puts the tuned solution in place of your work.\n"};
