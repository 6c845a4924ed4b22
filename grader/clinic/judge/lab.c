#include "clinic/judge/lab.h"

#include "base/text.h"
#include "clinic/judge/conditions.h"
#include "clinic/judge/student_files.h"
#include "clinic/launch/launch.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <glob.h>
#include <string.h>

enum { MANIFEST_FORMAT = 1, FEWEST_SHARING_RANKS = 3 };

static Words paths_matching(const char *folder, const char *ending) {
    /* The folder's own name must not be read as a pattern. */
    char *escaped = allocate(2 * strlen(folder) + 1, 1);
    for (char *to = escaped; *folder; *to++ = *folder++)
        if (strchr("\\*?[", *folder)) *to++ = '\\';
    glob_t found = {0};
    glob(format_text("%s/%s", escaped, ending), 0, NULL, &found);
    Words paths = {0};
    for (size_t i = 0; i < found.gl_pathc; i++) WORDS_ADD(&paths, real_path(found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

const char *lab_find_folder(const char *name) {
    bool is_path = strchr(name, '/') || strcmp(name, ".") == 0;
    const char *folder = is_path ? name : format_text("%s/%s", kit_path("labs"), name);
    if (is_file(format_text("%s/lab.json", folder))) return real_path(folder);
    Words manifests = paths_matching(kit_path("labs"), "*/lab.json");
    const char *names = "";
    for (size_t i = 0; i < manifests.count; i++)
        names = joined(names, ", ", name_of(folder_of(manifests.items[i])));
    fail("there is no lab \"%s\". The labs are: %s", name, names);
}

char *lab_counterpart(const char *lab_folder, const char *kit_folder) {
    const char *home = folder_of(folder_of(lab_folder));
    if (is_file(format_text("%s/" LAYOUT_RECORD, home))) home = kit_path("");
    return format_text("%s/%s/%s", home, kit_folder, name_of(lab_folder));
}

json_t *lab_read_manifest(const char *path) {
    const char *text = read_file(path, NULL);
    if (!text) fail("cannot read %s", path);
    json_error_t error;
    json_t *manifest = json_loads(after_byte_order_mark(text), JSON_REJECT_DUPLICATES, &error);
    if (!manifest) fail("%s:%d: %s", path, error.line, error.text);
    if (json_integer_value(json_object_get(manifest, "format")) != MANIFEST_FORMAT)
        fail("%s: this clinic reads manifests with \"format\": %d only", path, MANIFEST_FORMAT);
    return manifest;
}

void lab_settle_case(const Lab *lab, LabCase *lab_case, json_t *settings, const char *where) {
    where = lab_case->where = format_text("%s (\"%s\")", where, lab_case->name);
    if (lab_case->ranks < 1 || lab_case->ranks > MOST_RANKS)
        fail("%s needs 1 to %d ranks", where, MOST_RANKS);
    if (!json_is_object(lab_case->input)) fail("%s: \"input\" must be an object, in braces", where);
    if (settings && !json_is_object(settings)) fail("%s: \"settings\" must be an object, in braces", where);
    if (lab_case->kernel_bytes < 0 || lab_case->operations < 0 || lab_case->thread_operations < 0)
        fail("%s: \"kernel_bytes\" and the counts of operations cannot be negative", where);
    if (lab_case->kernel_bytes == 0 && (lab_case->operations || lab_case->thread_operations))
        fail("%s: a count of operations needs \"kernel_bytes\" beside it", where);
    json_t *both = json_object();
    json_object_update(both, lab->settings);
    json_object_update(both, settings);
    const char *fault = read_case_settings(both, lab_case);
    if (fault) fail("%s: %s", where, fault);
}

void lab_read_cases(Lab *lab, const char *path, const json_t *cases) {
    int points = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const char *where = format_text("%s: case %zu", path, i + 1);
        LabCase one = {0};
        json_t *settings = NULL;
        json_error_t error;
        if (json_unpack_ex(json_array_get(cases, i), &error, JSON_STRICT, "{ss si si so s?I s?I s?I s?o}",
                           "name", &one.name, "ranks", &one.ranks, "points", &one.points, "input", &one.input,
                           "kernel_bytes", &one.kernel_bytes, "operations", &one.operations,
                           "thread_operations", &one.thread_operations, "settings", &settings) != 0)
            fail("%s: %s", where, error.text);
        if (one.points < 1 || one.points > LAB_POINTS) fail("%s needs 1 to %d points", where, LAB_POINTS);
        lab_settle_case(lab, &one, settings, where);
        points += one.points;
        LIST_ADD(lab->cases, one);
    }
    if (points != LAB_POINTS) fail("%s: the cases' points add up to %d, not %d", path, points, LAB_POINTS);
}

static void choose_sharing_cases(Lab *lab, json_int_t sharing_bytes) {
    LabCase *largest = NULL;
    for (LabCase *one = lab->cases.items; one < lab->cases.items + lab->cases.count; one++) {
        if (one->ranks < FEWEST_SHARING_RANKS || one->kernel_bytes == 0) continue;
        if (sharing_bytes > 0 && one->kernel_bytes >= sharing_bytes) one->sharing = SHARING_BY_STUDENT;
        if (!largest || one->kernel_bytes > largest->kernel_bytes) largest = one;
    }
    if (largest && sharing_bytes <= 0) largest->sharing = SHARING_BY_DRIVER;
}

/* An author may keep notes under keys of their own, but one that starts like ours is a slip of the pen. */
static void refuse_misspelt_keys(const char *path, json_t *manifest) {
    enum { TELLING_LETTERS = 3 };
    static const char *const known[] = {"format", "title", "files", "settings",
                                        "cases",  "bugs",  "tune",  "sharing_bytes"};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(manifest, key, value) {
        for (size_t i = 0; i < COUNT_OF(known); i++)
            if (strncasecmp(key, known[i], TELLING_LETTERS) == 0 && !json_object_get(manifest, known[i]))
                fail("%s: nothing reads the key \"%s\". Did you mean \"%s\"?", path, key, known[i]);
    }
}

Lab lab_open(const char *name, const char *source) {
    Lab lab = {.folder = lab_find_folder(name)};
    lab.name = name_of(lab.folder);
    const char *path = format_text("%s/lab.json", lab.folder);
    json_t *manifest = lab_read_manifest(path), *files = NULL, *cases = NULL;
    refuse_misspelt_keys(path, manifest);
    json_int_t sharing_bytes = 0;
    json_error_t error;
    if (json_unpack_ex(manifest, &error, 0, "{ss so so s?o s?o s?I}", "title", &lab.title, "files", &files,
                       "cases", &cases, "settings", &lab.settings, "tune", &lab.tune, "sharing_bytes",
                       &sharing_bytes) != 0)
        fail("%s: %s", path, error.text);
    if (lab.settings && !json_is_object(lab.settings))
        fail("%s: \"settings\" must be an object, in braces", path);
    lab_read_cases(&lab, path, cases);
    choose_sharing_cases(&lab, sharing_bytes);

    Words named = {0};
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *file_name = json_string_value(json_array_get(files, i));
        if (!file_name) fail("%s: \"files\" must hold names", path);
        WORDS_ADD(&named, file_name);
    }
    if (named.count == 0) fail("%s: \"files\" names no file", path);
    StudentFiles found = student_files_find(lab.folder, &named, source);
    lab.student_files = found.all;
    lab.student_sources = found.compiled;
    lab.has_extra_files = found.all.count > named.count;
    return lab;
}

Build lab_build(const Lab *lab, Backend backend) {
    Build build = {.backend = backend, .student_files = lab->student_files};
    words_extend(&build.sources, &lab->student_sources);
    WORDS_ADD(&build.sources, format_text("%s/driver.c", lab->folder));
    Words common = paths_matching(kit_path("common"), "*.c");
    words_extend(&build.sources, &common);
    WORDS_ADD(&build.flags, "-I", lab->folder, "-I", kit_path("common"));
    /* So that a header is found in another folder just as it was in the lab's own. */
    if (lab->has_extra_files) WORDS_ADD(&build.flags, "-I", folder_of(lab->student_files.items[0]));
    return build;
}
