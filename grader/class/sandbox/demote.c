#include "class/sandbox/demote.h"

#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/trouble.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char **word;
    int opened;
} OpenedSource;

static void require(bool done, const char *what) {
    if (!done) fail("root cannot %s (%s). Grade as an ordinary user", what, strerror(errno));
}

/* What is to be shown may lie in folders that only root may enter. So it is first mounted in the open, in a
 * /tmp that no other process has. */
static void bring_within_reach(char **words) {
    require(unshare(CLONE_NEWNS) == 0 && mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) == 0,
            "make a mount namespace");
    LIST(OpenedSource) sources = {0};
    for (char **word = words; *word && !same_text(*word, "--"); word++) {
        if (!same_text(*word, "--ro-bind") && !same_text(*word, "--bind")) continue;
        LIST_ADD(sources, (OpenedSource){word + 1, open(word[1], O_PATH | O_CLOEXEC)});
        require(sources.items[sources.count - 1].opened >= 0, format_text("open %s", word[1]));
    }
    require(mount("tmpfs", "/tmp", "tmpfs", 0, "mode=755") == 0, "mount a /tmp");
    for (size_t i = 0; i < sources.count; i++) {
        char *from = format_text("/proc/self/fd/%d", sources.items[i].opened),
             *to = format_text("/tmp/%zu", i);
        require((is_folder(from) ? mkdir(to, 0755) : mknod(to, S_IFREG | 0644, 0)) == 0 &&
                    mount(from, to, NULL, MS_BIND | MS_REC, NULL) == 0,
                format_text("mount %s", *sources.items[i].word));
        *sources.items[i].word = to;
    }
}

void demote_main(char **words) {
    pid_t parent = getppid();
    bring_within_reach(words);
    require(chdir("/") == 0 && setgroups(0, NULL) == 0 && setgid(NOBODY) == 0 && setuid(NOBODY) == 0,
            "become the user nobody");
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* a change of user clears it */
    if (getppid() == parent) execvp(words[0], words);
    fail("cannot start %s: %s", words[0], strerror(errno));
}
