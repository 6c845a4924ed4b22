#include "clinic/course/proofs.h"

#include "clinic/course/deal.h"
#include "clinic/course/triage.h"
#include "clinic/judge/evidence.h"
#include "clinic/judge/judge.h"
#include "clinic/judge/lead.h"
#include "clinic/judge/tuning.h"
#include "clinic/report/budgets.h"
#include "clinic/report/scorecard.h"
#include "clinic/report/terminal.h"
#include "clinic/report/wrong_answer.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/process.h"
#include "clinic/system/scratch.h"

#include <stdio.h>
#include <time.h>

enum { BUGS_SEED = 1, SEEDS = 1000000, MOST_NOTES = 8 };

static Verdict judged(const char *lab_folder, const char *source, uint32_t seed) {
    Lab *lab = allocate(1, sizeof *lab);
    *lab = lab_open(lab_folder, source);
    return judge_lab(lab, BACKEND_SIM, seed);
}

static bool conclude(bool holds, const char *expected, const Verdict *verdict) {
    if (holds) return true;
    printf("Expected %s. It scores %d, with seed %u:\n", expected, verdict->score, verdict->seed);
    print_diagnosis(stdout, verdict, false);
    return false;
}

static bool has_solution(const char *lab_folder) { return is_folder(lab_solution(lab_folder)); }

/* It must pass with any seed, so each run tries another. */
static bool solution_passes(const Proof *proof) {
    Verdict verdict = judged(proof->lab, has_solution(proof->lab) ? lab_solution(proof->lab) : NULL,
                             (uint32_t)(time(NULL) % SEEDS));
    if (!has_solution(proof->lab))
        puts("The lab has no folder " SOLUTION_FOLDER
             "/, so its own files were taken for the solution. Students are handed those:\n"
             "before that, copy the solution into " SOLUTION_FOLDER "/ and leave the starter in its place.");
    bool is_clean = verdict.warnings.count == 0 || !lab_is_the_kits(proof->lab);
    if (verdict.score == LAB_POINTS && is_clean) print_findings(stdout, &verdict.warnings, 0);
    if (verdict.score < LAB_POINTS && verdict.lab->manifest.program)
        puts("If the program is right, look at lab.json: \"given\" names its other sources, \"output\" a "
             "file that it writes,\nand \"ignore\" the lines that vary, such as timings.");
    return conclude(verdict.score == LAB_POINTS && is_clean,
                    verdict.score == LAB_POINTS ? "no warning" : "the solution to score 100", &verdict);
}

static bool reference_runs(const Proof *proof) {
    Lab lab = {.name = name_of(proof->lab), .folder = proof->lab, .manifest = manifest_read(proof->lab)};
    lab.cases = manifest_all_cases(&lab.manifest);
    SuiteRun suite = suite_draw_inputs(&lab, BUGS_SEED);
    Words said = {0};
    for (size_t i = 0; i < suite.blind_spots.count && said.count < MOST_NOTES; i++) {
        if (words_hold(&said, suite.blind_spots.items[i])) continue;
        WORDS_ADD(&said, suite.blind_spots.items[i]);
        print_untrusted(stdout, format_text("note: %s\n", suite.blind_spots.items[i]));
    }
    bool holds = true;
    for (size_t i = 0; i < lab.cases.count; i++) {
        if (*suite.expected.items[i]) continue;
        printf("%s expects no line that counts, so a program that prints nothing would pass.\n",
               lab.cases.items[i].where);
        holds = false;
    }
    return holds;
}

/* A report may show any case at any of these sizes, so each must be an input that a right program passes. */
static bool small_sizes_pass(const Proof *proof) {
    Lab lab = lab_open(proof->lab, has_solution(proof->lab) ? lab_solution(proof->lab) : NULL);
    lab.cases = (LabCases){0};
    for (size_t i = 0; i < lab.manifest.cases.count; i++) {
        LabCases smaller = shrunk_cases(&lab.manifest, &lab.manifest.cases.items[i]);
        for (size_t j = 0; j < smaller.count; j++) LIST_ADD(lab.cases, smaller.items[j]);
    }
    Verdict verdict = judge_lab(&lab, BACKEND_SIM, BUGS_SEED);
    for (size_t i = 0; i < lab.cases.count; i++) {
        if (verdict.cases[i].passed) continue;
        printf("the solution fails \"%s\" with %s: %s. Raise \"least_sizes\"\n", lab.cases.items[i].name,
               describe_sizes(&lab.cases.items[i]), verdict_reason(&verdict, i));
        return false;
    }
    return true;
}

static bool tuned_solution_passes(const Proof *proof) {
    Lab lab = lab_open(proof->lab, format_text("%s/tuned", lab_solution(proof->lab)));
    Tuning tuning = tune_lab(&lab, BACKEND_SIM, BUGS_SEED);
    if (tuning.score < LAB_POINTS) print_tuning(stdout, &tuning, false);
    return tuning.score == LAB_POINTS;
}

static bool starter_is_written(const Proof *proof) {
    bool is_written = work_is_starter(&(StudentWork){starter_open(proof->lab), proof->lab});
    if (!is_written)
        printf("the starter is edited, or out of date. Run: %s\n",
               lab_is_the_kits(proof->lab)
                   ? "make starters"
                   : format_text("clinic starters %s", shell_word(short_path(proof->lab))));
    return is_written;
}

