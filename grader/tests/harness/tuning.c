/* The self-check of a tune stage: the plain solution keeps every guard but misses a budget, and the tuned one
 * meets all. Other approaches are patches to the plain solution, in grader/tests/answers/LAB/. A fast-*.patch
 * must meet all; a slow-*.patch must miss the measure on its "Misses:" line, or draw that kind of finding. */
#include "base/fields.h"
#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "tests/harness/job.h"
#include "tests/harness/planting.h"

#include <dirent.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { FULL_SCORE = 100 };

static Outcome tune(const char *lab, const char *source) {
    return CLINIC("check", lab, "--source", source, "--tune");
}

/* With no name, any guard. */
static bool has_missed(const Outcome *check, const char *measure) {
    const json_t *budgets = json_object_get(check->report, "budgets");
    for (size_t i = 0; i < json_array_size(budgets); i++) {
        const json_t *budget = json_array_get(budgets, i);
        bool named =
            measure ? strcmp(text_at(budget, "measure"), measure) == 0 : !int_at(budget, "max_score");
        if (named && json_is_false(json_object_get(budget, "met"))) return true;
    }
    return false;
}

/* The first case's modelled time in kernels, over what the manifest says of the tuned solution. */
static double slowness(const char *lab, const Outcome *check) {
    const json_t *budget = json_array_get(json_object_get(check->report, "budgets"), 0);
    double stated = manifest_read(lab).tune_cases.items[0].tuned.kernels;
    return stated > 0 ? number_at(json_object_get(budget, "modelled"), "kernels_ms") / stated : NAN;
}

static JobResult check_plain(const Job *job) {
    Outcome check = tune(job->subject, lab_solution(job->subject));
    const json_t *first = outcome_first_finding(&check);
    bool in_solution =
        is_file(format_text("%s/%s", lab_solution(job->subject), name_of(text_at(first, "file"))));
    return conclude(check.status == 1 && strcmp(text_at(first, "kind"), "over-budget") == 0 && in_solution &&
                        !has_missed(&check, NULL) && int_at(check.report, "score") == 0 &&
                        !(slowness(job->subject, &check) <= 1),
                    "every guard kept, no points, more time than the tuned solution's, and an over-budget "
                    "finding in the solution",
                    &check);
}

static JobResult expect_fast(const char *lab, const char *source) {
    Outcome check = tune(lab, source);
    return conclude(check.status == 0 && int_at(check.report, "score") == FULL_SCORE,
                    "every budget to be met", &check);
}

static JobResult check_tuned(const Job *job) {
    const double room = 0.25; /* for another compiler */
    Outcome check = tune(job->subject, format_text("%s/tuned", lab_solution(job->subject)));
    return conclude(check.status == 0 && int_at(check.report, "score") == FULL_SCORE &&
                        !(fabs(slowness(job->subject, &check) - 1) > room),
                    "every budget to be met, in about the time that the manifest states", &check);
}

/* `part` is the patch. */
static JobResult check_patch(const Job *job) {
    const char *folder = plant_patch(job->subject, job->part);
    if (starts_with(name_of(job->part), "fast-")) return expect_fast(job->subject, folder);

    const char *missed = patch_says(job->part, "Misses: ");
    Outcome check = tune(job->subject, folder);
    bool as_said =
        has_missed(&check, missed) || strcmp(text_at(outcome_first_finding(&check), "kind"), missed) == 0;
    int most = has_missed(&check, NULL) || !has_missed(&check, missed) ? 0 : FULL_SCORE - 1;
    return conclude(check.status == 1 && as_said && int_at(check.report, "score") <= most &&
                        int_at(check.report, "correctness_score") == FULL_SCORE,
                    format_text("right answers that lose marks for %s", missed), &check);
}

void add_tuning_jobs(Jobs *jobs, const char *lab) {
    if (manifest_read(lab).tune_cases.count == 0) return;
    const char *title = format_text("labs/%s/tune", name_of(lab));
    LIST_ADD(*jobs, (Job){.name = format_text("%s/plain", title), .run = check_plain, .subject = lab});
    LIST_ADD(*jobs, (Job){.name = format_text("%s/tuned", title), .run = check_tuned, .subject = lab});
    char *folder = kit_path(format_text("grader/tests/answers/%s", name_of(lab)));
    struct dirent **entries = NULL;
    for (int i = 0, count = scandir(folder, &entries, NULL, alphasort); i < count; i++)
        if (starts_with(entries[i]->d_name, "fast-") || starts_with(entries[i]->d_name, "slow-"))
            LIST_ADD(*jobs, (Job){format_text("%s/%s", title, entries[i]->d_name), check_patch, lab,
                                  format_text("%s/%s", folder, entries[i]->d_name), 0});
}
