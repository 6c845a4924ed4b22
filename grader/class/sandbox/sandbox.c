#include "class/sandbox/sandbox.h"

#include "base/text.h"
#include "class/basics/text.h"
#include "class/sandbox/demote.h"
#include "class/sandbox/view.h"
#include "clinic/system/files.h"
#include "clinic/system/jail.h"
#include "clinic/system/paths.h"
#include "clinic/system/room.h"
#include "clinic/system/scratch.h"

#include <unistd.h>

/* Where Autolab leaves its copies of the grader's files. */
#define TANGO_FOLDERS "home input workspace"
#define BWRAP_RULES "bwrap-userns-restrict"

/* The sandbox's init stops a check before the disk is full, so that the judge never finds it so. */
enum { DISK_BYTES = MOST_DISK_BYTES + (128 << 20) };

static const char without_walls[] = "To grade without a sandbox, so that every submission runs with your own "
                                    "rights, add --no-sandbox";

static const char *bubblewrap(void) {
    const char *bwrap = find_program("bwrap");
    if (!bwrap)
        fail("the sandbox cannot start: bwrap is not on PATH. Install bubblewrap.\n%s", without_walls);
    return bwrap;
}

static const char *bind(Words *words, const char *how, const char *from, const char *to) {
    if (from) WORDS_ADD(words, how, from, to);
    return from ? to : NULL;
}

static void add_disk(Words *words, const char *bwrap, const char *place) {
    if (bwrap_has_option(bwrap, "--size")) WORDS_ADD(words, "--size", format_text("%d", DISK_BYTES));
    WORDS_ADD(words, "--tmpfs", place);
}

/* A jail has a /tmp of its own, and must be shown again what the view has there. */
static const char *shown_in_tmp(const Words *view) {
    const char *paths = "";
    for (size_t i = 0; i + 2 < view->count; i++)
        if (same_text(view->items[i], "--ro-bind") && path_within(view->items[i + 2], "/tmp"))
            paths = joined(paths, "\n", view->items[i + 2]);
    return paths;
}

/* The same paths in every sandbox let all share a cache. What lies in /tmp is hidden from the ranks. */
static Task add_walls(Words *words, const Sandbox *sandbox, const Task *task) {
    const char *bwrap = bubblewrap();
    bool writes_cache = task->kind == TASK_WARM;
    WORDS_ADD(words, format_text(JAIL_BWRAP "=%s", bwrap), bwrap, "--unshare-all", "--unshare-user",
              "--die-with-parent", "--new-session");
    add_disk(words, bwrap, "/tmp");
    Words view = view_words(bwrap, sandbox->backend, &sandbox->shared, &sandbox->hidden);
    words_extend(words, &view);
    add_disk(words, bwrap, SHARED_MEMORY);
    WORDS_ADD(words, "--setenv", JAIL_TOOLS, shown_in_tmp(&view));
    Task inside = *task;
    if (task->lab)
        inside.lab = bind(words, "--ro-bind", task->lab, format_text("/tmp/labs/%s", name_of(task->lab)));
    inside.source = bind(words, "--ro-bind", task->source, "/submission");
    inside.cache = bind(words, writes_cache ? "--bind" : "--ro-bind", task->cache, "/tmp/cache");
    if (writes_cache && task->cache && geteuid() == 0 && chown(task->cache, NOBODY, NOBODY) != 0)
        fail("cannot give %s to the user nobody. Grade as an ordinary user", task->cache);
    WORDS_ADD(words, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/tmp", "--",
              format_text("%s/build/bin/clinic-class", KIT_INSIDE));
    return inside;
}

static Words sandbox_words(const Sandbox *sandbox, const Task *task) {
    const char *self = kit_path("build/bin/clinic-class");
    Words words = {0}, environment = view_environment();
    if (sandbox->walls == WALLS_BUBBLEWRAP && geteuid() == 0) WORDS_ADD(&words, self, DEMOTE_COMMAND);
    WORDS_ADD(&words, "env", "-i");
    words_extend(&words, &environment);
    Task inside = *task;
    if (sandbox->walls == WALLS_BUBBLEWRAP)
        inside = add_walls(&words, sandbox, task);
    else if (sandbox->walls == WALLS_USER)
        WORDS_ADD(&words, format_text(JAIL_USER "=%d", NOBODY), self);
    else if (sandbox->walls == WALLS_LANDLOCK)
        WORDS_ADD(&words, JAIL_LANDLOCK "=" TANGO_FOLDERS, self);
    else
        WORDS_ADD(&words, format_text("TMPDIR=%s", scratch_folder("tmp")), self);
    const Order order = {inside, sandbox->backend, sandbox->seed, sandbox->compile_seconds,
                         .has_own_disk = sandbox->walls == WALLS_BUBBLEWRAP};
    WORDS_ADD(&words, SANDBOX_INIT_COMMAND, order_to_text(&order));
    return words;
}

Ending sandbox_run(const Sandbox *sandbox, const Task *task) {
    const char *folder = scratch_folder("sandbox");
    Command command = {.words = sandbox_words(sandbox, task),
                       .output = format_text("%s/outcome", folder),
                       .log = log_open()};
    int status = process_run(&command);
    const char *errors = log_close(command.log);
    json_t *outcome = status == 0 ? json_load_file(command.output, 0, NULL) : NULL;
    if (outcome) return ending_from_json(outcome);
    if (room_to_build().trouble) errors = room_to_build().trouble;
    if (!*errors) errors = format_text("the sandbox ended with status %d", status);
    return (Ending){ENDED_IN_FAULT, .why = valid_text(trimmed(errors))};
}

/* Ubuntu 24.04 restricts user namespaces, and leaves the rules that let bubblewrap use them switched off. */
static const char *cure_for_walls(void) {
    FILE *setting = fopen("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", "re");
    bool restricted = setting && fgetc(setting) == '1';
    if (setting) fclose(setting);
    if (!restricted || is_file("/etc/apparmor.d/" BWRAP_RULES))
        return "bubblewrap needs user namespaces, which containers and some systems turn off: see "
               "handouts/grading-reference.md.";
    return "AppArmor keeps user namespaces from bubblewrap here. These commands load AppArmor's own rules "
           "for it:\n"
           "  sudo apt-get install apparmor-profiles bubblewrap\n"
           "  sudo cp /usr/share/apparmor/extra-profiles/" BWRAP_RULES " /etc/apparmor.d/\n"
           "  sudo apparmor_parser -r /etc/apparmor.d/" BWRAP_RULES;
}

void sandbox_require(const Sandbox *sandbox) {
    heed_advice(sandbox->walls == WALLS_BUBBLEWRAP ? room_to_build() : room_to_run(1));
    Ending ending = sandbox_run(sandbox, &(Task){.kind = TASK_PROBE});
    if (ending.kind == ENDED_GRADED) return;
    if (sandbox->walls == WALLS_LANDLOCK)
        fail("the sandbox cannot start, so nothing was graded: %s", ending.why);
    fail("the sandbox cannot start, so nothing was graded:\n  %s\n%s\n%s", ending.why, cure_for_walls(),
         without_walls);
}
