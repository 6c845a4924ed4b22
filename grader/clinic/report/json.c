#include "clinic/report/json.h"

#include "base/fields.h"
#include "clinic/report/terminal.h"
#include "clinic/system/files.h"

#include <stdlib.h>
#include <string.h>

enum { REPORT_FORMAT = 1 };

static void shorten(Place *place) {
    if (place->file) place->file = short_path(place->file);
}

static json_t *findings_json(const Findings *findings) {
    json_t *list = json_array();
    for (size_t i = 0; i < findings->count; i++) {
        Finding finding = findings->items[i];
        shorten(&finding.place);
        for (int j = 0; j < finding.related_count; j++) shorten(&finding.related[j].place);
        json_array_append_new(list, finding_to_json(&finding));
    }
    return list;
}

json_t *report_json(Backend backend, const Findings *findings, const Findings *warnings,
                    const Kernels *kernels) {
    json_t *costs = json_array();
    for (size_t i = 0; i < kernels->count; i++)
        json_array_append_new(costs, kernel_costs_to_json(&kernels->items[i]));
    return json_pack("{si ss so so so}", "format", REPORT_FORMAT, "backend", backend_name(backend),
                     "findings", findings_json(findings), "warnings", findings_json(warnings), "kernels",
                     costs);
}

void report_add_profile(json_t *report, const Profile *profile) {
    Profile shown = {0};
    profile_add(&shown, profile);
    for (size_t i = 0; i < shown.lines.count; i++) shorten(&shown.lines.items[i].place);
    json_object_update_new(report, profile_to_json(&shown));
    free(shown.lines.items);
}

json_t *report_verdict_json(const Verdict *verdict) {
    Profile profile = {0};
    json_t *cases = json_array();
    for (size_t i = 0; i < verdict->lab->cases.count; i++) {
        const LabCase *lab_case = &verdict->lab->cases.items[i];
        profile_add(&profile, &verdict->cases[i].profile);
        bool passed = verdict->cases[i].passed;
        json_array_append_new(cases, json_pack("{ss si sb si si so}", "name", lab_case->name, "ranks",
                                               lab_case->ranks, "passed", passed, "score",
                                               passed ? lab_case->points : 0, "max_score", lab_case->points,
                                               "message", json_lenient_string(verdict_reason(verdict, i))));
    }
    json_t *report = report_json(verdict->backend, &verdict->findings, &verdict->warnings, &verdict->kernels);
    json_object_update_new(report,
                           json_pack("{so sI si si so}", "lab", json_lenient_string(verdict->lab->name),
                                     "seed", (json_int_t)verdict->seed, "score", verdict->score, "max_score",
                                     LAB_POINTS, "cases", cases));
    if (verdict->backend == BACKEND_SIM) report_add_profile(report, &profile);
    return report;
}

json_t *report_tuning_json(const Tuning *tuning) {
    json_t *report = report_verdict_json(&tuning->verdict), *budgets = json_array();
    for (size_t i = 0; i < tuning->spendings.count; i++) {
        const Spending *spending = &tuning->spendings.items[i];
        json_array_append_new(
            budgets,
            json_pack("{so ss ss sI sI sb si si}", "modelled", elapsed_to_json(&spending->elapsed), "case",
                      spending->lab_case->name, "measure", spending->budget->measure->name, "spent",
                      (json_int_t)spending->spent, "limit", spending->budget->limit, "met", spending->met,
                      "score", spending->score, "max_score", spending->budget->points));
    }
    json_object_update_new(report, json_pack("{si si so}", "score", tuning->score, "correctness_score",
                                             tuning->verdict.score, "budgets", budgets));
    if (tuning->spendings.count) report_add_profile(report, &tuning->profile);
    return report;
}

void report_write_json(const char *path, const json_t *report) {
    char *json = json_dumps(report, JSON_INDENT(2)), *text = format_text("%s\n", json);
    write_file(path, text, strlen(text));
    free(text);
    free(json);
}
