#include "class/sandbox/init.h"

#include "base/text.h"
#include "class/basics/text.h"
#include "class/sandbox/task.h"
#include "clinic/judge/lab.h"
#include "clinic/launch/memcheck.h"
#include "clinic/system/descendants.h"
#include "clinic/system/files.h"
#include "clinic/system/jail.h"
#include "clinic/system/paths.h"
#include "clinic/system/room.h"
#include "clinic/system/scratch.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

/* Those on the whole are for code that slips the check's own limits, and no honest work comes near them. */
enum {
    LOOKS_A_SECOND = 5,
    COMPILER_GIB = 2,
    WHOLE_GIB_SIM = 12,
    WHOLE_GIB_GPU = 80,
    WHOLE_CPU_SECONDS = 1800,
    WHOLE_IDLE_SECONDS = 120,
    MOST_FILES = 20000,
    MOST_THREADS = 1024,
    LONGEST_WHY = 1500,
};

typedef struct {
    const Order *order;
    pid_t check;
    int idle_looks;
} Watched;

static const char *disk_breach(void) {
    static const char *const disks[] = {"/tmp", SHARED_MEMORY};
    uint64_t bytes = 0, files = 0;
    struct statvfs disk;
    for (size_t i = 0; i < COUNT_OF(disks) && statvfs(disks[i], &disk) == 0; i++) {
        bytes += (disk.f_blocks - disk.f_bfree) * disk.f_frsize;
        files += disk.f_files - disk.f_ffree;
    }
    if (bytes > MOST_DISK_BYTES)
        return format_text("it wrote more than %d MiB to disk", MOST_DISK_BYTES >> 20);
    return files > MOST_FILES ? format_text("it made more than %d files", MOST_FILES) : NULL;
}

/* Ranks are in sessions of their own, so what shares ours is the check and its compilers. */
static const char *compiler_breach(const Watched *watched, const Descendant *process) {
    int seconds = watched->order->compile_seconds;
    if (process->session != getsid(0) || process->id == watched->check || !process->awake) return NULL;
    if (process->cpu_seconds > seconds)
        return format_text("compiling it took more than %d seconds of CPU time", seconds);
    if (process->resident_bytes > (int64_t)COMPILER_GIB << 30)
        return format_text("compiling it took more than %d GiB of memory", COMPILER_GIB);
    return NULL;
}

static const char *look(Watched *watched) {
    Descendants processes = descendants_list();
    const char *breach = watched->order->has_own_disk ? disk_breach() : NULL;
    double cpu = 0;
    int64_t resident = 0;
    bool awake = false;
    for (const Descendant *process = processes.items; process < processes.items + processes.count;
         process++) {
        if (!breach) breach = compiler_breach(watched, process);
        cpu += process->cpu_seconds;
        resident += process->resident_bytes;
        awake |= process->awake;
    }
    free(processes.items);
    watched->idle_looks += !awake;
    int gib = watched->order->backend == BACKEND_GPU ? WHOLE_GIB_GPU : WHOLE_GIB_SIM;
    if (resident > (int64_t)gib << 30) return format_text("it used more than %d GiB of memory", gib);
    if (cpu > WHOLE_CPU_SECONDS)
        return format_text("it used more than %d seconds of CPU time", WHOLE_CPU_SECONDS);
    if (watched->idle_looks > WHOLE_IDLE_SECONDS * LOOKS_A_SECOND)
        return format_text("it slept or waited for more than %d seconds", WHOLE_IDLE_SECONDS);
    return breach;
}

/* Returns the limit that was broken, or else NULL and the check's status. A launcher that has just reaped its
 * ranks shows their time as its own for an instant, so a breach counts when it is seen twice running. */
static const char *watch_check(Watched *watched, int *status) {
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_ended, NULL);
    for (const char *before = NULL; waitpid(watched->check, status, WNOHANG) != watched->check;) {
        sigtimedwait(&child_ended, NULL, &(struct timespec){.tv_nsec = 1000000000 / LOOKS_A_SECOND});
        process_heed_interrupt();
        const char *breach = look(watched);
        if (breach && before) return breach;
        before = breach;
    }
    return NULL;
}

/* New entries replace links, so the cache that every check starts from stays as it was. */
static void link_cache(const char *from, const char *to) {
    Words names = folder_names(from);
    for (size_t i = 0; i < names.count; i++) {
        const char *entry = format_text("%s/%s", from, names.items[i]),
                   *link = format_text("%s/%s", to, names.items[i]);
        if (is_folder(entry) && make_folders(link))
            link_cache(entry, link);
        else if (symlink(entry, link) != 0)
            fail("cannot make %s", link);
    }
}

static Ending without_report(EndingKind kind, const char *why) {
    if (starts_with(why, "clinic: ")) why += strlen("clinic: ");
    return (Ending){kind, .why = valid_text(trimmed(format_text("%.*s", LONGEST_WHY, why)))};
}

