/* clinic check: grades one lab. */
#include "cli/commands.h"
#include "launch/memcheck.h"
#include "report/html.h"
#include "report/json.h"
#include "report/scorecard.h"
#include "report/terminal.h"
#include "system/files.h"
#include "toolchain/card.h"

#include <stdlib.h>

static const char *describe_backend(Backend backend) {
    if (backend == BACKEND_SIM) return "simulator";
    const char *card = card_require();
    return format_text("%s, %s compute-sanitizer", card, memcheck_tool() ? "under" : "without");
}

static int command_check(const Options *options) {
    Lab lab = lab_open(options_lab(options, "check"), options->source);
    uint32_t seed = options_seed(options);
    const char *backend = describe_backend(options->backend);
    printf("%s%s%s: %s (%s, seed %u)\n\n", style(stdout, STYLE_BOLD), lab.name, style(stdout, STYLE_PLAIN),
           lab.title, backend, seed);
    fflush(stdout);

    Verdict verdict = judge_lab(&lab, options->backend, seed);
    print_scorecard(stdout, &verdict, options->all);
    if (options->json) report_write_json(options->json, report_verdict_json(&verdict));
    if (options->html) {
        report_write_html(options->html, &verdict);
        printf("To read it as a page, open %s\n", options->html);
    }
    return verdict.score == LAB_POINTS ? EXIT_SUCCESS : EXIT_FINDINGS;
}

const Subcommand check_subcommand = {
    "check", "sbejaH", command_check,
    "clinic check LAB [--source DIR] [--backend sim|gpu] [--seed N] [--all] [--json FILE] [--html FILE]\n"
    "    Grades a lab, and diagnoses the first fault. DIR holds the student's files.\n"};
