#include "system/scratch.h"

#include "system/files.h"
#include "system/paths.h"
#include "system/trouble.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *scratch_root;
static pid_t scratch_owner; /* a forked child must not remove its parent's folder */

void scratch_remove(void) {
    if (scratch_owner == getpid()) remove_tree(scratch_root);
}

char *scratch_folder(const char *purpose) {
    static int made;
    if (scratch_owner != getpid()) {
        const char *parent = getenv("TMPDIR");
        if (!parent || !*parent) parent = "/tmp";
        char *pattern = format_text("%s/clinic-XXXXXX", parent);
        if (!mkdtemp(pattern)) fail("cannot make a folder in %s: %s", parent, strerror(errno));
        scratch_root = real_path(pattern);
        scratch_owner = getpid();
        free(pattern);
        atexit(scratch_remove);
    }
    char *path = format_text("%s/%s-%d", scratch_root, purpose, made++);
    if (mkdir(path, 0700) != 0) fail("cannot make %s: %s", path, strerror(errno));
    return path;
}
