#include "class/work/pool.h"

#include "base/fields.h"
#include "base/map.h"
#include "base/text.h"
#include "class/basics/disk.h"
#include "class/basics/text.h"
#include "class/work/progress.h"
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

static const char *const wall_names[] = {
    [WALLS_BUBBLEWRAP] = "bubblewrap", [WALLS_USER] = "user", [WALLS_NONE] = "none"};

/* Only the lab's own files are ever compiled into a cache that others read. Returns a fault, or NULL. */
static json_t *warm_cache(const Plan *plan, const Job *job, Task *task) {
    const char *key =
        hash_text(format_text("%s %d %d %s", job->bench.hash, plan->sandbox.backend, plan->sandbox.walls,
                              json_dumps(plan->toolchain, JSON_SORT_KEYS)));
    task->cache = store_path(plan, "caches", key);
    int lock = take_lock(store_path(plan, "locks", key), true);
    json_t *outcome = NULL;
    if (!is_folder(task->cache)) {
        const char *draft = format_text("%s.new", task->cache);
        remove_tree(draft);
        make_folders(draft);
        outcome = sandbox_run(&plan->sandbox, &(Task){.name = TASK_WARM, .lab = task->lab, .cache = draft});
        if (same_text(text_at(outcome, "outcome"), OUTCOME_GRADED)) move_into_place(draft, task->cache);
    }
    close(lock);
    return is_folder(task->cache) ? NULL : outcome;
}

static void save_result(const Plan *plan, const Job *job, json_t *outcome) {
    json_t *result = json_pack("{si ss sb sI ss ss sO ss}", "format", STORE_FORMAT, "lab", job->bench.lab,
                               "tune", job->bench.tune, "seed", (json_int_t)plan->sandbox.seed, "source",
                               job->source, "backend", backend_name(plan->sandbox.backend), "toolchain",
                               plan->toolchain, "sandbox", wall_names[plan->sandbox.walls]);
    json_object_update(result, outcome);
    save_json(result_path(plan, job->key), result);
}

/* `last_case` is the time at which cases are stopped, or 0 for none. */
static void do_job(const Plan *plan, const Job *job, time_t last_case) {
    take_lock(store_path(plan, "locks", job->key), true);
    if (is_file(result_path(plan, job->key))) return;
    Task task = {.name = TASK_CHECK,
                 .lab = bench_folder(plan, job->bench),
                 .source = store_path(plan, "sources", job->source),
                 .tune = job->bench.tune};
    json_t *outcome = warm_cache(plan, job, &task);
    if (last_case) task.stop_after = last_case > time(NULL) ? (int)(last_case - time(NULL)) : 1;
    save_result(plan, job, outcome ? outcome : sandbox_run(&plan->sandbox, &task));
}

/* With `seconds`, the job's process is ended after that many. */
static pid_t start_job(const Plan *plan, const Job *job, int seconds) {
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

static void run_phase(const Plan *plan, const Jobs *jobs, bool proofs, int at_once, Progress *progress) {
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

static const char *first_failure(const json_t *result) {
    if (!result) return "its check left no result";
    const json_t *report = json_object_get(result, "report"), *cases = json_object_get(report, "cases");
    if (!report) return text_at(result, "why");
    if (number_at(report, "score") >= LAB_POINTS) return NULL;
    const json_t *finding = json_array_get(json_object_get(report, "findings"), 0);
    for (size_t i = 0; i < json_array_size(cases); i++)
        if (!flag_at(json_array_get(cases, i), "passed"))
            return format_text("in the case \"%s\": %s %s", text_at(json_array_get(cases, i), "name"),
                               text_at(finding, "message"), text_at(finding, "detail"));
    return "it does not get full marks";
}

static void require_proof(const Plan *plan, const Job *proof) {
    const char *failure = first_failure(result_read(plan, proof->key));
    if (!failure) return;
    remove(result_path(plan, proof->key));
    fail("the %ssolution of %s fails here, so its students were not graded:\n  %s\nThe fault is in the lab, "
         "its private cases or the machine. If a file of the toolchain is missing, --share shows its folder "
         "to the sandbox",
         proof->bench.tune ? "tuned " : "", proof->bench.lab, failure);
}

void pool_run(const Plan *plan, const Jobs *jobs, int at_once) {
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

void pool_run_timed(const Plan *plan, const Job *job, int seconds) {
    int status = process_wait(start_job(plan, job, seconds > 0 ? seconds : 1));
    descendants_end();
    if (status == 128 + SIGALRM && !is_file(result_path(plan, job->key)))
        save_result(
            plan, job,
            json_pack("{ss ss}", "outcome", OUTCOME_FAULT, "why", "time ran out before any case was judged"));
}
