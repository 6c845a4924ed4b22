/* The self-check of a lab: the solution scores 100; each planted bug alone fails with the kind of finding, at
 * the line, that it is said to give; and the way from the starter to the solution only goes up.
 *
 * grader/tests/answers/LAB/ has other approaches, as folders or as patches to the solution. Each ok-* must
 * score 100. Each shortcut-* must give right answers, and lose marks for what its "Says:" line has of its
 * method. */
#include "base/fields.h"
#include "base/text.h"
#include "clinic/course/work.h"
#include "clinic/judge/judge.h"
#include "clinic/judge/lead.h"
#include "clinic/report/markdown.h"
#include "clinic/report/wrong_answer.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "tests/harness/job.h"
#include "tests/harness/outcome.h"
#include "tests/harness/planting.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FULL_SCORE = 100, RANKS_FOR_SHARING = 3 };

JobResult conclude(bool passed, const char *expected, const Outcome *check) {
    if (!passed)
        printf("expected %s, and got exit %d:\n%s%s", expected, check->status, check->out, check->err);
    return passed ? JOB_PASSED : JOB_FAILED;
}

/* `part` is a folder or a patch. */
static Outcome check_approach(const Job *job) {
    return CLINIC("check", job->subject, "--source",
                  is_folder(job->part) ? job->part : plant_patch(job->subject, job->part));
}

static JobResult check_shortcut(const Job *job) {
    const char *says = patch_says(job->part, "Says: ");
    Outcome check = check_approach(job);
    const json_t *cases = json_object_get(check.report, "cases");
    bool as_said = check.status == 1;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *one = json_array_get(cases, i);
        as_said &= flag_at(one, "passed") || strstr(text_at(one, "message"), says);
    }
    return conclude(as_said, format_text("marks to be lost, and only because \"%s\"", says), &check);
}

static JobResult check_solution(const Job *job) {
    Outcome check = check_approach(job);
    return conclude(check.status == 0 && int_at(check.report, "score") == FULL_SCORE, "a score of 100",
                    &check);
}

static JobResult check_own_solution(const Job *job) {
    Outcome check = check_approach(job);
    bool is_clean = json_array_size(json_object_get(check.report, "warnings")) == 0;
    return conclude(check.status == 0 && int_at(check.report, "score") == FULL_SCORE && is_clean,
                    "a score of 100, and no warning", &check);
}

/* A report may show any case at any of these sizes, so each must be an input that a right program passes. */
static JobResult check_sizes(const Job *job) {
    Lab lab = lab_open(job->subject, job->part);
    lab.cases = (LabCases){0};
    for (size_t i = 0; i < lab.manifest.cases.count; i++) {
        LabCases smaller = shrunk_cases(&lab.manifest, &lab.manifest.cases.items[i]);
        for (size_t j = 0; j < smaller.count; j++) LIST_ADD(lab.cases, smaller.items[j]);
    }
    Verdict verdict = judge_lab(&lab, BACKEND_SIM, 1);
    for (size_t i = 0; i < lab.cases.count; i++) {
        if (verdict.cases[i].passed) continue;
        printf("the solution fails \"%s\" with %s: %s. Raise \"least_sizes\"\n", lab.cases.items[i].name,
               describe_sizes(&lab.cases.items[i]), verdict_reason(&verdict, i));
        return JOB_FAILED;
    }
    return JOB_PASSED;
}

/* A race has two accesses, and either may lead. */
static bool is_at_line(const json_t *finding, int line) {
    const json_t *other = json_array_get(json_object_get(finding, "related"), 0);
    return int_at(finding, "line") == line ||
           (strcmp(text_at(finding, "kind"), "race") == 0 && int_at(other, "line") == line);
}

/* Whether the report leads with a bug's symptom, while the given bugs are present. */
static bool leads_to(const Starter *starter, unsigned present, size_t index, const Outcome *check) {
    const Symptom *symptom = &starter->bugs.items[index].symptom;
    const json_t *first = outcome_first_finding(check);
    int line = line_with_bugs(starter, present, name_of(text_at(first, "file")), symptom->line);
    return same_text(text_at(first, "kind"), finding_kind_name(symptom->kind)) && is_at_line(first, line) &&
           (!symptom->smallest_case ||
            strstr(check->out, format_text("first seen in the case \"%s\"", symptom->smallest_case)));
}

/* The way to the cure ends with one bug, whose own job has been run, so verdicts are kept in the runner's
 * folder. */
static Outcome check_with_bugs(const char *lab, unsigned bugs) {
    const char *kept = format_text("%s/%s-%x.json", getenv("TMPDIR"), name_of(lab), bugs);
    Outcome check = {0};
    if (json_unpack(json_load_file(kept, 0, NULL), "[isso]", &check.status, &check.out, &check.err,
                    &check.report) == 0)
        return check;
    check = CLINIC("check", lab, "--source", plant(lab, bugs), "--seed", "1");
    json_dump_file(json_pack("[issO]", check.status, check.out, check.err, check.report), kept, 0);
    return check;
}

