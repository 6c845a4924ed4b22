#include "clinic/judge/tuning.h"

#include "base/phrase.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>

enum { MOST_OTHER_LINES = 2, NOTABLE_PERCENT = 10 };

/* The driver's own messages are not the student's to save. */
static void add_case_costs(Profile *profile, const Verdict *measured, size_t index) {
    profile_add(profile, &measured->cases[index].profile);
    if (!measured->lab->manifest.program)
        profile_leave_out(profile, real_path(format_text("%s/driver.c", measured->lab->folder)));
}

/* A kernel can read all of the input and leave the arithmetic to the CPU, which no budget would notice. */
static void require_arithmetic(Verdict *measured, size_t index, const Profile *profile, json_int_t least) {
    uint64_t done = profile_total(profile).of[COUNT_FLOAT_OPERATIONS];
    if (!measured->cases[index].passed || done >= (uint64_t)least) return;
    Finding finding = {.kind = KIND_METHOD, .place = {.file = measured->lab->student_files.items[0]}};
    finding_say(finding.message, "the answer is right, but the GPU did not do the arithmetic");
    finding_say(finding.detail, "in the case \"%s\" the kernels did %s, and the job takes more than %s",
                measured->lab->cases.items[index].name, counted(done, "floating-point operation").text,
                with_commas((uint64_t)least).text);
    finding_say(finding.idea, "Budgets count what kernels spend, so the work must stay in kernels.");
    measured->cases[index].passed = false;
    LIST_ADD(measured->cases[index].findings, finding);
    LIST_ADD(measured->findings, finding);
}

static Verdict with_stage_cases(const Verdict *own, const Verdict *measured) {
    const Verdict *const parts[] = {own, measured};
    Lab *lab = allocate(1, sizeof *lab);
    *lab = *own->lab;
    lab->cases.items = NULL;
    lab->cases.count = lab->cases.capacity = 0;
    Verdict both = *measured;
    both.lab = lab;
    both.backend = own->backend;
    both.score = own->score;
    both.warnings = own->warnings;
    both.cases = allocate(own->lab->cases.count + measured->lab->cases.count, sizeof(CaseVerdict));
    for (size_t part = 0; part < COUNT_OF(parts); part++)
        for (size_t i = 0; i < parts[part]->lab->cases.count; i++) {
            both.cases[lab->cases.count] = parts[part]->cases[i];
            LIST_ADD(lab->cases, parts[part]->lab->cases.items[i]);
        }
    return both;
}

static Finding over_budget(const Spending *spending, const Profile *profile) {
    const Measure *measure = spending->budget->measure;
    CostlyLines lines =
        profile_ranked(profile, measure->counters ? measure->counters : COUNTER(INSTRUCTIONS));
    Finding finding = {.kind = KIND_OVER_BUDGET};
    if (lines.count) {
        finding.place = lines.items[0].place;
        finding.picture = picture_of_line(&lines.items[0], measure->picture);
    }
    finding_say(finding.message, "%s %s, on a budget of %s", with_commas(spending->spent).text,
                measure->words, with_commas((uint64_t)spending->budget->limit).text);
    finding_say(finding.idea, "%s", measure->idea);
    for (size_t i = 0; measure->counters && i < lines.count && i <= MOST_OTHER_LINES; i++) {
        const LineCosts *line = &lines.items[i];
        double percent =
            100.0 * (double)counts_sum(&line->counts, measure->counters) / (double)spending->spent;
        if (i == 0)
            finding_say(finding.detail, "%.0f%% are spent here: %s", percent, measure->remark(line));
        else if (percent >= NOTABLE_PERCENT)
            finding_relate(&finding, line->place, "%.0f%% are spent here", percent);
    }
    finding_relate(&finding, (Place){0}, "counted in the case \"%s\", on %s", spending->lab_case->name,
                   counted((uint64_t)spending->lab_case->ranks, "rank").text);
    free(lines.items);
    return finding;
}

static void report_misses(Tuning *tuning, const Profile *profiles, bool of_guards) {
    for (size_t i = 0; i < tuning->spendings.count; i++) {
        const Spending *spending = &tuning->spendings.items[i];
        if (spending->met || (spending->budget->points == 0) != of_guards) continue;
        if (!tuning->leading) tuning->leading = spending->budget;
        LIST_ADD(tuning->verdict.findings, over_budget(spending, &profiles[spending->budget->case_index]));
    }
}

static void settle_budgets(Tuning *tuning, const Manifest *manifest, const Profile *profiles,
                           const CaseVerdict *measured) {
    for (const Budget *budget = manifest->budgets.items;
         budget < manifest->budgets.items + manifest->budgets.count; budget++) {
        Counts total = profile_total(&profiles[budget->case_index]);
        uint64_t spent = measure_spent(budget->measure, &total, measured[budget->case_index].elapsed);
        LIST_ADD(tuning->spendings, (Spending){measured[budget->case_index].elapsed, budget,
                                               &manifest->tune_cases.items[budget->case_index], spent,
                                               spent <= (uint64_t)budget->limit, 0});
    }
    report_misses(tuning, profiles, true);
    bool guards_hold = !tuning->leading;
    report_misses(tuning, profiles, false);
    for (size_t i = 0; i < tuning->spendings.count && guards_hold; i++) {
        Spending *spending = &tuning->spendings.items[i];
        spending->score = spending->met ? spending->budget->points : 0;
        tuning->score += spending->score;
    }
}

void require_tune_stage(const Lab *lab) {
    if (lab->manifest.tune_cases.count == 0)
        fail("%s has no tune stage. A lab that has one says so in its handout", lab->name);
}

Tuning tune_lab(const Lab *lab, Backend backend, uint32_t seed) {
    require_tune_stage(lab);
    Tuning tuning = {.verdict = judge_lab(lab, backend, seed)};
    if (tuning.verdict.score < LAB_POINTS) return tuning;

    Lab *stage = allocate(1, sizeof *stage);
    *stage = *lab;
    stage->cases = lab->manifest.tune_cases;
    Verdict measured = judge_lab(stage, BACKEND_SIM, seed);
    Profile *profiles = allocate(stage->cases.count, sizeof(Profile));
    for (size_t i = 0; i < stage->cases.count; i++) {
        add_case_costs(&profiles[i], &measured, i);
        add_case_costs(&tuning.profile, &measured, i);
        require_arithmetic(&measured, i, &profiles[i], stage->cases.items[i].operations);
    }
    if (measured.findings.count && measured.findings.items[0].kind == KIND_TIMEOUT)
        finding_relate(&measured.findings.items[0], (Place){0},
                       "this case is large, so code that is only very slow is stopped too");
    tuning.verdict = with_stage_cases(&tuning.verdict, &measured);
    if (measured.findings.count == 0) settle_budgets(&tuning, &lab->manifest, profiles, measured.cases);
    free(profiles);
    return tuning;
}
