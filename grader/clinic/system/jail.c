#include "clinic/system/jail.h"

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

bool jail_is_wanted(void) { return getenv(JAIL_BWRAP) || getenv(JAIL_LANDLOCK) || getenv(JAIL_USER); }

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

static Words readable_in_tmp(const Jail *jail) {
    const char *tools = getenv(JAIL_TOOLS);
    Words paths = text_lines(tools ? tools : "");
    words_extend(&paths, &jail->readable);
    return paths;
}

static void add_binds(Words *words, const char *how, Words paths) {
    for (size_t i = 0; i < paths.count; i++) WORDS_ADD(words, how, paths.items[i], paths.items[i]);
}

/* It stays in the sandbox's session, by which the sandbox's init knows a compiler. */
static Words namespace_words(const char *bwrap, const Command *command, const Jail *jail) {
    Words words = {0};
    WORDS_ADD(&words, bwrap, "--unshare-all", "--unshare-user", "--die-with-parent");
    if (bwrap_has_option(bwrap, "--disable-userns")) WORDS_ADD(&words, "--disable-userns");
    WORDS_ADD(&words, "--ro-bind", "/", "/", "--proc", "/proc", "--dev-bind", "/dev", "/dev", "--bind",
              jail->temporary, "/tmp", "--bind", jail->temporary, jail->temporary, "--bind",
              jail->shared_memory ? jail->shared_memory : jail->temporary, SHARED_MEMORY);
    add_binds(&words, "--ro-bind", readable_in_tmp(jail));
    add_binds(&words, "--bind", jail->writable);
    WORDS_ADD(&words, "--chdir", command->folder, "--");
    return words;
}

/* In the child. The devices and /dev/shm are the sandbox's own, and hold nothing of the judge's. */
static void lock_in(const void *subject) {
    const Jail *jail = subject;
    Words tops = folder_names("/"), readable = readable_in_tmp(jail), writable = {0};
    for (size_t i = 0; i < tops.count; i++)
        if (!same_text(tops.items[i], "tmp") && !has_word(getenv(JAIL_LANDLOCK), tops.items[i]))
            WORDS_ADD(&readable, format_text("/%s", tops.items[i]));
    words_extend(&writable, &jail->writable);
    WORDS_ADD(&writable, jail->temporary, "/dev");
    landlock_enter(&readable, &writable);
}

/* The other scratch folders, the suite's among them, stay closed. */
static Words user_words(const char *user, const Jail *jail) {
    uid_t id = (uid_t)strtol(user, NULL, 10);
    scratch_let_through();
    bool opened = chown(jail->temporary, id, id) == 0;
    for (size_t i = 0; i < jail->readable.count; i++)
        opened = opened && chmod(jail->readable.items[i], 0755) == 0;
    for (size_t i = 0; i < jail->writable.count; i++)
        opened = opened && chown(jail->writable.items[i], id, id) == 0;
    if (!opened) fail("cannot hand the program over to user %s: %s", user, strerror(errno));
    Words words = {0};
    WORDS_ADD(&words, "setpriv", "--reuid", user, "--regid", user, "--clear-groups", "--no-new-privs", "--");
    return words;
}

void jail_enclose(Command *command, const Jail *jail) {
    if (!jail_is_wanted()) return;
    if (!command->folder) command->folder = jail->temporary;
    Words words = {0};
    const char *bubblewrap = getenv(JAIL_BWRAP), *user = getenv(JAIL_USER);
    if (bubblewrap) {
        words = namespace_words(bubblewrap, command, jail);
    } else if (user) {
        words = user_words(user, jail);
    } else {
        command->prepare = lock_in;
        command->subject = memcpy(allocate(1, sizeof *jail), jail, sizeof *jail);
    }
    words_extend(&words, &command->words);
    command->words = words;
}
