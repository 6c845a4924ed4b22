#include "class/work/slurm.h"

#include "base/fields.h"
#include "base/phrase.h"
#include "class/basics/disk.h"
#include "class/basics/text.h"
#include "class/work/pool.h"
#include "class/work/progress.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_TASKS = 100, SECONDS_BETWEEN_QUESTIONS = 10, MOST_SILENCES = 30 };

static size_t count_done(const GradingPlan *plan, const Jobs *jobs) {
    size_t done = 0;
    for (size_t i = 0; i < jobs->count; i++) {
        char *path = result_path(plan, jobs->items[i].key);
        done += is_file(path);
        free(path);
    }
    return done;
}

/* An array is known as sbatch names it: "NUMBER", or "NUMBER;CLUSTER" if it went to another cluster. */
static const char *array_number(const char *array) {
    return format_text("%.*s", (int)strcspn(array, ";"), array);
}

/* A controller that does not answer for a while has not ended the array. */
static bool is_queued(const char *array, int *silences) {
    Command ask = {0};
    int status = 0;
    WORDS_ADD(&ask.words, "squeue", "--noheader", "--format=%i", "--jobs", array_number(array));
    if (strchr(array, ';')) WORDS_ADD(&ask.words, format_text("--clusters=%s", strchr(array, ';') + 1));
    const char *said = process_capture(ask, &status);
    if (status == 0 || strstr(said, "Invalid job id")) {
        *silences = 0;
        return status == 0 && pattern_find("^ *[0-9]", said, NULL);
    }
    if (++*silences > MOST_SILENCES)
        fail("Slurm does not answer. Run the same command later to go on:\n%s", said);
    return true;
}

static void await_array(const GradingPlan *plan, const Jobs *jobs, const char *array) {
    Progress progress = progress_start(jobs->count);
    for (int second = 0, silences = 0; progress.shown < jobs->count; second++) {
        bool ended = second % SECONDS_BETWEEN_QUESTIONS == 0 && !is_queued(array, &silences);
        if (!ended) sleep(1);
        process_heed_interrupt();
        progress_show(&progress, count_done(plan, jobs));
        if (ended) break;
    }
    progress_end(&progress);
}

static const char *submit_array(const GradingPlan *plan, const Jobs *jobs, int at_once,
                                const Words *options) {
    size_t tasks = 0;
    for (size_t i = 0; i < jobs->count && tasks < MOST_TASKS; i++) tasks += !jobs->items[i].is_proof;
    if (tasks == 0) tasks = 1;
    json_t *json = plan_to_json(plan, jobs);
    json_object_set_new(json, "tasks", json_integer((json_int_t)tasks));
    const char *path = store_path(plan, "slurm", format_text("%s.json", hash_text(json_dumps(json, 0))));
    save_json(path, json);

    Command sbatch = {.folder = folder_of(path)};
    WORDS_ADD(&sbatch.words, "sbatch", "--parsable", "--job-name=clinic-grade", "--output=%A_%a.log",
              "--export=ALL",
              format_text("--array=0-%zu%s", tasks - 1, at_once ? format_text("%%%d", at_once) : ""));
    bool names_a_gpu = false;
    for (size_t i = 0; i < options->count; i++)
        names_a_gpu |= pattern_find("^(--gres|--gpus|-G)", options->items[i], NULL);
    if (plan->sandbox.backend == BACKEND_GPU && !names_a_gpu) WORDS_ADD(&sbatch.words, "--gres=gpu:1");
    words_extend(&sbatch.words, options);
    WORDS_ADD(&sbatch.words, kit_path("grader/class/work/task.sh"), kit_path("build/bin/clinic-class"),
              TASK_COMMAND, path);
    int status = 0;
    const char *said = process_capture(sbatch, &status);
    Match match;
    if (status != 0 || !pattern_find("^([0-9]+)(;(.+))?$", said, &match))
        fail("Slurm did not take the job array:\n%sOptions such as a partition go in --sbatch", said);
    printf("Submitted the job array %s%s%s, of %s. It goes on if you stop this command, and the same command "
           "collects it.\n",
           match.group[1], *match.group[3] ? " on " : "", match.group[3], counted(tasks, "task").text);
    fflush(stdout);
    return format_text("%s", match.group[0]);
}

void slurm_run(const GradingPlan *plan, const Jobs *wanted, int at_once, const Words *sbatch_options) {
    if (!find_program("sbatch")) fail("--slurm needs Slurm's sbatch, which is not on PATH");
    const char *record = store_path(plan, "slurm", "array"), *array = read_file(record, NULL);
    Jobs jobs = plan_pending(plan, wanted);
    if (array && jobs.count > 0 && is_queued(array, &(int){0})) {
        printf("Waiting for the job array %s, which an earlier run submitted.\n", array);
        fflush(stdout);
        await_array(plan, &jobs, array);
        jobs = plan_pending(plan, wanted);
    }
    if (jobs.count == 0) return;
    size_t done_before = count_done(plan, &jobs);
    array = submit_array(plan, &jobs, at_once, sbatch_options);
    save_text(record, array);
    await_array(plan, &jobs, array);
    size_t done = count_done(plan, &jobs);
    const char *log =
        read_file(store_path(plan, "slurm", format_text("%s_0.log", array_number(array))), NULL);
    if (done == done_before)
        fail("the job array %s graded nothing. %s", array,
             log ? format_text("Its first task said:\n%s", log)
                 : "It left no log: was it cancelled, and do the nodes see the kit and the --out folder?");
    if (done < jobs.count) printf("Some tasks did not finish. Their logs are in %s\n", folder_of(record));
}

int slurm_task_main(const char *plan_path) {
    json_t *json = json_load_file(plan_path, 0, NULL);
    GradingPlan plan = plan_from_json(json);
    const char *id = getenv("SLURM_ARRAY_TASK_ID");
    if (!id) fail(TASK_COMMAND " is for the job array that `clinic grade --slurm` submits");
    size_t task = strtoul(id, NULL, 10), tasks = (size_t)number_at(json, "tasks"), turn = 0;
    Jobs share = {0};
    for (size_t i = 0; i < plan.jobs.count; i++)
        if (plan.jobs.items[i].is_proof ? task == 0 : turn++ % tasks == task)
            LIST_ADD(share, plan.jobs.items[i]);
    share = plan_pending(&plan, &share);
    pool_run(&plan, &share, 1);
    return EXIT_SUCCESS;
}