/* Without an outer sandbox the source is in the store, which the jail keeps the compiler out of. */
static const char *source_within_reach(const char *source) {
    if (getenv(JAIL_LANDLOCK) && !getenv(JAIL_TOOLS)) setenv(JAIL_TOOLS, source, 1);
    if (!getenv(JAIL_USER)) return source;
    const char *copy = scratch_folder("source");
    copy_tree(source, copy);
    scratch_let_through();
    if (chmod(copy, 0755) != 0) fail("cannot open %s to other users", copy);
    return copy;
}

static Ending run_check(const Order *order) {
    const char *folder = scratch_folder("verdict"), *cache = scratch_folder("cache");
    const char *report_path = format_text("%s/report.json", folder),
               *page_path = format_text("%s/page.html", folder);
    link_cache(order->task.cache, cache);
    Command check = {
        .folder = source_within_reach(order->task.source), .output = "/dev/null", .log = log_open()};
    WORDS_ADD(&check.environment, format_text("CLINIC_CACHE=%s", cache));
    WORDS_ADD(&check.words, kit_path("build/bin/clinic"), "check", order->task.lab, "--source", ".",
              "--backend", backend_name(order->backend), "--seed", format_text("%u", order->seed), "--json",
              report_path, "--html", page_path, order->task.tune ? "--tune" : NULL);
    if (order->task.stop_after)
        WORDS_ADD(&check.words, "--stop-after", format_text("%d", order->task.stop_after));
    int status = 0;
    const char *breach = watch_check(&(Watched){.order = order, .check = process_start(&check)}, &status);
    descendants_end();
    if (!breach && order->has_own_disk) breach = disk_breach();
    if (breach) return without_report(ENDED_STOPPED, breach);

    json_t *report = json_load_file(report_path, 0, NULL);
    const char *page = read_file(page_path, NULL), *errors = log_close(check.log);
    if (WIFEXITED(status) && WEXITSTATUS(status) <= EXIT_FINDINGS && report && page)
        return (Ending){ENDED_GRADED, .report = report, .page = valid_text(page)};
    if (WIFSIGNALED(status))
        errors = format_text("the check was ended by a signal: %s", strsignal(WTERMSIG(status)));
    return without_report(ENDED_IN_FAULT, *errors ? errors : "the check gave no report");
}

static void warm_cache(const Order *order) {
    setenv("CLINIC_CACHE", order->task.cache, 1);
    Lab lab = lab_open(order->task.lab, NULL);
    Build build = lab_build(&lab, order->backend);
    build_given_files(&build);
    if (!lab.manifest.program) build_suite(format_text("%s/suite.c", lab.folder));
    if (order->backend == BACKEND_GPU) memcheck_tool();
}

/* Returns what is wrong, or NULL. */
static const char *try_jail(void) {
    Command trial = {0};
    WORDS_ADD(&trial.words, "true");
    jail_enclose(&trial, &(Jail){.temporary = scratch_folder("probe")});
    int status = 0;
    const char *said = process_capture(trial, &status);
    return status == 0 ? NULL : said;
}

/* Ubuntu's AppArmor rules let bubblewrap make a sandbox, but deny every capability to what runs in it, and so
 * to a second bubblewrap. Landlock needs none, but it needs a newer Linux than many clusters have. */
static void choose_jail(void) {
    const char *refusal = try_jail(), *second = "";
    if (!refusal) return;
    if (getenv(JAIL_BWRAP)) {
        unsetenv(JAIL_BWRAP);
        setenv(JAIL_LANDLOCK, "1", 1);
        if (!(second = try_jail())) return;
    }
    fail("the ranks cannot be kept apart from the judge: %s%s", refusal, second);
}

/* If the machine runs short of memory, the kernel should end this submission and nothing else. */
static void lower_own_standing(void) {
    FILE *score = fopen("/proc/self/oom_score_adj", "we");
    if (score) {
        fputs("1000", score);
        fclose(score);
    }
    struct rlimit threads;
    if (jail_is_wanted() && getrlimit(RLIMIT_NPROC, &threads) == 0 && threads.rlim_max > MOST_THREADS)
        setrlimit(RLIMIT_NPROC, &(struct rlimit){MOST_THREADS, MOST_THREADS});
    umask(022);
}

int sandbox_init_main(const char *order_text) {
    const Order order = order_from_text(order_text);
    lower_own_standing();
    choose_jail();
    Ending ending = {.kind = ENDED_GRADED};
    if (order.task.kind == TASK_CHECK) ending = run_check(&order);
    if (order.task.kind == TASK_WARM) warm_cache(&order);
    return json_dumpf(ending_to_json(&ending), stdout, 0) == 0 ? EXIT_SUCCESS : EXIT_TROUBLE;
}
