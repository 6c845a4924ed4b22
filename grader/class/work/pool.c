#include "class/work/pool.h"

#include "base/map.h"
#include "base/text.h"
#include "class/basics/disk.h"
#include "class/basics/text.h"
#include "class/work/progress.h"
#include "class/work/result.h"
#include "clinic/judge/lab.h"
#include "clinic/system/descendants.h"
#include "clinic/system/files.h"
#include "clinic/system/trouble.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Of a timed job, one part in this many is kept for judging the cases that ran. */
enum { JUDGING_PART = 6 };

/* Only the lab's own files are ever compiled into a cache that others read. */
static Ending warm_cache(const GradingPlan *plan, const Job *job, Task *task) {
    const char *key =
        hash_text(format_text("%s %d %d %s", job->version.hash, plan->sandbox.backend, plan->sandbox.walls,
                              json_dumps(plan->toolchain, JSON_SORT_KEYS)));
    task->cache = store_path(plan, "caches", key);
    int lock = take_lock(store_path(plan, "locks", key), true);
    Ending ending = {.kind = ENDED_GRADED};
    if (!is_folder(task->cache)) {
        const char *draft = format_text("%s.new", task->cache);
        remove_tree(draft);
        make_folders(draft);
        ending = sandbox_run(&plan->sandbox, &(Task){.kind = TASK_WARM, .lab = task->lab, .cache = draft});
        if (ending.kind == ENDED_GRADED) move_into_place(draft, task->cache);
    }
    close(lock);
    return ending;
}

/* `last_case` is the time at which cases are stopped, or 0 for none. */
static void do_job(const GradingPlan *plan, const Job *job, time_t last_case) {
    take_lock(store_path(plan, "locks", job->key), true);
    if (is_file(result_path(plan, job->key))) return;
    Task task = {.kind = TASK_CHECK,
                 .lab = version_folder(plan, job->version),
                 .source = store_path(plan, "sources", job->source),
                 .tune = job->version.tune};
    Ending ending = warm_cache(plan, job, &task);
    if (last_case) task.stop_after = last_case > time(NULL) ? (int)(last_case - time(NULL)) : 1;
    if (ending.kind == ENDED_GRADED) ending = sandbox_run(&plan->sandbox, &task);
    result_save(plan, job, &ending);
}

/* With `seconds`, the job's process is ended after that many. */
static pid_t start_job(const GradingPlan *plan, const Job *job, int seconds) {
    pid_t parent = getpid();
    fflush(NULL);
    pid_t child = fork();
    if (child < 0) fail("cannot start a process: %s", strerror(errno));
    if (child > 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    process_guard();
    alarm((unsigned)seconds);
    if (getppid() == parent) do_job(plan, job, seconds ? time(NULL) + seconds - seconds / JUDGING_PART : 0);
    exit(EXIT_SUCCESS);
}

static void run_phase(const GradingPlan *plan, const Jobs *jobs, bool proofs, int at_once,
                      Progress *progress) {
    int running = 0;
    Map workers = {0}; /* the orphans of a worker that dies become our children too */
    for (size_t next = 0; next < jobs->count || running > 0;) {
        if (next < jobs->count && running < at_once) {
            const Job *job = &jobs->items[next++];
            if (job->is_proof != proofs || is_file(result_path(plan, job->key))) continue;
            map_slot(&workers, (uint64_t)start_job(plan, job, 0))->number = 1;
            running++;
            continue;
        }
        siginfo_t ended = {0};
        int waited = waitid(P_ALL, 0, &ended, WEXITED);
        process_heed_interrupt();
        if (waited != 0 || !map_get(&workers, (uint64_t)ended.si_pid).number) continue;
        map_slot(&workers, (uint64_t)ended.si_pid)->number = 0;
        running--;
        if (!proofs) progress_show(progress, progress->shown + 1);
    }
    map_free(&workers);
}

static const char *first_failure(Result result) {
    if (!result.exists) return "its check left no result";
    if (result.ending.kind != ENDED_GRADED) return result.ending.why;
    if (result.score >= LAB_POINTS) return NULL;
    for (size_t i = 0; i < result.cases.count && result.findings.count > 0; i++)
        if (!case_passed(&result, i))
            return format_text("in the case \"%s\": %s %s", result.cases.items[i].name,
                               result.findings.items[0].message, result.findings.items[0].detail);
    return "it does not get full marks";
}

static void require_proof(const GradingPlan *plan, const Job *proof) {
    const char *failure = first_failure(result_read(plan, proof->key));
    if (!failure) return;
    remove(result_path(plan, proof->key));
    fail("the %ssolution of %s fails here, so its students were not graded:\n  %s\nThe fault is in the lab, "
         "its private cases or the machine. If a file of the toolchain is missing, --share shows its folder "
         "to the sandbox",
         proof->version.tune ? "tuned " : "", proof->version.lab, failure);
}

void pool_run(const GradingPlan *plan, const Jobs *jobs, int at_once) {
    if (jobs->count == 0) return;
    sandbox_require(&plan->sandbox);
    run_phase(plan, jobs, true, at_once, NULL);
    size_t others = 0;
    for (size_t i = 0; i < jobs->count; i++) {
        if (jobs->items[i].is_proof) require_proof(plan, &jobs->items[i]);
        others += !jobs->items[i].is_proof;
    }
    if (others == 0) return;
    Progress progress = progress_start(others);
    run_phase(plan, jobs, false, at_once, &progress);
    progress_end(&progress);
}

void pool_run_timed(const GradingPlan *plan, const Job *job, int seconds) {
    int status = process_wait(start_job(plan, job, seconds > 0 ? seconds : 1));
    descendants_end();
    if (status == 128 + SIGALRM && !is_file(result_path(plan, job->key)))
        result_save(plan, job, &(Ending){ENDED_IN_FAULT, .why = "time ran out before any case was judged"});
}
