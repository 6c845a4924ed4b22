/* The self-check of the kit's labs: the proofs of `clinic prove`, and what only the kit's own labs need.
 *
 * grader/tests/answers/LAB/ has other approaches, as folders or as patches to the solution. Each ok-* must
 * score 100. Each shortcut-* must give right answers, and lose marks for what its "Says:" line has of its
 * method. */
#include "base/fields.h"
#include "base/text.h"
#include "clinic/course/proofs.h"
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

static JobResult check_proof(const Job *job) {
    const Proof *proof = &lab_proofs(job->subject).items[job->number];
    process_guard();
    return proof->holds(proof) ? JOB_PASSED : JOB_FAILED;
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
    Proofs proofs = lab_proofs(lab);
    for (size_t i = 0; i < proofs.count; i++)
        if (!same_text(proofs.items[i].name, "tuned-solution")) /* tuning.c asks more of that */
            LIST_ADD(*jobs, (Job){.name = format_text("%s/%s", title, proofs.items[i].name),
                                  .run = check_proof,
                                  .subject = lab,
                                  .number = (int)i});
    char *folder = format_text("%s/answers/%s", kit_path("grader/tests"), name_of(lab));
    struct dirent **entries = NULL;
    for (int i = 0, count = scandir(folder, &entries, NULL, alphasort); i < count; i++) {
        const char *name = entries[i]->d_name;
        if (starts_with(name, "ok-") || starts_with(name, "shortcut-"))
            LIST_ADD(*jobs, (Job){format_text("%s/%s", title, name),
                                  starts_with(name, "ok-") ? check_solution : check_shortcut, lab,
                                  format_text("%s/%s", folder, name), 0});
    }
}
