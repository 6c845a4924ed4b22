#include "clinic/exec/session.h"

#include "base/fields.h"
#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

const char *stand_in_path(const char *name) {
    return format_text("%s/%s", kit_path("build/lib/stand-ins/bin"), name);
}

static void save(const char *folder, const char *name, json_t *json) {
    const char *text = json_dumps(json, 0);
    replace_file(format_text("%s/%s", folder, name), text, strlen(text));
}

/* Makefiles find the toolkit by these three variables, or else by PATH. */
Words session_begin(const char *folder, ExecOptions options) {
    const char *bin = folder_of(stand_in_path("nvcc")), *path = getenv("PATH");
    if (!is_file(stand_in_path("nvcc")))
        fail("%s is missing. Build the kit again: %s", bin, toolchain_setup_command());
    if (strchr(bin, ':'))
        fail("a folder with a colon in its name cannot be on PATH. Move the kit from %s", kit_path(""));
    save(folder, "options",
         json_pack("{si si si sb}", "devices", options.devices, "seconds", options.seconds, "mebibytes",
                   options.mebibytes, "plain_mpi", options.plain_mpi));
    Words variables = {0};
    WORDS_ADD(&variables, format_text("PATH=%s:%s", bin, path ? path : "/usr/bin:/bin"),
              format_text(EXEC_FOLDER_VARIABLE "=%s", folder),
              format_text(EXEC_LAUNCHER_VARIABLE "=%s", stand_in_path("mpiexec")),
              format_text("CUDA_HOME=%s", folder_of(bin)), format_text("CUDA_PATH=%s", folder_of(bin)),
              format_text("MPI_HOME=%s", folder_of(bin)), "CUDA_VISIBLE_DEVICES", "CUDACXX", "CUDAHOSTCXX",
              "CC", "CXX");
    return variables;
}

ExecOptions session_options(void) {
    const char *folder = getenv(EXEC_FOLDER_VARIABLE);
    const json_t *json = folder ? json_load_file(format_text("%s/options", folder), 0, NULL) : NULL;
    return (ExecOptions){int_at(json, "devices"), int_at(json, "seconds"), int_at(json, "mebibytes"),
                         flag_at(json, "plain_mpi")};
}

static json_t *findings_to_json(const Findings *findings) {
    json_t *list = json_array();
    for (size_t i = 0; i < findings->count; i++)
        json_array_append_new(list, finding_to_json(&findings->items[i]));
    return list;
}

/* The names sort by time. */
bool session_add(const ExecResults *results) {
    const char *folder = getenv(EXEC_FOLDER_VARIABLE);
    if (!folder || !is_folder(folder)) return false;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    json_t *kernels = json_array();
    for (size_t i = 0; i < results->kernels.count; i++)
        json_array_append_new(kernels, kernel_costs_to_json(&results->kernels.items[i]));
    save(folder, format_text("%012lld.%09ld-%d.json", (long long)now.tv_sec, now.tv_nsec, (int)getpid()),
         json_pack("{so so so}", "findings", findings_to_json(&results->findings), "warnings",
                   findings_to_json(&results->warnings), "kernels", kernels));
    return true;
}

static void merge_findings(Findings *findings, const json_t *list) {
    Finding finding;
    for (size_t i = 0; i < json_array_size(list); i++)
        if (finding_from_json(json_array_get(list, i), &finding)) findings_merge(findings, &finding);
}

ExecResults session_results(const char *folder) {
    ExecResults results = {0};
    Words paths = folder_entries(folder);
    for (size_t i = 0; i < paths.count; i++) {
        if (!ends_with(paths.items[i], ".json")) continue;
        const json_t *json = json_load_file(paths.items[i], 0, NULL),
                     *kernels = json_object_get(json, "kernels");
        results.launches++;
        merge_findings(&results.findings, json_object_get(json, "findings"));
        merge_findings(&results.warnings, json_object_get(json, "warnings"));
        for (size_t j = 0; j < json_array_size(kernels); j++) {
            KernelCosts kernel = kernel_costs_from_json(json_array_get(kernels, j));
            kernels_add(&results.kernels, &kernel);
        }
    }
    return results;
}
