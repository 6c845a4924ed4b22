#include "clinic/cli/one_case.h"

#include "base/text.h"
#include "clinic/build/outline.h"
#include "clinic/judge/judge.h"
#include "clinic/judge/lead.h"
#include "clinic/launch/debugger.h"
#include "clinic/report/html.h"
#include "clinic/report/json.h"
#include "clinic/report/junit.h"
#include "clinic/report/scorecard.h"
#include "clinic/report/terminal.h"
#include "clinic/report/wrong_answer.h"
#include "clinic/system/files.h"
#include "clinic/system/trouble.h"

static void show_input(const LabCase *lab_case, Words arrays) {
    printf("%sCase %d, \"%s\"%s: %s\n", style(stdout, STYLE_BOLD), lab_case->number + 1, lab_case->name,
           style(stdout, STYLE_PLAIN), describe_sizes(lab_case));
    for (size_t i = 0; i < arrays.count; i++) print_prose(stdout, format_text("  %s", arrays.items[i]));
    printf("\n%sWhat the program prints%s\n", style(stdout, STYLE_BOLD), style(stdout, STYLE_PLAIN));
    fflush(stdout);
}

/* Those of the student's that the driver calls. */
static Words entry_functions(const Lab *lab) {
    static const char *only_main[] = {"main"};
    if (lab->manifest.program) return (Words){only_main, 1, 1};
    Words used = outline_of(read_file(format_text("%s/driver.c", lab->folder), NULL)).used, functions = {0};
    for (size_t i = 0; i < lab->student_sources.count; i++) {
        Symbols defined = outline_of(read_file(lab->student_sources.items[i], NULL)).defined;
        for (size_t j = 0; j < defined.count; j++)
            if (defined.items[j].is_shared && words_hold(&used, defined.items[j].name))
                WORDS_ADD(&functions, defined.items[j].name);
    }
    return functions;
}

static const char *leading_choice(const Lab *lab, const Options *options, uint32_t seed) {
    Verdict whole = judge_lab(lab, options->backend, seed);
    if (whole.lead.choice) return whole.lead.choice;
    if (!whole.built) return "1"; /* which then shows the error */
    fail("no single case fails, so name the one to look into: CASE=... for make, or --case");
}

bool check_one_case(const Lab *lab, const Options *options, uint32_t seed) {
    CaseView view = {options_inspection(options), show_input};
    if (options->tune) fail("--tune grades a whole lab, and does not go with --case, --thread or --debug");
    if (options->debug) require_debugger();
    lab = lab_with_case(lab, options->lab_case ? options->lab_case : leading_choice(lab, options, seed));
    if (view.inspection.rank >= lab->cases.items[0].ranks)
        fail("there is no rank %d: this case runs on ranks 0 to %d", view.inspection.rank,
             lab->cases.items[0].ranks - 1);

    Verdict verdict = judge_in_view(lab, options->backend, seed, &view);
    if (verdict.built) putchar('\n');
    if (verdict.built && options->thread)
        print_steps_of_thread(stdout, &verdict.cases[0].trace, view.inspection.rank);
    print_case_verdict(stdout, &verdict, !options->debug && !options->thread);
    if (options->json) report_write_json(options->json, report_verdict_json(&verdict));
    if (options->junit) report_write_junit(options->junit, &verdict, NULL);
    if (options->html && verdict.findings.count) follow_lead(&verdict);
    if (options->html) report_write_html(options->html, &verdict);
    if (options->debug && verdict.built) {
        const Finding *first = verdict.findings.count ? verdict.findings.items : NULL;
        Words functions = entry_functions(lab);
        debug_launch(plan_lead_launch(&verdict),
                     options->rank < 0 && first ? first->rank : view.inspection.rank, first, &functions);
    }
    return verdict.built && verdict.cases[0].passed;
}
