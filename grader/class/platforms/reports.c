#include "class/platforms/reports.h"

#include "base/fields.h"
#include "base/text.h"
#include "clinic/judge/manifest.h"

/* Classroom's travel in an environment variable. */
enum { LONGEST_MESSAGE = 300, LONGEST_OUTPUT = 20000 };

static bool is_graded(const json_t *results) {
    return !json_is_false(json_object_get(json_object_get(results, "extra_data"), "graded"));
}
static bool has_passed(const json_t *test) { return same_text(text_at(test, "status"), "passed"); }
static json_t *clipped(const char *text, int most) {
    return json_lenient_string(format_text("%.*s", most, text));
}

/* Those that carry points or guard them, which the written diagnosis does not. */
static json_t *scored_tests(const json_t *results) {
    json_t *scored = json_array(), *test = NULL;
    size_t i = 0;
    json_array_foreach(json_object_get(results, "tests"), i, test) {
        if (json_object_get(test, "max_score")) json_array_append(scored, test);
    }
    return scored;
}

static double tune_score(const json_t *results) {
    double sum = 0;
    json_t *test = NULL;
    size_t i = 0;
    json_array_foreach(json_object_get(results, "tests"), i, test) sum +=
        json_object_get(test, "tags") ? number_at(test, "score") : 0;
    return sum;
}

static double most_points(const json_t *results) {
    return flag_at(results, "tune") ? 2 * LAB_POINTS : LAB_POINTS;
}

const char *report_for_gradescope(const json_t *results) {
    json_t *own = json_deep_copy(results);
    json_object_del(own, "tune");
    return json_dumps(own, JSON_INDENT(1));
}

/* As classroom-resources/autograding-grading-reporter reads it. It prints the message of an "error". */
const char *report_for_classroom(const json_t *results) {
    json_t *scored = scored_tests(results), *tests = json_array(), *test = NULL;
    size_t i = 0;
    json_array_foreach(scored, i, test) json_array_append_new(
        tests, json_pack("{si ss ss sf so}", "line_no", 0, "name", text_at(test, "name"), "status",
                         has_passed(test) ? "pass" : "fail", "score", number_at(test, "score"), "message",
                         clipped(text_at(test, "output"), LONGEST_MESSAGE)));
    bool passed = number_at(results, "score") >= most_points(results);
    if (!passed)
        json_array_append_new(tests, json_pack("{ss ss si so}", "name", "what to look at", "status", "error",
                                               "score", 0, "message",
                                               clipped(text_at(results, "output"), LONGEST_OUTPUT)));
    return json_dumps(json_pack("{si ss sf so}", "version", 1, "status",
                                !is_graded(results) ? "error"
                                : passed            ? "pass"
                                                    : "fail",
                                "max_score", is_graded(results) ? most_points(results) : 0, "tests", tests),
                      JSON_COMPACT);
}

/* Autolab takes the last line for the scores, so that line is always ours. Without scores it records none. */
const char *report_for_autolab(const json_t *results) {
    const char *text = text_at(results, "output");
    json_t *scored = scored_tests(results), *test = NULL;
    size_t i = 0;
    json_array_foreach(scored, i, test) text =
        format_text("%s\n%s  %s  %s", text, has_passed(test) ? "pass" : "FAIL", text_at(test, "name"),
                    text_at(test, "output"));
    json_t *scores = json_pack("{sf}", "Correctness", number_at(results, "score") - tune_score(results));
    if (flag_at(results, "tune")) json_object_set_new(scores, "Speed", json_real(tune_score(results)));
    return format_text("%s\n\n%s\n", text,
                       is_graded(results)
                           ? json_dumps(json_pack("{so}", "scores", scores), JSON_REAL_PRECISION(6))
                           : "There is no score.");
}

/* What is not gradable costs the student no attempt. */
const char *report_for_prairielearn(const json_t *results) {
    json_t *scored = scored_tests(results), *tests = json_array(), *test = NULL;
    size_t i = 0;
    json_array_foreach(scored, i, test) json_array_append_new(
        tests, json_pack("{ss sf sf ss}", "name", text_at(test, "name"), "points", number_at(test, "score"),
                         "max_points", number_at(test, "max_score"), "message", text_at(test, "output")));
    if (!is_graded(results) || !json_array_size(tests))
        return json_dumps(json_pack("{sb ss}", "gradable", false, "message", text_at(results, "output")),
                          JSON_INDENT(1));
    return json_dumps(json_pack("{sb sf ss so}", "gradable", true, "score",
                                number_at(results, "score") / most_points(results), "output",
                                text_at(results, "output"), "tests", tests),
                      JSON_INDENT(1));
}
