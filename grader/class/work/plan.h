/* The checks that a run needs, and the store that keeps them. Everything in the store is named by a hash of
 * what it depends on and appears by rename, so what is there is finished, and what has not changed is not
 * done again:
 *
 *     sources/HASH/      a submission's files       labs/HASH/LAB/   the lab that it is checked in
 *     results/KEY.json   a check's outcome          caches/KEY/      a lab's given files, compiled
 */
#ifndef CLINIC_CLASS_WORK_PLAN_H
#define CLINIC_CLASS_WORK_PLAN_H

#include "class/sandbox/sandbox.h"
#include "clinic/course/parcel.h"

enum { STORE_FORMAT = 1 };

/* A lab as one kind of check sees it. */
typedef struct {
    const char *lab, *hash;
    bool tune;
} LabVersion;

typedef struct {
    const char *key, *source;
    LabVersion version;
    bool is_proof; /* of the lab's own solution, which must get full marks before any student is judged */
} Job;

typedef LIST(Job) Jobs;

typedef struct {
    const char *store; /* absolute */
    Sandbox sandbox;
    json_t *toolchain; /* versions, and a hash of the grader */
    Jobs jobs;
    json_t *places; /* of the jobs, by their keys */
} GradingPlan;

GradingPlan plan_open(const char *store, Sandbox sandbox);
char *store_path(const GradingPlan *plan, const char *kind, const char *name);

/* Both keep the files in the store. */
const char *plan_keep_source(const GradingPlan *plan, const Parcel *files);
LabVersion plan_keep_lab(const GradingPlan *plan, const char *lab, const Parcel *files, bool tune);
char *version_folder(const GradingPlan *plan, LabVersion version);
/* Returns the job's key. The same check is added only once. */
const char *plan_add(GradingPlan *plan, LabVersion version, const char *source, bool is_proof);

char *result_path(const GradingPlan *plan, const char *key);

/* Of `wanted`, those with no result yet, after the proofs of their labs. */
Jobs plan_pending(const GradingPlan *plan, const Jobs *wanted);

json_t *plan_to_json(const GradingPlan *plan, const Jobs *jobs);
GradingPlan plan_from_json(json_t *json);

#endif
