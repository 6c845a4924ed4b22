/* The JSON report, which scripts rely on: keys may be added, but none is renamed or removed. */
#ifndef CLINIC_REPORT_JSON_H
#define CLINIC_REPORT_JSON_H

#include "clinic/judge/tuning.h"

/* What `run` and `check` have in common. */
json_t *report_json(Backend backend, const Findings *findings, const Findings *warnings,
                    const Kernels *kernels);
json_t *report_verdict_json(const Verdict *verdict);
/* The verdict's report, with the tune score for its score, and with the budgets and the lines' costs. */
json_t *report_tuning_json(const Tuning *tuning);
/* Adds the run's counters, and its lines' if they were counted. */
void report_add_profile(json_t *report, const Profile *profile);
void report_write_json(const char *path, const json_t *report);

#endif
