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

void place_given_files(Placing *placing, const char *lab_folder, int hint_steps) {
    Starter starter = starter_open(lab_folder);
    const char *makefile = read_file(format_text("%s/Makefile", lab_folder), NULL);
    if (!makefile) fail("%s has no Makefile", lab_folder);
    Words paths = folder_entries(lab_folder);
    for (size_t i = 0; i < paths.count; i++)
        if (is_given(&starter, makefile, name_of(paths.items[i])))
            place_copy(placing, laid_path(lab_folder, name_of(paths.items[i])), paths.items[i]);
    place_text(placing, laid_path(lab_folder, STARTER_RECORD), starter_record(&starter, hint_steps));
    place_text(placing, laid_path(lab_folder, "lab.json"), manifest_with_hints(lab_folder, hint_steps));
}

void place_starter(Placing *placing, const char *lab_folder) {
    Starter starter = starter_open(lab_folder);
    for (size_t i = 0; i < starter.files.count; i++)
        place_text(placing, laid_path(lab_folder, starter.files.items[i].name), starter.files.items[i].text);
}
