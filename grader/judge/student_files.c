#include "judge/student_files.h"

#include "base/text.h"
#include "system/files.h"
#include "system/paths.h"
#include "system/trouble.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

Words student_files_find(const char *lab_folder, const Words *named, const char *source) {
    if (source && !is_folder(source)) fail("--source takes a folder, and %s is not one", source);
    Words files = {0};
    for (size_t i = 0; i < named->count; i++) {
        const char *file = format_text("%s/%s", source ? source : lab_folder, named->items[i]);
        if (access(file, R_OK) != 0) fail("cannot read %s: %s", file, strerror(errno));
        WORDS_ADD(&files, real_path(file));
    }
    return files;
}
