/* Grades one submission inside a platform's container:  autograde SETTINGS_FOLDER SUBMISSION RESULTS_FILE
 *
 * A platform gives a run that passes its timeout no points at all. So each check gets a share of the time,
 * and the results are written again after each. */
#include "base/fields.h"
#include "class/basics/disk.h"
#include "class/command/arguments.h"
#include "class/command/commands.h"
#include "class/intake/choose.h"
#include "class/intake/layout.h"
#include "class/platforms/platforms.h"
#include "class/platforms/results.h"
#include "class/work/pool.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/scratch.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <unistd.h>

/* Of the timeout, one part in this many is left for the container to start and to report. */
enum { SPARE_PART = 10 };

typedef struct {
    const Platform *platform;
    bool tune;
    GradingPlan plan;
    Choice choice;
    LIST(Exam) exams;
    const char *source, *results_path;
} Autograding;

static json_t *read_settings(const char *folder) {
    Words names = folder_names(folder);
    json_t *settings =
        names.count == 1 ? json_load_file(format_text("%s/%s", folder, names.items[0]), 0, NULL) : NULL;
    if (!settings) fail("%s should hold one file of settings", folder);
    return settings;
}

static void hand_in(const Autograding *run, json_t *results) {
    json_object_set_new(results, "tune", json_boolean(run->tune));
    save_text(run->results_path, run->platform->report(results));
}

static void save_results(Autograding *run) {
    json_t *results = results_start(run->choice.note, run->choice.diagnosis);
    for (size_t i = 0; i < run->exams.count; i++) {
        const Exam *exam = &run->exams.items[i];
        Checks checks = exam_enter(&run->plan, exam, run->source);
        Score score = exam_score(&run->plan, exam, &checks);
        results_add(results, exam, &score, &run->choice.files);
    }
    hand_in(run, results);
}

/* The private cases go last, since here a program can leave a file for the next to print. */
static Jobs jobs_in_order(Autograding *run) {
    Words keys = {0};
    for (size_t i = 0; i < run->exams.count; i++)
        WORDS_ADD(&keys, exam_enter(&run->plan, &run->exams.items[i], run->source).key);
    WORDS_ADD(&keys, exam_enter(&run->plan, &run->exams.items[0], run->source).private_key);
    Jobs jobs = {0};
    for (size_t i = 0; i < keys.count; i++)
        LIST_ADD(jobs, run->plan.jobs.items[count_at(run->plan.places, keys.items[i])]);
    return jobs;
}

/* Each check but the last may take two thirds of what is left. What it does not need goes to the next. */
static void do_checks(Autograding *run, time_t end) {
    Jobs jobs = jobs_in_order(run);
    for (size_t i = 0; i < jobs.count; i++) {
        int left = (int)(end - time(NULL));
        pool_run_timed(&run->plan, &jobs.items[i], i + 1 < jobs.count ? 2 * left / 3 : left);
        save_results(run);
    }
}

int autograde_main(int count, char **words) {
    if (count != 4) fail(AUTOGRADE_COMMAND " is for a packaged grader's script");
    time_t start = time(NULL);
    json_t *settings = read_settings(words[1]);
    const char *package = folder_of(real_path(words[1]));
    Autograding run = {.platform = platform_named(text_at(settings, "platform")),
                       .tune = flag_at(settings, "tune"),
                       .results_path = words[3]};
    hand_in(&run, results_of_fault("the grader stopped before it had checked anything"));
    if (run.platform->runs_as_root && geteuid() != 0) fail("this grader must run as root");
    int timeout =
        (json_object_get(settings, "minutes") ? int_at(settings, "minutes") : USUAL_TIMEOUT_MINUTES) * 60;

    Words labs = {0};
    WORDS_ADD(&labs, format_text("%s/labs/%s", package, text_at(settings, "lab")));
    Course course = course_open(&labs);
    const CourseLab *lab = &course.items[0];
    Words file_names = course_file_names(&course);
    Student student = student_open(words[2], &file_names);
    run.choice = choose_files(&course, lab, &student);
    if (run.choice.files.count == 0) {
        hand_in(&run, results_without_work(run.choice.problem ? run.choice.problem : "nothing sent"));
        return EXIT_SUCCESS;
    }

    run.plan =
        plan_open(scratch_folder("store"), (Sandbox){.walls = geteuid() == 0 ? WALLS_USER : WALLS_LANDLOCK,
                                                     .seed = argument_seed(settings),
                                                     .compile_seconds = USUAL_COMPILE_SECONDS});
    Exam exam = exam_open(&run.plan, lab->folder, false);
    exam_add_private_cases(&run.plan, &exam, format_text("%s/" PRIVATE_FOLDER "/cases", package),
                           json_object_get(settings, "private"));
    LIST_ADD(run.exams, exam);
    if (run.tune) LIST_ADD(run.exams, exam_open(&run.plan, lab->folder, true));
    run.source = plan_keep_source(&run.plan, &run.choice.files);
    sandbox_require(&run.plan.sandbox);
    do_checks(&run, start + timeout - timeout / SPARE_PART);
    return EXIT_SUCCESS;
}
