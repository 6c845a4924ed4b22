#include "clinic/system/cell.h"

#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/landlock.h"
#include "clinic/system/room.h"
#include "clinic/system/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool cell_is_wanted(void) { return getenv(CELL_BWRAP) || getenv(CELL_LANDLOCK) || getenv(CELL_USER); }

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

static Words readable_in_tmp(const Cell *cell) {
    const char *tools = getenv(CELL_TOOLS);
    Words paths = text_lines(tools ? tools : "");
    words_extend(&paths, &cell->readable);
    return paths;
}

static void add_binds(Words *words, const char *how, Words paths) {
    for (size_t i = 0; i < paths.count; i++) WORDS_ADD(words, how, paths.items[i], paths.items[i]);
}

/* It stays in the sandbox's session, by which the warden knows a compiler. */
static Words namespace_words(const char *bwrap, const Command *command, const Cell *cell) {
    Words words = {0};
    WORDS_ADD(&words, bwrap, "--unshare-all", "--unshare-user", "--die-with-parent");
    if (bwrap_has_option(bwrap, "--disable-userns")) WORDS_ADD(&words, "--disable-userns");
    WORDS_ADD(&words, "--ro-bind", "/", "/", "--proc", "/proc", "--dev-bind", "/dev", "/dev", "--bind",
              cell->temporary, "/tmp", "--bind", cell->temporary, cell->temporary, "--bind",
              cell->shared_memory ? cell->shared_memory : cell->temporary, SHARED_MEMORY);
    add_binds(&words, "--ro-bind", readable_in_tmp(cell));
    add_binds(&words, "--bind", cell->writable);
    WORDS_ADD(&words, "--chdir", command->folder, "--");
    return words;
}

/* In the child. The devices and /dev/shm are the sandbox's own, and hold nothing of the judge's. */
static void lock_in(const void *subject) {
    const Cell *cell = subject;
    Words tops = folder_names("/"), readable = readable_in_tmp(cell), writable = {0};
    for (size_t i = 0; i < tops.count; i++)
        if (!same_text(tops.items[i], "tmp")) WORDS_ADD(&readable, format_text("/%s", tops.items[i]));
    words_extend(&writable, &cell->writable);
    WORDS_ADD(&writable, cell->temporary, "/dev");
    landlock_enter(&readable, &writable);
}

/* The other scratch folders, the suite's among them, stay closed. */
static Words user_words(const char *user, const Cell *cell) {
    uid_t id = (uid_t)strtol(user, NULL, 10);
    scratch_let_through();
    bool opened = chown(cell->temporary, id, id) == 0;
    for (size_t i = 0; i < cell->readable.count; i++)
        opened = opened && chmod(cell->readable.items[i], 0755) == 0;
    for (size_t i = 0; i < cell->writable.count; i++)
        opened = opened && chown(cell->writable.items[i], id, id) == 0;
    if (!opened) fail("cannot hand the program over to user %s: %s", user, strerror(errno));
    Words words = {0};
    WORDS_ADD(&words, "setpriv", "--reuid", user, "--regid", user, "--clear-groups", "--no-new-privs", "--");
    return words;
}

void cell_enclose(Command *command, const Cell *cell) {
    if (!cell_is_wanted()) return;
    if (!command->folder) command->folder = cell->temporary;
    Words words = {0};
    const char *bubblewrap = getenv(CELL_BWRAP), *user = getenv(CELL_USER);
    if (bubblewrap) {
        words = namespace_words(bubblewrap, command, cell);
    } else if (user) {
        words = user_words(user, cell);
    } else {
        command->prepare = lock_in;
        command->subject = memcpy(allocate(1, sizeof *cell), cell, sizeof *cell);
    }
    words_extend(&words, &command->words);
    command->words = words;
}
