#include "clinic/course/placing.h"

#include "clinic/course/starter.h"
#include "clinic/system/files.h"
#include "clinic/system/hash.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { RECORD_FORMAT = 1 };

static char *record_path(const char *folder) { return format_text("%s/" LAYOUT_RECORD, folder); }

/* Without a readable record, every file that differs counts as edited. */
Placing placing_begin(const char *folder) {
    if (!make_folders(folder)) fail("cannot make the folder %s", folder);
    json_t *hashes = json_object_get(json_load_file(record_path(folder), 0, NULL), "files");
    return (Placing){.folder = real_path(folder),
                     .student = placing_student(folder),
                     .hashes = json_is_object(hashes) ? hashes : json_object()};
}

void place_bytes(Placing *placing, const char *relative, const char *bytes, size_t size) {
    const char *path = format_text("%s/%s", placing->folder, relative),
               *fresh = short_hash_bytes(bytes, size);
    const char *recorded = json_string_value(json_object_get(placing->hashes, relative));
    size_t present_size = 0;
    char *present = read_file(path, &present_size);
    const char *hash = present ? short_hash_bytes(present, present_size) : "";
    free(present);

    struct stat entry;
    if (strcmp(hash, fresh) != 0) {
        if (lstat(path, &entry) == 0 && !(recorded && strcmp(hash, recorded) == 0)) {
            if (!recorded || strcmp(recorded, fresh) != 0) WORDS_ADD(&placing->kept, relative);
            return;
        }
        make_folders(folder_of(path));
        replace_file(path, bytes, size);
        placing->written++;
    }
    json_object_set_new(placing->hashes, relative, json_string(fresh));
}

void place_text(Placing *placing, const char *relative, const char *text) {
    place_bytes(placing, relative, text, strlen(text));
}

void place_copy(Placing *placing, const char *relative, const char *source) {
    size_t size = 0;
    char *bytes = read_file(source, &size);
    if (!bytes) fail("cannot read %s", source);
    place_bytes(placing, relative, bytes, size);
    free(bytes);
}

void placing_record(const Placing *placing) {
    const char *text = json_dumps(json_pack("{si ss* sO}", "format", RECORD_FORMAT, "student",
                                            placing->student, "files", placing->hashes),
                                  JSON_INDENT(1));
    replace_file(record_path(placing->folder), text, strlen(text));
}

const char *placing_student(const char *folder) {
    return json_string_value(json_object_get(json_load_file(record_path(folder), 0, NULL), "student"));
}

const char *placing_find_folder(void) {
    for (const char *folder = real_path("."); strlen(folder) > 1; folder = folder_of(folder))
        if (is_file(record_path(folder))) return folder;
    return NULL;
}
