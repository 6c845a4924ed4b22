/* clinic check: grades one lab. */
#include "clinic/build/card.h"
#include "clinic/cli/commands.h"
#include "clinic/cli/one_case.h"
#include "clinic/course/work.h"
#include "clinic/judge/lead.h"
#include "clinic/launch/memcheck.h"
#include "clinic/report/budgets.h"
#include "clinic/report/html.h"
#include "clinic/report/json.h"
#include "clinic/report/junit.h"
#include "clinic/report/scorecard.h"
#include "clinic/report/terminal.h"
#include "clinic/system/clock.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <string.h>

static const char *describe_backend(const Lab *lab, Backend backend) {
    if (backend == BACKEND_SIM) return "simulator";
    const char *card = card_require();
    return format_text("%s, %s compute-sanitizer", card,
                       memcheck_suits(&lab->cases.items[0].settings) && memcheck_tool() ? "under"
                                                                                        : "without");
}

/* Only for a student at work in the lab's own folder: a script's check leaves nothing behind. */
static void remark_on_lost_cases(const Verdict *verdict, const Options *options) {
    const Lab *lab = verdict->lab;
    if (!getenv("CLINIC_FROM_MAKE") || !verdict->built || options->backend != BACKEND_SIM ||
        strcmp(folder_of(lab->student_files.items[0]), lab->folder) != 0)
        return;
    Words passing = {0};
    for (size_t i = 0; i < lab->cases.count; i++)
        if (verdict->cases[i].passed) WORDS_ADD(&passing, lab->cases.items[i].name);
    Words lost =
        work_note_passes(&(StudentWork){.starter = {.folder = lab->folder}, .folder = lab->folder}, &passing);
    if (lost.count > 0)
        printf("\"%s\" passed before your last change, and fails now. Is that change complete?\n",
               lost.items[0]);
}

static int check_correctness(const Lab *lab, const Options *options, uint32_t seed) {
    Verdict verdict = judge_lab(lab, options->backend, seed);
    print_scorecard(stdout, &verdict, options->all);
    remark_on_lost_cases(&verdict, options);
    if (options->json) report_write_json(options->json, report_verdict_json(&verdict));
    if (options->junit) report_write_junit(options->junit, &verdict, NULL);
    if (options->html) follow_lead(&verdict);
    if (options->html) report_write_html(options->html, &verdict);
    return verdict.score;
}

static int check_speed(const Lab *lab, const Options *options, uint32_t seed) {
    Tuning tuning = tune_lab(lab, options->backend, seed);
    print_tuning(stdout, &tuning, options->all);
    if (options->json) report_write_json(options->json, report_tuning_json(&tuning));
    if (options->junit) report_write_junit(options->junit, &tuning.verdict, &tuning);
    if (options->html) report_write_tuning_html(options->html, &tuning);
    return tuning.score;
}

static int command_check(const Options *options) {
    Lab lab = lab_open(options_lab(options, "check"), options->source);
    lab.started_at = seconds_now();
    lab.shrinks = !options->tune;
    if (options->stop_after) lab.stop_at = lab.started_at + options->stop_after;
    if (options->tune) require_tune_stage(&lab);
    if (options->rank >= 0 && !options->thread && !options->debug)
        fail("--rank goes with --thread or --debug");
    uint32_t seed = options_seed(options);
    const char *backend = describe_backend(&lab, options->backend);
    printf("%s%s%s: %s (%s, seed %u)\n\n", style(stdout, STYLE_BOLD), lab.name, style(stdout, STYLE_PLAIN),
           lab.manifest.title, backend, seed);
    fflush(stdout);

    bool passed = options->lab_case || options->thread || options->debug
                      ? check_one_case(&lab, options, seed)
                      : (options->tune ? check_speed(&lab, options, seed)
                                       : check_correctness(&lab, options, seed)) == LAB_POINTS;
    if (options->html) printf("To read it as a page, open %s\n", options->html);
    return passed ? EXIT_SUCCESS : EXIT_FINDINGS;
}

const Subcommand check_subcommand = {
    "check",
    OPTION_SOURCE | OPTION_BACKEND | OPTION_SEED | OPTION_JSON | OPTION_ALL | OPTION_HTML | OPTION_TUNE |
        OPTION_STOP_AFTER | OPTION_CASE | OPTION_INSPECT | OPTION_JUNIT,
    command_check,
    "clinic check LAB [--source DIR] [--backend sim|gpu] [--seed N] [--tune] [--all] [--json FILE] [--html "
    "FILE]\n"
    "clinic check LAB --case NAME|NUMBER [--thread BLOCK,THREAD] [--debug] [--rank N]\n"
    "    Grades a lab, and diagnoses the first fault. DIR holds the student's files.\n"
    "    --case runs one case, and shows its input and all that it prints.\n"
    "    --thread follows one GPU thread through it, and --debug starts gdb at the finding; both on one "
    "--rank.\n"
    "    LAB is a name or a folder. --junit FILE also writes the verdict as JUnit XML.\n"
    "    --tune grades its speed, by budgets on the simulator's counters.\n"
    "    --stop-after SECONDS ends the check by then, with the marks of the cases that have run.\n"};
