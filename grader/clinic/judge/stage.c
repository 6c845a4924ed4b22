#include "clinic/judge/stage.h"

#include "clinic/system/trouble.h"

#include <string.h>

/* These cases are large, and slow code must live to be told why it is slow. The steps run out first. */
enum { TUNE_STALL_STEPS = 100000000, TUNE_TOTAL_STEPS = 1000000000, TUNE_SECONDS = 180 };

static void read_budget(Stage *stage, const char *where, json_t *json) {
    Budget budget = {.case_index = stage->lab.cases.count};
    const char *measure = NULL;
    json_t *hints = NULL;
    json_error_t error;
    if (json_unpack_ex(json, &error, JSON_STRICT, "{ss sI s?i s?o}", "measure", &measure, "limit",
                       &budget.limit, "points", &budget.points, "hints", &hints) != 0)
        fail("%s: %s", where, error.text);
    if (hints && json_unpack(hints, "[sss!]", &budget.hints[0], &budget.hints[1], &budget.hints[2]) != 0)
        fail("%s: \"hints\" must list %d texts", where, BUDGET_HINTS);
    budget.measure = measure_named(measure);
    if (!budget.measure)
        fail("%s: there is no measure \"%s\". The measures are: %s", where, measure, measure_names());
    if (budget.limit < 0 || budget.points < 0 || budget.points > LAB_POINTS)
        fail("%s needs a limit of 0 or more, and 0 to %d points", where, LAB_POINTS);
    LIST_ADD(stage->budgets, budget);
}

static void read_case(Stage *stage, const char *where, json_t *json) {
    LabCase one = {.seconds = TUNE_SECONDS};
    json_t *budgets = NULL, *settings = NULL;
    json_int_t float_operations = 0;
    json_error_t error;
    if (json_unpack_ex(json, &error, JSON_STRICT, "{ss si so sI s?I s?o so}", "name", &one.name, "ranks",
                       &one.ranks, "input", &one.input, "kernel_bytes", &one.kernel_bytes, "float_operations",
                       &float_operations, "settings", &settings, "budgets", &budgets) != 0)
        fail("%s: %s", where, error.text);
    if (one.kernel_bytes < 1 || float_operations < 0)
        fail("%s needs a positive \"kernel_bytes\", and no negative \"float_operations\"", where);
    if (json_array_size(budgets) == 0) fail("%s: \"budgets\" must list at least one", where);
    one.operations = float_operations;
    lab_settle_case(&stage->lab, &one, settings, where);
    one.settings.profile = true;
    one.settings.stall_steps = TUNE_STALL_STEPS;
    one.settings.total_steps = TUNE_TOTAL_STEPS;
    for (size_t i = 0; i < json_array_size(budgets); i++)
        read_budget(stage, format_text("%s, budget %zu", where, i + 1), json_array_get(budgets, i));
    LIST_ADD(stage->float_operations, float_operations);
    LIST_ADD(stage->lab.cases, one);
}

Stage stage_open(const Lab *lab) {
    if (!lab->tune) fail("%s has no tune stage. handouts/tuning.md lists the labs that have one", lab->name);
    const char *path = format_text("%s/lab.json", lab->folder);
    if (json_array_size(lab->tune) == 0) fail("%s: \"tune\" must list at least one case", path);
    Stage stage = {.lab = *lab};
    memset(&stage.lab.cases, 0, sizeof stage.lab.cases);
    for (size_t i = 0; i < json_array_size(lab->tune); i++)
        read_case(&stage, format_text("%s: tune case %zu", path, i + 1), json_array_get(lab->tune, i));
    int points = 0;
    for (size_t i = 0; i < stage.budgets.count; i++) points += stage.budgets.items[i].points;
    if (points != LAB_POINTS) fail("%s: the budgets' points add up to %d, not %d", path, points, LAB_POINTS);
    return stage;
}
