#include "class/work/exam.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/basics/text.h"
#include "clinic/course/diagnosis.h"
#include "clinic/course/given.h"
#include "clinic/course/starter.h"
#include "clinic/judge/judge.h"
#include "clinic/judge/student_files.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

json_t *private_cases_read(const char *path) {
    json_error_t error;
    json_t *labs = json_loads(readable_text(parcel_read("", path)), JSON_REJECT_DUPLICATES, &error),
           *cases = NULL;
    if (!labs) fail("%s:%d: %s", path, error.line, error.text);
    if (!json_is_object(labs)) fail("%s must look like {\"LAB\": [case, ...]}", path);
    const char *lab = NULL;
    json_object_foreach(labs, lab, cases) {
        if (json_array_size(cases) < 1 || json_array_size(cases) > LAB_POINTS)
            fail("%s: \"%s\" needs a list of 1 to %d cases", path, lab, LAB_POINTS);
        for (size_t i = 0; i < json_array_size(cases); i++) {
            const json_t *one = json_array_get(cases, i);
            if (!*text_at(one, "name") || number_at(one, "points") <= 0)
                fail("%s: case %zu of %s needs a name, and points above 0", path, i + 1, lab);
        }
    }
    return labs;
}

bool lab_has_tune_stage(const char *folder) { return manifest_read(folder).tune_cases.count > 0; }

/* A manifest's points must add up to 100. These are never used: only which cases pass is. */
static json_t *as_in_a_manifest(const json_t *private_cases) {
    json_t *cases = json_deep_copy(private_cases);
    size_t count = json_array_size(cases);
    for (size_t i = 0; i < count; i++)
        json_object_set_new(json_array_get(cases, i), "points",
                            json_integer(i ? 1 : LAB_POINTS + 1 - (json_int_t)count));
    return cases;
}

Parcel private_cases_settle(const char *path, const char *lab_folder, json_t *cases) {
    json_t *counted = as_in_a_manifest(cases);
    Lab lab = {.name = name_of(lab_folder),
               .folder = lab_folder,
               .manifest = manifest_read(lab_folder),
               .cases = manifest_read_cases(lab_folder, path, counted)};
    Parcel files = {0};
    if (!lab.manifest.program) judge_validate_inputs(&lab);
    add_case_files(&files, lab_folder, &lab.cases);
    for (size_t i = 0; i < json_array_size(cases); i++)
        json_object_update_missing(json_array_get(cases, i), json_array_get(counted, i));
    return files;
}

static Checks enter(GradingPlan *plan, const Exam *exam, const char *source, bool is_proof) {
    Checks checks = {.source = source, .key = plan_add(plan, exam->version, source, is_proof)};
    if (exam->private_points.count > 0)
        checks.private_key = plan_add(plan, exam->private_version, source, is_proof);
    return checks;
}

static void plan_proof(GradingPlan *plan, const Exam *exam) {
    const char *lab_folder = exam->starter.folder,
               *folder = format_text("%s%s", lab_solution(lab_folder), exam->version.tune ? "/tuned" : "");
    if (!is_folder(folder)) return;
    const StudentFolder solution = student_folder_on_disk(folder);
    Words names = answer_names(lab_folder, &solution);
    Parcel files = {0};
    for (size_t i = 0; i < names.count; i++) {
        const char *path = format_text("%s/%s", folder, names.items[i]);
        if (!is_file(path)) return;
        LIST_ADD(files, parcel_plain(parcel_read(names.items[i], path)));
    }
    enter(plan, exam, plan_keep_source(plan, &files), true);
}

Exam exam_open(GradingPlan *plan, const char *lab_folder, bool tune) {
    const char *lab = name_of(lab_folder);
    Parcel files = given_files(lab_folder);
    Exam exam = {.name = tune ? format_text("%s-tune", lab) : lab,
                 .starter = starter_open(lab_folder),
                 .diagnosis_form = diagnosis_form(lab_folder),
                 .version = plan_keep_lab(plan, lab, &files, tune)};
    plan_proof(plan, &exam);
    return exam;
}

void exam_add_private_cases(GradingPlan *plan, Exam *exam, const char *path, const json_t *cases) {
    if (!cases) return;
    for (size_t i = 0; i < json_array_size(cases); i++)
        LIST_ADD(exam->private_points, number_at(json_array_get(cases, i), "points"));
    Parcel files = given_with_cases(exam->starter.folder, path, as_in_a_manifest(cases));
    exam->private_version = plan_keep_lab(plan, exam->version.lab, &files, false);
    plan_proof(plan, exam);
}

Checks exam_enter(GradingPlan *plan, const Exam *exam, const char *source) {
    return enter(plan, exam, source, false);
}

static const char *explain(const Result *result) {
    if (!result->exists) return "not graded yet: run the same command again";
    return result->ending.why ? format_text("%s: %s", ending_name(result->ending.kind), result->ending.why)
                              : NULL;
}

Score exam_score(const GradingPlan *plan, const Exam *exam, const Checks *checks) {
    Score score = {.result = result_read(plan, checks->key)};
    score.graded = result_is_settled(&score.result);
    score.why = score.public_why = explain(&score.result);
    double earned = score.result.score, most = LAB_POINTS;
    if (exam->private_points.count > 0) {
        score.private_result = result_read(plan, checks->private_key);
        score.graded &= result_is_settled(&score.private_result);
        if (!score.why && explain(&score.private_result)) {
            score.why = format_text("in the private cases, %s", explain(&score.private_result));
            score.public_why =
                score.graded ? "stopped in the private cases" : "the private cases are not graded yet";
        }
        for (size_t i = 0; i < exam->private_points.count; i++) {
            most += exam->private_points.items[i];
            earned += case_passed(&score.private_result, i) ? exam->private_points.items[i] : 0;
        }
    }
    score.score = LAB_POINTS * earned / most;
    return score;
}

void score_free(Score *score) {
    result_free(&score->result);
    result_free(&score->private_result);
}
