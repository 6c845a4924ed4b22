#include "clinic/course/labs.h"

#include "clinic/course/deal.h"
#include "clinic/course/given.h"
#include "clinic/course/starter.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/process.h"

#include <string.h>

static char *laid_path(const char *lab_folder, const char *name) {
    return format_text("labs/%s/%s", name_of(lab_folder), name);
}

static Starter handed_starter(const char *lab_folder, Handing handing) {
    Starter starter = starter_open(lab_folder);
    return handing.is_blank ? starter_blank(&starter) : starter;
}

/* A starter whose bugs are withheld was dealt where they are known, and cannot be dealt again from here. */
static bool was_dealt_elsewhere(const Placing *placing, const char *lab_folder) {
    return placing->student && starter_open(lab_folder).withheld_bugs &&
           is_file(format_text("%s/%s", placing->folder, laid_path(lab_folder, STARTER_RECORD)));
}

/* A lab's own Makefile may be one that builds it for a real GPU. Then `make run` takes after the first case.
 */
static const char *makefile_of(const char *lab_folder) {
    const char *own = read_file(format_text("%s/Makefile", lab_folder), NULL), *arguments = "";
    if (own && strstr(own, "common/lab.mk")) return own;
    const LabCase *first = manifest_read(lab_folder).cases.items;
    for (size_t i = 0; first->program && i < first->program->arguments.count; i++)
        arguments = format_text("%s %s", arguments, shell_word(first->program->arguments.items[i]));
    if (first->program && first->program->input.name)
        arguments = format_text("%s <%s", arguments, shell_word(first->program->input.name));
    return format_text("ARGS :=%s\ninclude ../../common/lab.mk\nRANKS := %d\n",
                       strpbrk(arguments, "$#\\\n") ? "" : arguments, first->ranks);
}

/* By a list of what belongs, since a lab's folder may also hold somebody's cured copy, report or submission.
 */
static bool goes_along(const Manifest *manifest, const char *makefile, const char *name) {
    if (same_text(name, "README.md")) return true;
    return !manifest->program &&
           (same_text(name, "bench.cu") || ends_with(name, ".h") || ends_with(name, ".cuh") ||
            ends_with(name, ".awk") || has_word(makefile, name));
}

void place_given_files(Placing *placing, const char *lab_folder, Handing handing) {
    Starter starter = handed_starter(lab_folder, handing);
    Manifest manifest = manifest_read(lab_folder);
    Parcel given =
        given_with_hints(lab_folder, handing.is_blank && manifest.symptoms.count ? 0 : handing.hint_steps);
    const char *makefile = makefile_of(lab_folder);
    LIST_ADD(given, parcel_text("Makefile", makefile));
    Words paths = folder_entries(lab_folder);
    for (size_t i = 0; i < paths.count; i++)
        if (is_file(paths.items[i]) && !parcel_find(&given, name_of(paths.items[i])) &&
            goes_along(&manifest, makefile, name_of(paths.items[i])))
            LIST_ADD(given, parcel_read(name_of(paths.items[i]), paths.items[i]));
    for (const ParcelFile *file = given.items + starter.files.count; file < given.items + given.count;
         file++) {
        const char *path = laid_path(lab_folder, file->name);
        place_bytes(placing, path, file->bytes, file->size);
        if (!lab_is_the_kits(lab_folder))
            place_bytes(placing, format_text(ORIGINALS_FOLDER "/%s", path), file->bytes, file->size);
    }
    if (was_dealt_elsewhere(placing, lab_folder)) return;
    if (handing.hint_steps == 0) starter = starter_dealt(&starter, (Deal){placing->student, 0});
    place_text(placing, laid_path(lab_folder, STARTER_RECORD), starter_record(&starter, handing.hint_steps));
}

void place_starter(Placing *placing, const char *lab_folder, Handing handing) {
    Starter common = was_dealt_elsewhere(placing, lab_folder)
                         ? starter_open(format_text("%s/labs/%s", placing->folder, name_of(lab_folder)))
                         : handed_starter(lab_folder, handing);
    Starter starter = starter_dealt(&common, (Deal){placing->student, 0});
    for (size_t i = 0; i < starter.files.count; i++)
        place_text(placing, laid_path(lab_folder, starter.files.items[i].name), starter.files.items[i].text);
}
