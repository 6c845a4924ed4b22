#include "class/work/plan.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/basics/disk.h"
#include "class/basics/text.h"
#include "class/sandbox/view.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <sys/stat.h>

static const char *version_of(const char *program) {
    Command ask = {0};
    int status = 0;
    Match match;
    WORDS_ADD(&ask.words, program, "--version");
    bool found = pattern_find("^.*[0-9]+\\.[0-9]+.*$", process_capture(ask, &status), &match);
    return found ? valid_text(trimmed(match.group[0])) : "unknown";
}

/* The grader's C files and scripts count only through what was built from them. */
static const char *hash_part(const char *hash, const char *part) {
    const char *path = kit_path(part);
    if (is_folder(path)) {
        Words names = folder_names(path);
        for (size_t i = 0; i < names.count; i++)
            hash = hash_part(hash, format_text("%s/%s", part, names.items[i]));
        return hash;
    }
    if (!is_file(path) || ends_with(part, ".tar.gz") ||
        (starts_with(part, "grader/") && !ends_with(part, ".h")))
        return hash;
    ParcelFile file = parcel_read(format_text("%s %s", hash, part), path);
    hash = hash_parcel(&(Parcel){.items = &file, .count = 1});
    free((char *)file.bytes);
    return hash;
}

static json_t *describe_toolchain(void) {
    const char *hash = "";
    Words parts = kit_parts();
    for (size_t i = 0; i < parts.count; i++) hash = hash_part(hash, parts.items[i]);
    return json_pack("{ss ss ss ss}", "grader", hash, "nvcc", version_of(toolchain()->nvcc), "cc",
                     version_of(toolchain()->cc), "mpiexec", version_of(toolchain()->mpiexec));
}

GradingPlan plan_open(const char *store, Sandbox sandbox) {
    return (GradingPlan){
        .store = store, .sandbox = sandbox, .toolchain = describe_toolchain(), .places = json_object()};
}

char *store_path(const GradingPlan *plan, const char *kind, const char *name) {
    return format_text("%s/%s/%s", plan->store, kind, name);
}

/* A sandbox that root starts reads them as another user. The store's own folder keeps the instructor's mask.
 */
static void keep_readable(const char *folder, const Parcel *files) {
    mode_t mask = umask(022);
    save_folder(folder, files);
    umask(mask);
}

const char *plan_keep_source(const GradingPlan *plan, const Parcel *files) {
    const char *hash = hash_parcel(files);
    keep_readable(store_path(plan, "sources", hash), files);
    return hash;
}

char *version_folder(const GradingPlan *plan, LabVersion version) {
    return format_text("%s/labs/%s/%s", plan->store, version.hash, version.lab);
}

LabVersion plan_keep_lab(const GradingPlan *plan, const char *lab, const Parcel *files, bool tune) {
    LabVersion version = {lab, hash_text(format_text("%s %s", hash_parcel(files), lab)), tune};
    keep_readable(version_folder(plan, version), files);
    return version;
}

const char *plan_add(GradingPlan *plan, LabVersion version, const char *source, bool is_proof) {
    const Sandbox *sandbox = &plan->sandbox;
    const char *key =
        hash_text(format_text("%d %s %d %s %u %d %d %d %s", STORE_FORMAT, version.hash, version.tune, source,
                              sandbox->seed, sandbox->backend, sandbox->walls, sandbox->compile_seconds,
                              json_dumps(plan->toolchain, JSON_SORT_KEYS)));
    if (!json_object_get(plan->places, key)) {
        json_object_set_new(plan->places, key, json_integer((json_int_t)plan->jobs.count));
        LIST_ADD(plan->jobs, (Job){key, source, version, false});
    }
    plan->jobs.items[(size_t)number_at(plan->places, key)].is_proof |= is_proof;
    return key;
}

char *result_path(const GradingPlan *plan, const char *key) {
    return format_text("%s/results/%s.json", plan->store, key);
}

Jobs plan_pending(const GradingPlan *plan, const Jobs *wanted) {
    Jobs left = {0}, pending = {0};
    for (size_t i = 0; i < wanted->count; i++)
        if (!is_file(result_path(plan, wanted->items[i].key))) LIST_ADD(left, wanted->items[i]);
    for (const Job *proof = plan->jobs.items; proof < plan->jobs.items + plan->jobs.count; proof++) {
        bool needed = false;
        for (size_t i = 0; proof->is_proof && i < left.count; i++)
            needed |= same_text(left.items[i].version.hash, proof->version.hash) &&
                      left.items[i].version.tune == proof->version.tune;
        if (needed) LIST_ADD(pending, *proof);
    }
    for (size_t i = 0; i < left.count; i++)
        if (!left.items[i].is_proof) LIST_ADD(pending, left.items[i]);
    return pending;
}

json_t *plan_to_json(const GradingPlan *plan, const Jobs *jobs) {
    const Sandbox *sandbox = &plan->sandbox;
    json_t *list = json_array();
    for (const Job *job = jobs->items; job < jobs->items + jobs->count; job++)
        json_array_append_new(list, json_pack("[ssssbb]", job->key, job->source, job->version.lab,
                                              job->version.hash, job->version.tune, job->is_proof));
    return json_pack("{si ss sO so sb sb sI si so so}", "format", STORE_FORMAT, "store", plan->store,
                     "toolchain", plan->toolchain, "jobs", list, "walled", sandbox->walls != WALLS_NONE,
                     "gpu", sandbox->backend == BACKEND_GPU, "seed", (json_int_t)sandbox->seed,
                     "compile_seconds", sandbox->compile_seconds, "shared", words_to_json(&sandbox->shared),
                     "hidden", words_to_json(&sandbox->hidden));
}

GradingPlan plan_from_json(json_t *json) {
    if (number_at(json, "format") != STORE_FORMAT)
        fail("the plan of work is missing, or is another version's");
    GradingPlan plan = {.store = text_at(json, "store"),
                        .toolchain = json_object_get(json, "toolchain"),
                        .sandbox = {.walls = flag_at(json, "walled") ? WALLS_BUBBLEWRAP : WALLS_NONE,
                                    .backend = flag_at(json, "gpu") ? BACKEND_GPU : BACKEND_SIM,
                                    .seed = (uint32_t)number_at(json, "seed"),
                                    .compile_seconds = (int)number_at(json, "compile_seconds"),
                                    .shared = words_at(json, "shared"),
                                    .hidden = words_at(json, "hidden")}};
    const json_t *jobs = json_object_get(json, "jobs");
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        Job job = {0};
        int tune = 0, is_proof = 0;
        json_unpack(json_array_get(jobs, i), "[ssssbb]", &job.key, &job.source, &job.version.lab,
                    &job.version.hash, &tune, &is_proof);
        job.version.tune = tune;
        job.is_proof = is_proof;
        LIST_ADD(plan.jobs, job);
    }
    return plan;
}
