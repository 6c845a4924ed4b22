/* Runs tests on every core, and ends on the line "N passed, N failed".
 *
 *     build/tests/runner [--only PATTERN] [--except PATTERN] [--jobs N] [--times] PATH...
 *
 * A path is a program built from a test_*.c file, a lab's folder, a list of slips, or a corpus file or
 * folder. --times prints each test's CPU seconds. */
#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/process.h"
#include "clinic/system/scratch.h"
#include "clinic/system/trouble.h"
#include "tests/harness/job.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    int passed, failed, skipped;
} Tally;

static JobResult run_unit_test(const Job *job) {
    Command command = {0};
    WORDS_ADD(&command.words, job->subject, job->part);
    return (JobResult)process_run(&command);
}

static void add_unit_jobs(Jobs *jobs, const char *program) {
    Command list = {0};
    int status = 0;
    WORDS_ADD(&list.words, program);
    char *names = process_capture(list, &status);
    if (status != 0 || !*names) fail("%s lists no tests\n%s", program, names);
    for (const char *name; (name = next_line(&names));)
        LIST_ADD(*jobs, (Job){format_text("%s/%s", name_of(program), name), run_unit_test, program, name, 0});
}

static void add_jobs(Jobs *jobs, const char *path) {
    if (access(path, F_OK) != 0) fail("%s: %s", path, strerror(errno));
    if (starts_with(name_of(path), "test_"))
        add_unit_jobs(jobs, path);
    else if (is_file(format_text("%s/lab.json", path)))
        add_lab_jobs(jobs, path), add_tuning_jobs(jobs, path);
    else if (ends_with(path, ".json"))
        add_slip_jobs(jobs, path);
    else
        add_corpus_jobs(jobs, path);
}

static char *log_path(const char *folder, pid_t process) {
    return format_text("%s/%d", folder, (int)process);
}

static pid_t start_job(const Job *job, const char *folder) {
    fflush(stdout);
    pid_t child = fork();
    if (child < 0) fail("cannot start a process: %s", strerror(errno));
    if (child > 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setenv("TMPDIR", folder, 1);
    int log = open(log_path(folder, getpid()), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    exit((int)job->run(job));
}

static void count(Tally *tally, const Job *job, int status, char *log) {
    int result = WIFEXITED(status) ? WEXITSTATUS(status) : JOB_FAILED;
    if (result == JOB_PASSED) {
        tally->passed++;
        return;
    }
    *(result == JOB_SKIPPED ? &tally->skipped : &tally->failed) += 1;
    printf("%s %s\n", result == JOB_SKIPPED ? "SKIP" : "FAIL", job->name);
    for (const char *line; (line = next_line(&log));) printf("    %s\n", line);
}

static double seconds(struct timeval time) { return (double)time.tv_sec + 1e-6 * (double)time.tv_usec; }

static Tally run_jobs(const Jobs *jobs, int at_once, bool timed) {
    const char *folder = scratch_folder("jobs");
    pid_t *processes = allocate(jobs->count, sizeof *processes);
    Tally tally = {0};
    size_t started = 0, finished = 0;
    while (finished < jobs->count) {
        for (; started < jobs->count && started - finished < (size_t)at_once; started++)
            processes[started] = start_job(&jobs->items[started], folder);
        int status = 0;
        struct rusage used;
        pid_t child = wait3(&status, 0, &used);
        process_heed_interrupt();
        for (size_t i = 0; i < started; i++) {
            if (processes[i] != child) continue;
            count(&tally, &jobs->items[i], status, read_file(log_path(folder, child), NULL));
            if (timed)
                printf("%6.1f s %s\n", seconds(used.ru_utime) + seconds(used.ru_stime), jobs->items[i].name);
            processes[i] = 0;
            finished++;
        }
    }
    free(processes);
    return tally;
}

int main(int argc, char **argv) {
    int at_once = count_cores();
    const char *only = "", *except = "^$";
    bool timed = false;
    Jobs all = {0}, chosen = {0};
    process_guard();
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--only") == 0 && i + 1 < argc)
            only = argv[++i];
        else if (strcmp(argv[i], "--except") == 0 && i + 1 < argc)
            except = argv[++i];
        else if (strcmp(argv[i], "--jobs") == 0 && i + 1 < argc)
            at_once = (int)strtol(argv[++i], NULL, 10);
        else if (strcmp(argv[i], "--times") == 0)
            timed = true;
        else
            add_jobs(&all, real_path(argv[i]));
    }
    for (size_t i = 0; i < all.count; i++)
        if (pattern_find(only, all.items[i].name, NULL) && !pattern_find(except, all.items[i].name, NULL))
            LIST_ADD(chosen, all.items[i]);
    if (chosen.count == 0 && all.count > 0)
        fail("none of these %zu tests has \"%s\" in its name", all.count, only);
    if (chosen.count == 0 || at_once < 1)
        fail("no tests to run. Usage: runner [--only PATTERN] [--except PATTERN] [--jobs N] [--times] "
             "PATH...");

    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("Running %zu tests, %d at a time\n", chosen.count, at_once);
    Tally tally = run_jobs(&chosen, at_once, timed);
    printf("%d passed, %d failed", tally.passed, tally.failed);
    if (tally.skipped) printf(", %d skipped", tally.skipped);
    putchar('\n');
    free(chosen.items);
    free(all.items);
    return tally.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
