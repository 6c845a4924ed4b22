#include "clinic/system/landlock.h"

#include "clinic/system/files.h"
#include "clinic/system/trouble.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

/* The kernel's interface, as landlock(7) gives it. The C library has no wrapper, and the kernel's header may
 * be older than the running kernel or, with conda's compiler, absent. The calls' numbers are the same on
 * every processor. */
enum { CREATE_RULESET = 444, ADD_RULE, RESTRICT_SELF, ASK_VERSION = 1, RULE_PATH_BENEATH = 1 };
enum {
    EXECUTE = 1 << 0,
    WRITE_FILE = 1 << 1,
    READ_FILE = 1 << 2,
    READ_FOLDER = 1 << 3,
    TRUNCATE = 1 << 14,
    ALL_FILE_RIGHTS = (1 << 15) - 1,
    SCOPE_SIGNAL = 1 << 1,
};
/* Before the first, any file could be truncated. From the second on, signals can be kept in too. */
enum { VERSION_WITH_TRUNCATE = 3, VERSION_WITH_SCOPES = 6 };

typedef struct {
    uint64_t file_rights, network_rights, scopes;
} Ruleset;

typedef struct __attribute__((packed)) {
    uint64_t rights;
    int32_t path;
} PathRule;

static void require(bool done, const char *what) {
    if (done) return;
    fprintf(stderr, "Landlock cannot %s: %s\n", what, strerror(errno));
    _exit(EXIT_TROUBLE);
}

static void allow(long ruleset, const Words *paths, uint64_t rights) {
    for (size_t i = 0; i < paths->count; i++) {
        PathRule rule = {rights, open(paths->items[i], O_PATH | O_CLOEXEC)};
        if (!is_folder(paths->items[i])) rule.rights &= EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;
        require(rule.path >= 0 && syscall(ADD_RULE, ruleset, RULE_PATH_BENEATH, &rule, 0) == 0,
                format_text("open %s", paths->items[i]));
        close(rule.path);
    }
}

static long version(void) { return syscall(CREATE_RULESET, NULL, 0, ASK_VERSION); }

bool landlock_works(void) { return version() >= VERSION_WITH_TRUNCATE; }

void landlock_enter(const Words *readable, const Words *writable) {
    errno = ENOTSUP;
    require(landlock_works(), "be used (it needs Linux 6.2)");
    Ruleset handled = {ALL_FILE_RIGHTS, 0, version() >= VERSION_WITH_SCOPES ? SCOPE_SIGNAL : 0};
    long ruleset = syscall(CREATE_RULESET, &handled, sizeof handled, 0);
    require(ruleset >= 0, "make its rules");
    allow(ruleset, readable, EXECUTE | READ_FILE | READ_FOLDER);
    allow(ruleset, writable, ALL_FILE_RIGHTS);
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(RESTRICT_SELF, ruleset, 0) == 0, "start");
    close((int)ruleset);
}
