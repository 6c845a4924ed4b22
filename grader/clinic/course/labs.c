#include "clinic/course/labs.h"

#include "base/text.h"
#include "clinic/course/starter.h"
#include "clinic/judge/lab.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <string.h>

static char *laid_path(const char *lab_folder, const char *name) {
    return format_text("labs/%s/%s", name_of(lab_folder), name);
}

/* By a list of what belongs, since a lab's folder may also hold somebody's cured copy, report or submission.
 */
static bool is_given(const Starter *starter, const char *makefile, const char *name) {
    for (size_t i = 0; i < starter->files.count; i++)
        if (strcmp(starter->files.items[i].name, name) == 0) return false;
    return has_word("Makefile driver.c suite.c bench.cu", name) || ends_with(name, ".h") ||
           ends_with(name, ".cuh") || ends_with(name, ".awk") || has_word(makefile, name);
}

static void withhold_hints(json_t *part, int steps) {
    json_t *hints = json_object_get(part, "hints"), *inner = NULL;
    for (size_t i = (size_t)steps; i < json_array_size(hints); i++)
        json_array_set_new(hints, i, json_string(""));
    for (size_t i = 0; i < json_array_size(part); i++) withhold_hints(json_array_get(part, i), steps);
    const char *key = NULL;
    json_object_foreach(part, key, inner) withhold_hints(inner, steps);
}

static void place_manifest(Placing *placing, const char *lab_folder, int hint_steps) {
    const char *path = format_text("%s/lab.json", lab_folder), *laid = laid_path(lab_folder, "lab.json");
    if (hint_steps >= HINT_STEPS) {
        place_copy(placing, laid, path);
        return;
    }
    json_t *manifest = lab_read_manifest(path);
    withhold_hints(manifest, hint_steps);
    place_text(placing, laid, json_dumps(manifest, JSON_INDENT(2)));
}

void place_given_files(Placing *placing, const char *lab_folder, int hint_steps) {
    Starter starter = starter_open(lab_folder);
    const char *makefile = read_file(format_text("%s/Makefile", lab_folder), NULL);
    if (!makefile) fail("%s has no Makefile", lab_folder);
    Words paths = folder_entries(lab_folder);
    for (size_t i = 0; i < paths.count; i++)
        if (is_given(&starter, makefile, name_of(paths.items[i])))
            place_copy(placing, laid_path(lab_folder, name_of(paths.items[i])), paths.items[i]);
    const char *record = starter_record_path(lab_folder);
    place_copy(placing, laid_path(lab_folder, name_of(record)), record);
    place_manifest(placing, lab_folder, hint_steps);
}

void place_starter(Placing *placing, const char *lab_folder) {
    Starter starter = starter_open(lab_folder);
    for (size_t i = 0; i < starter.files.count; i++)
        place_text(placing, laid_path(lab_folder, starter.files.items[i].name), starter.files.items[i].text);
}
