#include "clinic/system/scratch.h"

#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/room.h"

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

void scratch_let_through(void) {
    if (scratch_owner == getpid() && chmod(scratch_root, 0711) != 0)
        fail("cannot open %s to other users: %s", scratch_root, strerror(errno));
}

char *scratch_folder(const char *purpose) {
    static int made;
    if (scratch_owner != getpid()) {
        char *pattern = format_text("%s/clinic-XXXXXX", temporary_folder());
        if (!mkdtemp(pattern)) heed_advice(temporary_folder_fails(strerror(errno)));
        scratch_root = real_path(pattern);
        scratch_owner = getpid();
        free(pattern);
        atexit(scratch_remove);
    }
    char *path = format_text("%s/%s-%d", scratch_root, purpose, made++);
    if (mkdir(path, 0700) != 0) heed_advice(temporary_folder_fails(strerror(errno)));
    return path;
}
