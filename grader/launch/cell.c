#include "launch/cell.h"

#include "system/paths.h"
#include "system/scratch.h"
#include "system/trouble.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool cell_is_wanted(void) { return getenv(CELL_BWRAP) || getenv(CELL_USER); }

bool bwrap_has_option(const char *bwrap, const char *option) {
    static const char *help;
    if (!help) {
        Command ask = {0};
        int status = 0;
        WORDS_ADD(&ask.words, bwrap, "--help");
        help = process_capture(ask, &status);
    }
    return strstr(help, format_text("%s ", option)) != NULL;
}

static Words namespace_words(const char *bwrap, const char *program, const Words *shared) {
    Words words = {0};
    WORDS_ADD(&words, bwrap, "--unshare-all", "--unshare-user", "--die-with-parent", "--new-session");
    if (bwrap_has_option(bwrap, "--disable-userns")) WORDS_ADD(&words, "--disable-userns");
    WORDS_ADD(&words, "--ro-bind", "/", "/", "--proc", "/proc", "--dev-bind", "/dev", "/dev", "--bind",
              scratch_folder("tmp"), "/tmp", "--bind", scratch_folder("shm"), "/dev/shm", "--ro-bind",
              program, program);
    for (size_t i = 0; i < shared->count; i++)
        WORDS_ADD(&words, "--bind", shared->items[i], shared->items[i]);
    WORDS_ADD(&words, "--chdir", "/tmp", "--");
    return words;
}

/* The other scratch folders, the suite's among them, stay closed. */
static Words user_words(const char *user, const char *program, const Words *shared) {
    uid_t id = (uid_t)strtol(user, NULL, 10);
    bool opened = chmod(folder_of(program), 0711) == 0 && chmod(folder_of(folder_of(program)), 0711) == 0;
    for (size_t i = 0; i < shared->count; i++) opened = opened && chown(shared->items[i], id, id) == 0;
    if (!opened) fail("cannot hand the program over to user %s: %s", user, strerror(errno));
    Words words = {0};
    WORDS_ADD(&words, "setpriv", "--reuid", user, "--regid", user, "--clear-groups", "--no-new-privs", "--",
              "env", "--chdir=/tmp");
    return words;
}

Words cell_words(const char *program, const Words *shared) {
    const char *bwrap = getenv(CELL_BWRAP), *user = getenv(CELL_USER);
    if (bwrap) return namespace_words(bwrap, program, shared);
    return user ? user_words(user, program, shared) : (Words){0};
}
