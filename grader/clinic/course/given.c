#include "clinic/course/given.h"

#include "base/text.h"
#include "clinic/build/outline.h"
#include "clinic/build/toolchain.h"
#include "clinic/course/starter.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"

#include <string.h>

static const char *const always_given[] = {"lab.json", "driver.c", "suite.c"};

Parcel starter_files(const char *lab_folder) {
    Starter starter = starter_open(lab_folder);
    Parcel files = {0};
    for (const StarterFile *file = starter.files.items; file < starter.files.items + starter.files.count;
         file++)
        LIST_ADD(files, parcel_text(file->name, file->text));
    return files;
}

/* Labs that were laid out from an installed kit have their originals there. A release has them in .given. */
static const char *original_path(const char *path) {
    const char *in_kit = path_within(path, kit_path(""));
    if (in_kit) return format_text("%s/%s", kit_path(".given"), in_kit);
    if (!kit_is_installed()) return "";
    return format_text("%s/%s/%s", kit_path("labs"), name_of(folder_of(path)), name_of(path));
}

/* What was handed out as `path`, or NULL if there is no record of it. */
static const char *original_text(const char *path) {
    const char *text = read_file(original_path(path), NULL);
    if (text || !find_program("git")) return text;
    Command show = {.folder = folder_of(path), .errors = "/dev/null"};
    int status = 0;
    WORDS_ADD(&show.words, "git", "show", format_text("HEAD:./%s", name_of(path)));
    text = process_capture(show, &status);
    return status == 0 ? text : NULL;
}

/* With `changed`, the original is preferred. */
static ParcelFile read_given(const char *folder, const char *name, Words *changed) {
    const char *path = format_text("%s/%s", folder, name), *original = changed ? original_text(path) : NULL;
    ParcelFile file = parcel_plain(parcel_read(name, path));
    if (!original) return file;
    ParcelFile given = parcel_plain(parcel_text(name, original));
    /* A manifest may differ by no fault of the student's: hints can be withheld from it. */
    if (strcmp(given.bytes, file.bytes) != 0 && strcmp(name, "lab.json") != 0) WORDS_ADD(changed, path);
    return given;
}

static void add_included(Parcel *given, const char *text, const char *lab_folder, Words *changed) {
    Words names = outline_of(text).includes;
    for (size_t i = 0; i < names.count; i++)
        if (!parcel_find(given, names.items[i]) && !strstr(names.items[i], "..") &&
            is_file(format_text("%s/%s", lab_folder, names.items[i])))
            LIST_ADD(*given, read_given(lab_folder, names.items[i], changed));
}

Parcel given_originals(const char *lab_folder, Words *changed) {
    Parcel given = starter_files(lab_folder);
    for (size_t i = 0; i < COUNT_OF(always_given); i++)
        LIST_ADD(given, read_given(lab_folder, always_given[i], changed));
    for (size_t i = 0; i < given.count; i++) add_included(&given, given.items[i].bytes, lab_folder, changed);
    Starter starter = starter_open(lab_folder);
    LIST_ADD(given, parcel_text(STARTER_RECORD, starter_record(&starter, HINT_STEPS)));
    return given;
}

Parcel given_files(const char *lab_folder) { return given_originals(lab_folder, NULL); }

Words answer_names(const char *lab_folder, const StudentFolder *folder) {
    Parcel starter = starter_files(lab_folder), given = given_files(lab_folder);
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
