#include "clinic/system/paths.h"

#include "base/text.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

char *real_path(const char *path) {
    char *real = realpath(path, NULL);
    return real ? real : format_text("%s", path);
}

char *folder_of(const char *path) {
    char *copy = format_text("%s", path);
    char *folder = format_text("%s", dirname(copy));
    free(copy);
    return folder;
}

const char *name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return starts_with(path, folder) && path[length] == '/' ? path + length + 1 : NULL;
}

char *kit_path(const char *relative) {
    static const char *root;
    if (!root) root = dirname(dirname(dirname(real_path("/proc/self/exe"))));
    if (relative[0] == '/') return format_text("%s", relative);
    return format_text("%s%s%s", root, *relative ? "/" : "", relative);
}
