/* The self-check of a lab: the solution scores 100; each planted bug alone fails with the kind of finding, at
 * the line, that the manifest expects; and the way from the starter to the solution only goes up.
 *
 * grader/tests/answers/LAB/ has other approaches, as folders or as patches to the solution. Each ok-* must
 * score 100. Each shortcut-* must give right answers, and lose marks for what its "Says:" line has of its
 * method. */
#include "base/fields.h"
#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "tests/harness/job.h"
#include "tests/harness/outcome.h"
#include "tests/harness/planting.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HINTS = 3, FULL_SCORE = 100, RANKS_FOR_SHARING = 3 };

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

/* A race has two accesses, and either may lead. */
static bool is_at_line(const json_t *finding, int line) {
    const json_t *other = json_array_get(json_object_get(finding, "related"), 0);
    return int_at(finding, "line") == line ||
           (strcmp(text_at(finding, "kind"), "race") == 0 && int_at(other, "line") == line);
}

/* Whether the report leads with what the manifest expects of a bug, while the given ones are present. */
static bool leads_to(const char *lab, const Hunks *hunks, unsigned present, size_t index,
                     const Outcome *check) {
    const json_t *bug = json_array_get(manifest_field(lab, "bugs"), index),
                 *first = outcome_first_finding(check);
    int line = line_with_bugs(hunks, present, name_of(text_at(first, "file")), int_at(bug, "line"));
    return strcmp(text_at(first, "kind"), text_at(bug, "kind")) == 0 && is_at_line(first, line) &&
           (!json_object_get(bug, "case") ||
            strstr(check->out, format_text("first seen in the case \"%s\"", text_at(bug, "case"))));
}

/* The way to the cure ends with one bug, whose own job has been run, so verdicts are kept in the runner's
 * folder. */
static Outcome check_with_bugs(const char *lab, const Hunks *hunks, unsigned bugs) {
    const char *kept = format_text("%s/%s-%x.json", getenv("TMPDIR"), name_of(lab), bugs);
    Outcome check = {0};
    if (json_unpack(json_load_file(kept, 0, NULL), "[isso]", &check.status, &check.out, &check.err,
                    &check.report) == 0)
        return check;
    check = CLINIC("check", lab, "--source", plant(lab, hunks, bugs), "--seed", "1");
    json_dump_file(json_pack("[issO]", check.status, check.out, check.err, check.report), kept, 0);
    return check;
}

static JobResult check_bug(const Job *job) {
    const json_t *bug = json_array_get(manifest_field(job->subject, "bugs"), (size_t)job->number);
    Hunks hunks = find_hunks(job->subject);
    unsigned alone = 1U << job->number;
    Outcome check = check_with_bugs(job->subject, &hunks, alone);
    bool as_expected =
        check.status == 1 && leads_to(job->subject, &hunks, alone, (size_t)job->number, &check);
    free(hunks.items);
    return conclude(as_expected,
                    format_text("%s at the starter's line %d, in the case \"%s\"", text_at(bug, "kind"),
                                int_at(bug, "line"), text_at(bug, "case")),
                    &check);
}

/* From the starter, cures the bug that the report leads to, or else the first that is left, until one
 * remains. */
static JobResult check_cure(const Job *job) {
    Hunks hunks = find_hunks(job->subject);
    int first_score = -1, score = 0;
    for (unsigned present = (1U << hunks.count) - 1; present;) {
        Outcome check = check_with_bugs(job->subject, &hunks, present);
        if (check.status != 1 || int_at(check.report, "score") < score)
            return conclude(false,
                            format_text("a failure with at least %d points for the bugs %#x", score, present),
                            &check);
        score = int_at(check.report, "score");
        if (first_score < 0) first_score = score;
        size_t next = 0;
        while (next < hunks.count &&
               !(present >> next & 1 && leads_to(job->subject, &hunks, present, next, &check)))
            next++;
        present &= next < hunks.count ? ~(1U << next) : present - 1;
    }
    free(hunks.items);
    if (score <= first_score) puts("no cure but the last earns any marks");
    return score > first_score ? JOB_PASSED : JOB_FAILED;
}

/* Work done on the CPU, in one thread or on one rank shows only in a case that asks for the method. */
static bool asks_for_method(const json_t *cases) {
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *one = json_array_get(cases, i);
        if (int_at(one, "kernel_bytes") > 0 && int_at(one, "ranks") >= RANKS_FOR_SHARING) return true;
    }
    return false;
}

static JobResult check_parts(const Job *job) {
    const json_t *bugs = manifest_field(job->subject, "bugs");
    Hunks hunks = find_hunks(job->subject);
    const char *fault = NULL;
    if (hunks.count == 0 || hunks.count != json_array_size(bugs))
        fault = format_text("%zu hunks for %zu bugs", hunks.count, json_array_size(bugs));
    for (size_t i = 0; i < json_array_size(bugs); i++)
        if (json_array_size(json_object_get(json_array_get(bugs, i), "hints")) != HINTS)
            fault = format_text("bug %zu needs %d hints", i + 1, HINTS);
    if (!is_file(format_text("%s/../../handouts/%s.md", job->subject, name_of(job->subject))))
        fault = "no handout";
    const char *notes =
        format_text("%s/../../handouts/instructor/%s.md", job->subject, name_of(job->subject));
    if (!is_file(notes) || !strstr(read_file(notes, NULL), format_text("## Bug %zu: ", hunks.count)))
        fault = "no instructor's note for each bug";
    if (!asks_for_method(manifest_field(job->subject, "cases")))
        fault = "no case on 3 or more ranks has kernel_bytes";
    if (fault) puts(fault);
    free(hunks.items);
    return fault ? JOB_FAILED : JOB_PASSED;
}

void add_lab_jobs(Jobs *jobs, const char *lab) {
    const char *title = format_text("labs/%s", name_of(lab));
    LIST_ADD(*jobs, (Job){.name = format_text("%s/parts", title), .run = check_parts, .subject = lab});
    LIST_ADD(*jobs, (Job){.name = format_text("%s/solution", title),
                          .run = check_solution,
                          .subject = lab,
                          .part = solution_folder(lab)});

    char *folder = format_text("%s/answers/%s", kit_path("grader/tests"), name_of(lab));
    struct dirent **entries = NULL;
    for (int i = 0, count = scandir(folder, &entries, NULL, alphasort); i < count; i++) {
        const char *name = entries[i]->d_name;
        if (starts_with(name, "ok-") || starts_with(name, "shortcut-"))
            LIST_ADD(*jobs, (Job){format_text("%s/%s", title, name),
                                  starts_with(name, "ok-") ? check_solution : check_shortcut, lab,
                                  format_text("%s/%s", folder, name), 0});
    }
    int bugs = (int)json_array_size(manifest_field(lab, "bugs"));
    for (int i = 0; i < bugs; i++)
        LIST_ADD(*jobs, (Job){.name = format_text("%s/bug-%d", title, i + 1),
                              .run = check_bug,
                              .subject = lab,
                              .number = i});
    LIST_ADD(*jobs, (Job){.name = format_text("%s/cure", title), .run = check_cure, .subject = lab});
}
