/* clinic hint: one more step, from idea to place to nearly the fix, on the fault that check leads with. */
#include "clinic/cli/checked_work.h"
#include "clinic/cli/commands.h"
#include "clinic/course/blank.h"
#include "clinic/report/terminal.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"

#include <stdlib.h>
#include <string.h>

static void print_steps(const CheckedWork *checked, const char *subject,
                        const char *const hints[static HINT_STEPS]) {
    int steps = 0;
    while (steps < HINT_STEPS && *hints[steps]) steps++;
    int given = work_take_hint(&checked->work, subject);
    for (int step = 0; step <= given && step < steps; step++) {
        printf("\n%sHint %d of %d%s\n", style(stdout, STYLE_NOTE), step + 1, steps,
               style(stdout, STYLE_PLAIN));
        print_prose(stdout, hints[step]);
    }
    putchar('\n');
    if (given + 1 < steps)
        printf("Try that first. For the next step: make hint%s\n", checked->tunes ? " TUNE=1" : "");
    else
        puts(steps == HINT_STEPS ? "That was the last step."
                                 : "Your instructor gives no more hints on this.");
}

static void hint_at_planted_bug(const CheckedWork *checked) {
    const Suspect *suspect = &checked->suspect;
    int number = bug_number(checked, suspect->bug);
    if (!suspect->fits)
        printf("You have not yet changed the lines of planted bug %d, which may be behind that.\n", number);
    else if (suspect->state == PLACE_UNTOUCHED)
        printf("That comes from planted bug %d of %zu.\n", number, checked->work.starter.bugs.count);
    else
        printf("Bug %d gives that. You have changed the code around it, so check your change against these "
               "hints.\n",
               number);
    print_steps(checked, format_text("bug %d", number), suspect->bug->symptom.hints);
}

static bool has_empty_function(const Lab *lab) {
    for (size_t i = 0; i < lab->student_files.count; i++) {
        const char *text = read_file(lab->student_files.items[i], NULL);
        if (text && strstr(text, BLANK_MARK)) return true;
    }
    return false;
}

static const char *where_to_look(const CheckedWork *checked, const Finding *finding) {
    if (finding->kind == KIND_BUILD_ERROR)
        return "Read the line that the compiler names, and the one before it: a missing semicolon or bracket "
               "is noticed late. Mend only the first error, since the others often follow from it.";
    if (finding->kind == KIND_METHOD)
        return "Follow the input from the call of your function. Which rank holds each part, and which "
               "thread of which kernel reads it? The handout's section on the task says how the work must be "
               "shared.";
    if (finding->place.line > 0)
        return format_text(
            "Start at line %d of %s, with the thread or rank that the report names. Work out by hand "
            "each index, count and pointer on that line, and on the lines in the report's notes.",
            finding->place.line, name_of(finding->place.file));
    return format_text(
        "Take the failing input that the report shows, and follow it through your code on paper. "
        "Which step is the first to differ from what %s describes?",
        checked->lab->manifest.program ? "the assignment"
                                       : format_text("handouts/%s.md", checked->lab->name));
}

static void hint_at_own_code(const CheckedWork *checked) {
    const Finding *finding = &checked->verdict.findings.items[0];
    const char *kind = finding_kind_name(finding->kind),
               *idea = *finding->idea ? finding->idea : finding->message;
    if (finding->kind == KIND_WRONG_ANSWER && has_empty_function(checked->lab))
        idea = "Some functions still say \"Your code goes here\". Write them as their comments and the lab's "
               "header say, and get the smallest case right first.";
    const char *const hints[HINT_STEPS] = {
        idea, where_to_look(checked, finding),
        finding->kind == KIND_BUILD_ERROR
            ? "Undo your last edit, and make it again in smaller steps. `make reset` brings the starter "
              "back, and keeps a copy of your work to compare it with."
            : format_text(
                  "Print the values that you worked out (printf works in kernels too), and run a small "
                  "input with `make run ARGS=... RANKS=...`. The first surprise is next to the fault. "
                  "`make explain KIND=%s` says more about this kind.",
                  kind)};
    puts(checked->work.starter.withheld_bugs
             ? "Your instructor gives no hints on the planted bugs, so these are general ones."
             : "This seems to come from code of your own, so these hints are general ones.");
    print_steps(checked, kind, hints);
}

static void hint_at_budget(const CheckedWork *checked) {
    const Budget *budget = checked->budget;
    const Finding *finding = &checked->verdict.findings.items[0];
    const char *const general[HINT_STEPS] = {
        budget->measure->idea,
        format_text("Start at line %d. Of all that is counted, %s. `make tune ALL=1` shows what the other "
                    "lines spend.",
                    finding->place.line, finding->detail),
        budget->measure->advice};
    print_steps(checked, format_text("%s of %lld", budget->measure->name, budget->limit),
                budget->hints[0] ? budget->hints : general);
}

static void say_all_is_well(const CheckedWork *checked) {
    printf("%s, so there is nothing to hint at.\n",
           checked->tunes ? "Every budget is met" : "Every case passes");
    if (checked->lab->manifest.tune_cases.count && !checked->tunes)
        puts("To make it fast as well: make tune    For hints on that: make hint TUNE=1");
}

static int command_hint(const Options *options) {
    CheckedWork checked = check_work("hint", options);
    if (options->bug) {
        printf("Bug %d of the lab's %zu, as the starter has it.\n", options->bug,
               checked.work.starter.bugs.count);
        print_steps(&checked, format_text("bug %d", options->bug), checked.suspect.bug->symptom.hints);
    } else if (checked.verdict.findings.count == 0) {
        say_all_is_well(&checked);
    } else if (checked.budget) {
        print_headline(stdout, &checked.verdict.findings.items[0]);
        hint_at_budget(&checked);
    } else {
        print_headline(stdout, &checked.verdict.findings.items[0]);
        (checked.suspect.bug ? hint_at_planted_bug : hint_at_own_code)(&checked);
        offer_other_bugs(&checked, "hint");
    }
    return EXIT_SUCCESS;
}

const Subcommand hint_subcommand = {
    "hint", OPTION_SOURCE | OPTION_BACKEND | OPTION_SEED | OPTION_BUG | OPTION_TUNE, command_hint,
    "clinic hint LAB [--source DIR] [--backend sim|gpu] [--seed N] [--bug N | --tune]\n"
    "    Gives the next of three hints on the fault that check leads with, or on the lab's bug N.\n"
    "    With --tune, on the budget that check --tune leads with.\n"};
