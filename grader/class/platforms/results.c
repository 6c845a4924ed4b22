#include "class/platforms/results.h"

#include "base/fields.h"
#include "class/basics/text.h"
#include "clinic/judge/lab.h"
#include "clinic/report/terminal.h"
#include "clinic/system/scratch.h"

enum { MOST_FINDINGS = 3 };

json_t *results_without_work(const char *why) {
    return json_pack("{si ss ss}", "score", 0, "output",
                     format_text("%s\nHand in the zip that `make submit` writes.", why), "output_format",
                     "text");
}

json_t *results_start(const char *note, const char *diagnosis) {
    json_t *tests = json_array();
    if (diagnosis)
        json_array_append_new(tests,
                              json_pack("{ss ss}", "name", "Your written diagnosis", "output", diagnosis));
    return json_pack("{sf ss ss ss ss so}", "score", 0.0, "output", note ? format_text("%s\n", note) : "",
                     "output_format", "text", "test_output_format", "text", "test_name_format", "text",
                     "tests", tests);
}

/* A finding's line is read from the file that it names, which a student can choose. So only theirs are kept.
 */
static void keep_own_place(Place *place, const Parcel *files, const char *folder) {
    bool own = place->file && parcel_find(files, place->file);
    *place =
        own ? (Place){format_text("%s/%s", folder, place->file), place->line, place->column} : (Place){0};
}

static const char *describe_findings(const Findings *findings, const Parcel *files) {
    const char *folder = scratch_folder("shown");
    parcel_write_folder(files, folder);
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) out_of_memory();
    for (size_t i = 0; i < findings->count && i < MOST_FINDINGS; i++) {
        Finding finding = findings->items[i];
        keep_own_place(&finding.place, files, folder);
        for (int j = 0; j < finding.related_count; j++)
            keep_own_place(&finding.related[j].place, files, folder);
        print_finding(stream, &finding);
        fputc('\n', stream);
    }
    fclose(stream);
    return valid_text(text);
}

static void add_test(json_t *results, const char *name, bool passed, double score, double most,
                     const char *output, const char *visibility) {
    json_t *tests = json_object_get(results, "tests");
    json_array_append_new(tests, json_pack("{ss ss sf sf ss ss ss}", "name", name, "number",
                                           format_text("%zu", json_array_size(tests) + 1), "score", score,
                                           "max_score", most, "status", passed ? "passed" : "failed",
                                           "output", output, "visibility", visibility));
}

static void add_output(json_t *results, const char *text) {
    json_object_set_new(results, "output",
                        json_lenient_string(format_text("%s%s", text_at(results, "output"), text)));
}

static void add_fault(json_t *results, const char *name, double most, const char *why) {
    add_test(results, name, false, 0, most, why, "visible");
    add_output(results,
               format_text("This is not your mark, since some of your work was not graded: %s\nIf that "
                           "is nothing you can mend, please tell your instructor.\n",
                           why));
    json_object_set_new(results, "extra_data", json_pack("{sb}", "graded", false));
}

json_t *results_of_fault(const char *why) {
    json_t *results = results_start(NULL, NULL);
    add_fault(results, "not graded", LAB_POINTS, why);
    return results;
}

void results_add(json_t *results, const Exam *exam, const Score *score, const Parcel *files) {
    const Result *result = &score->result;
    size_t tests_before = json_array_size(json_object_get(results, "tests"));
    double all_points = LAB_POINTS;
    for (size_t i = 0; i < exam->private_points.count; i++) all_points += exam->private_points.items[i];
    double scale = LAB_POINTS / all_points;
    if (!result_is_settled(result))
        add_fault(results, exam->version.tune ? "tune: not graded" : "not graded", scale * LAB_POINTS,
                  result->exists ? result->ending.why : "the grader stopped before this check");
    else if (!score->graded)
        add_fault(results, "private cases: not graded", 0, "the check of the private cases did not finish");
    const ScoredParts *parts = result_parts(result);
    for (const ScoredPart *part = parts->items; part < parts->items + parts->count; part++)
        add_test(results, format_text("%s%s", exam->version.tune ? "tune: " : "", part->name), part->passed,
                 scale * part->score, scale * part->max_score, part->message, "visible");
    json_t *tests = json_object_get(results, "tests");
    for (size_t i = tests_before; exam->version.tune && i < json_array_size(tests); i++)
        json_object_set_new(json_array_get(tests, i), "tags", json_pack("[s]", "tune"));
    for (size_t i = 0; i < exam->private_points.count; i++) {
        double points = scale * exam->private_points.items[i];
        bool passed = case_passed(&score->private_result, i);
        add_test(results, format_text("private case %zu", i + 1), passed, passed ? points : 0, points, "",
                 "after_published");
    }
    if (result_is_settled(result))
        add_output(results, format_text("%s%sTo replay this: make %s SEED=%u\n",
                                        result->ending.why ? format_text("%s\n", result->ending.why) : "",
                                        describe_findings(&result->findings, files),
                                        exam->version.tune ? "tune" : "check", result->seed));
    json_object_set_new(results, "score", json_real(number_at(results, "score") + score->score));
}
