#include "clinic/course/given.h"

#include "base/text.h"
#include "clinic/build/outline.h"
#include "clinic/build/toolchain.h"
#include "clinic/course/starter.h"
#include "clinic/judge/lab.h"
#include "clinic/judge/program_suite.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/scratch.h"
#include "clinic/system/trouble.h"

#include <string.h>

Parcel starter_files(const char *lab_folder) {
    Starter starter = starter_open(lab_folder);
    Parcel files = {0};
    for (const StarterFile *file = starter.files.items; file < starter.files.items + starter.files.count;
         file++)
        LIST_ADD(files, parcel_text(file->name, file->text));
    return files;
}

/* Labs that were laid out from an installed kit have their originals there. A release has them in .given, and
 * so has a folder with an instructor's own labs. */
static const char *original_path(const char *folder, const char *name) {
    const char *in_kit = path_within(folder, kit_path("")),
               *beside = format_text("%s/" ORIGINALS_FOLDER "/labs/%s", folder_of(folder_of(folder)),
                                     name_of(folder));
    if (in_kit) return format_text("%s/%s/%s", kit_path(ORIGINALS_FOLDER), in_kit, name);
    if (is_folder(beside)) return format_text("%s/%s", beside, name);
    bool is_laid_out = is_file(format_text("%s/" STARTER_RECORD, folder));
    return kit_is_installed() && is_laid_out
               ? format_text("%s/%s/%s", kit_path("labs"), name_of(folder), name)
               : "";
}

/* What was handed out under that name. It has no bytes if there is no record of it. */
static ParcelFile read_original(const char *folder, const char *name) {
    ParcelFile file = {.name = name};
    file.bytes = read_plain_file(original_path(folder, name), &file.size);
    if (file.bytes || !find_program("git")) return file;
    Command show = {
        .folder = folder, .output = format_text("%s/file", scratch_folder("git")), .errors = "/dev/null"};
    WORDS_ADD(&show.words, "git", "show", format_text("HEAD:./%s", name));
    if (process_run(&show) == 0) file.bytes = read_plain_file(show.output, &file.size);
    return file;
}

static ParcelFile read_plain(const char *name, const char *path) {
    ParcelFile file = {.name = name};
    file.bytes = read_plain_file(path, &file.size);
    if (!file.bytes) fail("cannot read %s", path);
    return file;
}

/* The original, if there is one. */
static ParcelFile read_given(const char *folder, const char *name, Words *changed) {
    const char *path = format_text("%s/%s", folder, name);
    ParcelFile file = read_plain(name, path), given = read_original(folder, name);
    if (!given.bytes) return file;
    /* A manifest may differ by no fault of the student's: hints can be withheld from it. */
    if ((given.size != file.size || memcmp(given.bytes, file.bytes, file.size) != 0) &&
        strcmp(name, "lab.json") != 0)
        WORDS_ADD(changed, path);
    return given;
}

/* As the compiler does, it looks beside the including file, and then at the top. */
static void add_included(Parcel *given, ParcelFile file, const char *lab_folder) {
    Words names = is_source_file(file.name) || pattern_find("\\.(h|hpp|cuh|inc|def)$", file.name, NULL)
                      ? outline_of(file.bytes).includes
                      : (Words){0};
    for (size_t i = 0; i < names.count; i++) {
        const char *name =
            format_text("%.*s%s", (int)(name_of(file.name) - file.name), file.name, names.items[i]);
        if (!is_file(format_text("%s/%s", lab_folder, name))) name = names.items[i];
        const char *path = format_text("%s/%s", lab_folder, name);
        if (!parcel_find(given, name) && !strstr(name, "..") && is_file(path))
            LIST_ADD(*given, read_plain(name, path));
    }
}

static void add_lab_file(Parcel *files, LabFile file) {
    if (file.path && !parcel_find(files, file.name)) LIST_ADD(*files, read_plain(file.name, file.path));
}

