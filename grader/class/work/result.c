#include "class/work/result.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/basics/disk.h"

#include <stdlib.h>

static const char *const wall_names[] = {[WALLS_BUBBLEWRAP] = "bubblewrap",
                                         [WALLS_USER] = "user",
                                         [WALLS_NONE] = "none",
                                         [WALLS_LANDLOCK] = "landlock"};

void result_save(const GradingPlan *plan, const Job *job, const Ending *ending) {
    json_t *result = json_pack("{si ss sb sI ss ss sO ss}", "format", STORE_FORMAT, "lab", job->version.lab,
                               "tune", job->version.tune, "seed", (json_int_t)plan->sandbox.seed, "source",
                               job->source, "backend", backend_name(plan->sandbox.backend), "toolchain",
                               plan->toolchain, "sandbox", wall_names[plan->sandbox.walls]);
    json_object_update_new(result, ending_to_json(ending));
    save_json(result_path(plan, job->key), result);
    json_decref(result);
}

static ScoredPart case_from(const json_t *json) {
    return (ScoredPart){.name = text_at(json, "name"),
                        .message = text_at(json, "message"),
                        .ranks = int_at(json, "ranks"),
                        .passed = flag_at(json, "passed"),
                        .score = number_at(json, "score"),
                        .max_score = number_at(json, "max_score")};
}

static ScoredPart budget_from(const json_t *json) {
    return (ScoredPart){
        .name = format_text("%s: %s", text_at(json, "case"), text_at(json, "measure")),
        .message = format_text("spent %.0f of %.0f", number_at(json, "spent"), number_at(json, "limit")),
        .passed = flag_at(json, "met"),
        .score = number_at(json, "score"),
        .max_score = number_at(json, "max_score")};
}

static void read_report(Result *result, const json_t *report) {
    size_t i = 0;
    json_t *item = NULL;
    result->score = number_at(report, "score");
    json_array_foreach(json_object_get(report, "cases"), i, item) LIST_ADD(result->cases, case_from(item));
    json_array_foreach(json_object_get(report, "budgets"), i, item)
        LIST_ADD(result->budgets, budget_from(item));
    json_array_foreach(json_object_get(report, "findings"), i, item) {
        Finding finding = {0};
        if (finding_from_json(item, &finding)) LIST_ADD(result->findings, finding);
    }
}

Result result_read(const GradingPlan *plan, const char *key) {
    char *path = result_path(plan, key);
    Result result = {.json = json_load_file(path, 0, NULL)};
    free(path);
    result.exists = int_at(result.json, "format") == STORE_FORMAT;
    if (!result.exists) return result;
    result.ending = ending_from_json(result.json);
    result.seed = (uint32_t)count_at(result.json, "seed");
    read_report(&result, result.ending.report);
    return result;
}

void result_free(Result *result) {
    json_decref(result->json);
    free(result->cases.items);
    free(result->budgets.items);
    free(result->findings.items);
    *result = (Result){0};
}

void result_drop_fault(const GradingPlan *plan, const char *key) {
    Result result = result_read(plan, key);
    if (!result_is_settled(&result)) remove(result_path(plan, key));
    result_free(&result);
}

bool result_is_settled(const Result *result) { return result->ending.kind != ENDED_IN_FAULT; }

const ScoredParts *result_parts(const Result *result) {
    return json_object_get(result->ending.report, "budgets") ? &result->budgets : &result->cases;
}

bool case_passed(const Result *result, size_t index) {
    return index < result->cases.count && result->cases.items[index].passed;
}