static JobResult check_bug(const Job *job) {
    Starter starter = starter_open(job->subject);
    const Symptom *symptom = &starter.bugs.items[job->number].symptom;
    unsigned alone = 1U << job->number;
    Outcome check = check_with_bugs(job->subject, alone);
    const char *expected = finding_kind_name(symptom->kind);
    expected = symptom->line ? format_text("%s at the starter's line %d", expected, symptom->line)
                             : format_text("%s at no line", expected);
    if (symptom->smallest_case)
        expected = format_text("%s, in the case \"%s\"", expected, symptom->smallest_case);
    return conclude(check.status == 1 && leads_to(&starter, alone, (size_t)job->number, &check), expected,
                    &check);
}

/* From the starter, cures the bug that the report leads to, or else the first that is left, until one
 * remains. */
static JobResult check_cure(const Job *job) {
    Starter starter = starter_open(job->subject);
    int first_score = -1, score = 0;
    bool in_order = true;
    for (unsigned present = (1U << starter.bugs.count) - 1; present;) {
        Outcome check = check_with_bugs(job->subject, present);
        if (check.status != 1 || int_at(check.report, "score") < score)
            return conclude(false,
                            format_text("a failure with at least %d points for the bugs %#x", score, present),
                            &check);
        score = int_at(check.report, "score");
        if (first_score < 0) first_score = score;
        size_t next = 0;
        while (next < starter.bugs.count &&
               !(present >> next & 1 && leads_to(&starter, present, next, &check)))
            next++;
        in_order &= next < starter.bugs.count;
        present &= next < starter.bugs.count ? ~(1U << next) : present - 1;
    }
    if (score <= first_score)
        puts(in_order ? "no cure but the last earns any marks. Add a case that only some of the bugs fail"
                      : "the report does not lead to a bug as bugs.json describes it. Mend that bug's own "
                        "test first");
    return score > first_score ? JOB_PASSED : JOB_FAILED;
}

/* Work done on the CPU, in one thread or on one rank shows only in a case that asks for the method. */
static bool asks_for_method(const LabCases *cases) {
    for (size_t i = 0; i < cases->count; i++)
        if (cases->items[i].kernel_bytes > 0 && cases->items[i].ranks >= RANKS_FOR_SHARING) return true;
    return false;
}

static JobResult check_parts(const Job *job) {
    const char *lab = job->subject, *fault = NULL;
    StudentWork work = work_open(lab, NULL);
    Manifest manifest = manifest_read(lab);
    if (!work_is_starter(&work)) fault = "the starter is edited, or out of date. Run: make starters";
    if (work.starter.bugs.count == 0) fault = "no bugs";
    if (!is_file(format_text("%s.md", lab_counterpart(lab, "handouts")))) fault = "no handout";
    const char *notes = format_text("%s.md", lab_counterpart(lab, "handouts/instructor"));
    for (size_t i = 0; i < work.starter.bugs.count; i++)
        if (!work.starter.bugs.items[i].explanation && !page_section(notes, format_text("Bug %zu", i + 1)))
            fault = format_text("no explanation of bug %zu", i + 1);
    if (!asks_for_method(&manifest.cases)) fault = "no case on 3 or more ranks has kernel_bytes";
    if (fault) puts(fault);
    return fault ? JOB_FAILED : JOB_PASSED;
}

void add_lab_jobs(Jobs *jobs, const char *lab) {
    const char *title = format_text("labs/%s", name_of(lab));
    LIST_ADD(*jobs, (Job){.name = format_text("%s/parts", title), .run = check_parts, .subject = lab});
    LIST_ADD(*jobs, (Job){.name = format_text("%s/solution", title),
                          .run = check_own_solution,
                          .subject = lab,
                          .part = lab_counterpart(lab, "solutions")});
    if (manifest_read(lab).least_sizes)
        LIST_ADD(*jobs, (Job){.name = format_text("%s/least-sizes", title),
                              .run = check_sizes,
                              .subject = lab,
                              .part = lab_counterpart(lab, "solutions")});

    char *folder = format_text("%s/answers/%s", kit_path("grader/tests"), name_of(lab));
    struct dirent **entries = NULL;
    for (int i = 0, count = scandir(folder, &entries, NULL, alphasort); i < count; i++) {
        const char *name = entries[i]->d_name;
        if (starts_with(name, "ok-") || starts_with(name, "shortcut-"))
            LIST_ADD(*jobs, (Job){format_text("%s/%s", title, name),
                                  starts_with(name, "ok-") ? check_solution : check_shortcut, lab,
                                  format_text("%s/%s", folder, name), 0});
    }
    Starter starter = starter_open(lab);
    for (int i = 0; i < (int)starter.bugs.count; i++) {
        const char *name = starter.bugs.items[i].name;
        LIST_ADD(*jobs, (Job){.name = joined(format_text("%s/bug-%d", title, i + 1), name ? "-" : "",
                                             name ? name : ""),
                              .run = check_bug,
                              .subject = lab,
                              .number = i});
    }
    LIST_ADD(*jobs, (Job){.name = format_text("%s/cure", title), .run = check_cure, .subject = lab});
}