void add_case_files(Parcel *files, const char *lab_folder, const LabCases *cases) {
    if (!cases->count || !cases->items[0].program) return;
    Lab lab = {.name = name_of(lab_folder),
               .folder = lab_folder,
               .manifest = manifest_read(lab_folder),
               .cases = *cases};
    Words expected = program_suite_open(&lab).expected;
    for (size_t i = 0; i < cases->count; i++) {
        const ProgramCase *one = cases->items[i].program;
        add_lab_file(files, one->input);
        add_lab_file(files, one->expected);
        for (size_t j = 0; j < one->files.count; j++) add_lab_file(files, one->files.items[j]);
        if (one->expected.path) continue;
        const char *name = format_text("case-%zu.expected", i + 1);
        program_case_set_expected(one, name);
        LIST_ADD(*files, parcel_text(name, expected.items[i]));
    }
}

/* The starter comes first. */
static Parcel given_sources(const char *lab_folder) {
    Parcel given = starter_files(lab_folder);
    const WholeProgram *program = manifest_read(lab_folder).program;
    Words names = {0};
    for (size_t i = 0; program && i < program->given.count; i++)
        WORDS_ADD(&names, program->given.items[i].name);
    if (!program) WORDS_ADD(&names, "driver.c", "suite.c");
    for (size_t i = 0; i < names.count; i++)
        if (!parcel_find(&given, names.items[i]))
            LIST_ADD(given, read_plain(names.items[i], format_text("%s/%s", lab_folder, names.items[i])));
    for (size_t i = 0; i < given.count; i++) add_included(&given, given.items[i], lab_folder);
    return given;
}

static void add_record(Parcel *given, const char *lab_folder) {
    Starter starter = starter_open(lab_folder);
    LIST_ADD(*given, parcel_text(STARTER_RECORD, starter_record(&starter, 0)));
}

Parcel given_with_hints(const char *lab_folder, int hint_steps) {
    Parcel given = given_sources(lab_folder);
    Manifest manifest = manifest_read(lab_folder);
    LabCases cases = manifest_all_cases(&manifest);
    add_case_files(&given, lab_folder, &cases);
    LIST_ADD(given, parcel_text("lab.json", manifest_with_hints(&manifest, hint_steps)));
    return given;
}

Parcel given_files(const char *lab_folder) {
    Parcel given = given_with_hints(lab_folder, 0);
    add_record(&given, lab_folder);
    return given;
}

Parcel given_with_cases(const char *lab_folder, const char *path, json_t *cases) {
    Parcel given = given_sources(lab_folder);
    LabCases read = manifest_read_cases(lab_folder, path, cases);
    add_case_files(&given, lab_folder, &read);
    Manifest manifest = manifest_read(lab_folder);
    LIST_ADD(given, parcel_text("lab.json", manifest_with_cases(&manifest, cases)));
    add_record(&given, lab_folder);
    return given;
}

/* In its author's own folder, what is there now is the original. */
Parcel given_originals(const char *lab_folder, Words *changed) {
    Parcel given = given_with_hints(lab_folder, HINT_STEPS);
    Starter starter = starter_open(lab_folder);
    bool is_its_authors =
        !lab_is_the_kits(lab_folder) && !is_file(format_text("%s/" STARTER_RECORD, lab_folder));
    for (size_t i = starter.files.count; i < given.count && !is_its_authors; i++)
        if (is_file(format_text("%s/%s", lab_folder, given.items[i].name)))
            given.items[i] = read_given(lab_folder, given.items[i].name, changed);
    for (size_t i = 0; i < given.count; i++) add_included(&given, given.items[i], lab_folder);
    return given;
}

Words answer_names(const char *lab_folder, const StudentFolder *folder) {
    Parcel starter = starter_files(lab_folder), given = given_sources(lab_folder);
    Words names = {0};
    for (size_t i = 0; i < starter.count; i++) WORDS_ADD(&names, starter.items[i].name);
    Words all = student_files_choose(lab_folder, &names, folder).all;
    /* A header that only the starter includes is the lab's too. */
    for (size_t i = starter.count; i < all.count; i++)
        if (!parcel_find(&given, all.items[i])) WORDS_ADD(&names, all.items[i]);
    return names;
}

Words changed_common_files(void) {
    Words changed = {0};
    Words paths = folder_entries(kit_path("common"));
    for (size_t i = 0; i < paths.count && !kit_is_installed(); i++)
        if (ends_with(paths.items[i], ".c") || ends_with(paths.items[i], ".h"))
            read_given(kit_path("common"), name_of(paths.items[i]), &changed);
    return changed;
}