static StudentWork laid_out(Starter starter) {
    StudentWork work = {starter, scratch_folder("planted")};
    if (has_solution(starter.folder))
        copy_tree(lab_solution(starter.folder), work.folder); /* for its own headers */
    for (size_t i = 0; i < starter.files.count; i++) work_write(&work, i, starter.files.items[i].text);
    return work;
}

static bool starter_fails(const Proof *proof) {
    Verdict verdict = judged(proof->lab, laid_out(starter_open(proof->lab)).folder, BUGS_SEED);
    if (verdict.score == LAB_POINTS)
        puts("the starter scores 100 as it is, so there is nothing for a student to do");
    return verdict.score < LAB_POINTS;
}

static bool gives_its_finding(const Starter *starter, size_t index) {
    bool *kept = allocate(starter->bugs.count, sizeof *kept);
    kept[index] = true;
    StudentWork work = laid_out(starter_keeping(starter, kept));
    Verdict verdict = judged(starter->folder, work.folder, BUGS_SEED);
    const Bug *bug = work.starter.bugs.items;
    const char *expected = format_text("\"kind\": \"%s\"", finding_kind_name(bug->symptom.kind));
    if (bug->symptom.line) expected = format_text("%s at line %d", expected, bug->symptom.line);
    if (bug->symptom.smallest_case)
        expected = format_text("%s, in the case \"%s\"", expected, bug->symptom.smallest_case);
    return conclude(verdict.findings.count && gives_finding(&work, bug, &verdict),
                    format_text("this bug alone to give %s", expected), &verdict);
}

static bool bug_shows(const Proof *proof) {
    Starter starter = starter_open(proof->lab);
    return gives_its_finding(&starter, proof->index);
}

static bool pool_bug_shows(const Proof *proof) {
    Starter common = starter_open(proof->lab);
    const PoolBug *pooled = &common.pool.items[proof->index];
    Starter starter = starter_with(&common, pooled);
    return gives_its_finding(&starter,
                             pooled->instead_of ? (size_t)pooled->instead_of - 1 : common.bugs.count);
}

/* From the starter, cures the bug that the report leads to, or else the first that is left, until one
 * remains. */
static bool cures_earn_marks(const Proof *proof) {
    Starter starter = starter_open(proof->lab);
    bool *kept = allocate(starter.bugs.count, sizeof *kept), in_order = true;
    for (size_t i = 0; i < starter.bugs.count; i++) kept[i] = true;
    int first_score = -1, score = 0;
    for (size_t left = starter.bugs.count; left > 0; left--) {
        StudentWork work = laid_out(starter_keeping(&starter, kept));
        Verdict verdict = judged(proof->lab, work.folder, BUGS_SEED);
        if (verdict.score == LAB_POINTS || verdict.score < score)
            return conclude(
                false, format_text("a failure with at least %d points while %zu bugs are left", score, left),
                &verdict);
        score = verdict.score;
        if (first_score < 0) first_score = score;
        size_t next = 0;
        while (next < left && !gives_finding(&work, &work.starter.bugs.items[next], &verdict)) next++;
        in_order &= next < left;
        for (size_t i = 0, seen = 0; i < starter.bugs.count; i++)
            if (kept[i] && seen++ == (next < left ? next : 0)) kept[i] = false;
    }
    if (score <= first_score)
        puts(in_order ? "no cure but the last earns any marks. Add a case that only some of the bugs fail"
                      : "the report does not lead to a bug as bugs.json describes it. Mend that bug's own "
                        "test first");
    return score > first_score;
}

Proofs lab_proofs(const char *lab_folder) {
    Manifest manifest = manifest_read(lab_folder);
    Starter starter = starter_open(lab_folder);
    bool can_cure = has_solution(lab_folder),
         has_reference = manifest.program && manifest.program->reference.count;
    Proofs proofs = {0};
    if (manifest.program) LIST_ADD(proofs, (Proof){"expected-output", reference_runs, lab_folder, 0});
    if (can_cure || !has_reference) LIST_ADD(proofs, (Proof){"solution", solution_passes, lab_folder, 0});
    if (manifest.least_sizes) LIST_ADD(proofs, (Proof){"least-sizes", small_sizes_pass, lab_folder, 0});
    if (!starter.is_unrecorded)
        LIST_ADD(proofs, (Proof){"starter-written", starter_is_written, lab_folder, 0});
    if ((can_cure || has_reference) && !starter.bugs.count)
        LIST_ADD(proofs, (Proof){"starter-fails", starter_fails, lab_folder, 0});
    for (size_t i = 0; can_cure && i < starter.bugs.count; i++) {
        const char *name = starter.bugs.items[i].name;
        LIST_ADD(proofs, (Proof){format_text("bug-%zu%s%s", i + 1, name ? "-" : "", name ? name : ""),
                                 bug_shows, lab_folder, i});
    }
    if (can_cure && starter.bugs.count > 1)
        LIST_ADD(proofs, (Proof){"cure", cures_earn_marks, lab_folder, 0});
    for (size_t i = 0; has_named_bugs(lab_folder) && i < starter.pool.count; i++)
        LIST_ADD(proofs, (Proof){format_text("pool-%s", starter.pool.items[i].bug.name), pool_bug_shows,
                                 lab_folder, i});
    if (manifest.tune_cases.count && is_folder(format_text("%s/tuned", lab_solution(lab_folder))))
        LIST_ADD(proofs, (Proof){"tuned-solution", tuned_solution_passes, lab_folder, 0});
    return proofs;
}
