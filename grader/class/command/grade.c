/* clinic grade: from a download to the gradebook. */
#include "base/fields.h"
#include "base/text.h"
#include "class/basics/disk.h"
#include "class/book/carried.h"
#include "class/book/fill.h"
#include "class/book/grades.h"
#include "class/command/arguments.h"
#include "class/command/commands.h"
#include "class/command/gather.h"
#include "class/command/settings.h"
#include "class/command/summary.h"
#include "class/intake/received.h"
#include "class/pages/class.h"
#include "class/pages/feedback.h"
#include "class/pages/student.h"
#include "class/work/pool.h"
#include "class/work/slurm.h"
#include "clinic/build/card.h"
#include "clinic/cli/options.h"
#include "clinic/course/starter.h"
#include "clinic/judge/lab.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_JOBS = 4096, MOST_COMPILE_SECONDS = 1800, HIGHEST_BONUS_MARK = 1000 };

static Sandbox sandbox_from(const json_t *arguments, const char *out, const Course *course,
                            const Students *senders) {
    const char *backend = argument_text(arguments, "backend");
    Sandbox sandbox = {.walls = flag_at(arguments, "no-sandbox") ? WALLS_NONE : WALLS_BUBBLEWRAP,
                       .backend = backend ? backend_named(backend) : BACKEND_SIM,
                       .seed = argument_seed(arguments),
                       .compile_seconds = (int)argument_number(arguments, "compile-seconds", 1,
                                                               MOST_COMPILE_SECONDS, USUAL_COMPILE_SECONDS),
                       .shared = words_at(arguments, "share"),
                       .hidden = words_at(arguments, "operands")};
    WORDS_ADD(&sandbox.hidden, out, argument_text(arguments, "roster"));
    WORDS_ADD(&sandbox.hidden, argument_text(arguments, "private"));
    WORDS_ADD(&sandbox.hidden, argument_text(arguments, "groups"));
    for (const Student *one = senders->items; one < senders->items + senders->count; one++)
        if (!words_hold(&sandbox.hidden, one->origin) && access(one->origin, F_OK) == 0)
            WORDS_ADD(&sandbox.hidden, one->origin);
    for (size_t i = 0; i < course->count; i++)
        if (course->items[i].graded)
            WORDS_ADD(&sandbox.hidden, course->items[i].folder, lab_solution(course->items[i].folder));
    if (sandbox.backend == BACKEND_GPU && !flag_at(arguments, "slurm")) card_require();
    return sandbox;
}

static Words open_exams(Book *book, const Course *course, const json_t *arguments) {
    const char *private_path = settings_file(arguments, "private", book->plan->store), *name = NULL;
    json_t *private_cases = private_path ? private_cases_read(private_path) : json_object(), *cases = NULL;
    json_object_foreach(private_cases, name, cases) {
        bool known = false;
        for (size_t i = 0; i < course->count; i++) known |= same_text(course->items[i].name, name);
        if (!known) fail("%s: there is no lab \"%s\"", private_path, name);
    }
    Words names = {0};
    for (const CourseLab *lab = course->items; lab < course->items + course->count; lab++) {
        if (!lab->graded) continue;
        cases = json_object_get(private_cases, lab->name);
        if (cases && !manifest_read(lab->folder).program)
            private_cases_settle(private_path, lab->folder, cases); /* before any is kept */
        Exam exam = exam_open(book->plan, lab->folder, false);
        exam_add_private_cases(book->plan, &exam, private_path, cases);
        LIST_ADD(book->exams, exam);
        if (!flag_at(arguments, "tune") && book->weights.of[PART_TUNE] <= 0) continue;
        if (lab_has_tune_stage(lab->folder))
            LIST_ADD(book->exams, exam_open(book->plan, lab->folder, true));
        else
            printf("%s has no tune stage.\n", lab->name);
    }
    for (size_t i = 0; i < book->exams.count; i++)
        if (!is_part_of_lab(book, &book->exams.items[i])) WORDS_ADD(&names, book->exams.items[i].name);
    return names;
}

/* Everybody's checks, less their faults, since the whole gradebook is written again. The results of `only`
 * are dropped. */
static Jobs wanted_jobs(const Book *book, const Person *only) {
    const GradingPlan *plan = book->plan;
    Jobs wanted = {0};
    json_t *taken = json_object();
    for (const Person *person = book->people.items; person < book->people.items + book->people.count;
         person++)
        for (size_t i = 0; i < book->exams.count; i++) {
            const Checks *latest = &person->marks[i].latest.checks,
                         *on_time = &person->marks[i].on_time.checks;
            const char *keys[] = {latest->key, latest->private_key, on_time->key, on_time->private_key};
            for (size_t j = 0; j < COUNT_OF(keys); j++) {
                if (keys[j] && person == only) remove(result_path(plan, keys[j]));
                if (!keys[j] || json_object_get(taken, keys[j])) continue;
                json_object_set_new(taken, keys[j], json_true());
                LIST_ADD(wanted, plan->jobs.items[(size_t)number_at(plan->places, keys[j])]);
            }
        }
    for (size_t i = 0; i < plan->jobs.count; i++)
        if (plan->jobs.items[i].is_proof || json_object_get(taken, plan->jobs.items[i].key))
            result_drop_fault(plan, plan->jobs.items[i].key);
    return wanted;
}

static void do_checks(const GradingPlan *plan, const Jobs *wanted, const json_t *arguments) {
    size_t left = 0;
    for (size_t i = 0; i < wanted->count; i++) left += !is_file(result_path(plan, wanted->items[i].key));
    printf("Checks to do: %zu. Done before: %zu. Seed %u.\n", left, wanted->count - left, plan->sandbox.seed);
    fflush(stdout);
    int at_once = (int)argument_number(arguments, "jobs", 1, MOST_JOBS, 0);
    Words sbatch = words_at(arguments, "sbatch");
    Jobs pending = plan_pending(plan, wanted);
    if (flag_at(arguments, "slurm"))
        slurm_run(plan, wanted, at_once, &sbatch);
    else /* ranks of several checks would fill one card's memory */
        pool_run(plan, &pending,
                 at_once                                ? at_once
                 : plan->sandbox.backend == BACKEND_GPU ? 1
                                                        : count_cores());
}

static void claim_folder(const char *out) {
    const char *store = format_text("%s/store", out);
    if (!is_folder(store) &&
        (is_file(format_text("%s/grades.csv", out)) || is_file(format_text("%s/index.html", out))))
        fail("%s has a grades.csv or an index.html that grading did not write. Give --out another folder",
             out);
    if (!make_folders(store)) fail("cannot make the folder %s: %s", store, strerror(errno));
    const char *lock = format_text("%s/lock", store);
    if (take_lock(lock, false) >= 0) return;
    fprintf(stderr, "Waiting for another run that is using %s.\n", out);
    take_lock(lock, true);
}

static Roster *open_roster(const json_t *arguments, const char *store, const LatePolicy *policy) {
    const char *path = settings_file(arguments, "roster", store),
               *groups = settings_file(arguments, "groups", store);
    if (!path && groups) fail("--groups says who in a roster is in which group, so it needs --roster");
    if (!path) return NULL;
    Words headings = words_at(arguments, "heading");
    Roster *roster = allocate(1, sizeof *roster);
    *roster = roster_open(path, &headings, policy->deadline || policy->penalty > 0);
    if (groups) roster_add_groups(roster, groups);
    return roster;
}

static const Target *find_targets(const Book *book, const Course *course, const Words *exams,
                                  const json_t *arguments) {
    ColumnWishes wishes = {
        .exams = *exams, .columns = words_at(arguments, "column"), .points = words_at(arguments, "points")};
    for (size_t i = 0; i < course->count; i++) WORDS_ADD(&wishes.all_labs, course->items[i].name);
    const Target *found = upload_targets(book->roster, &wishes);
    Target *targets = allocate(book->exams.count, sizeof *targets);
    for (size_t i = 0; i < book->exams.count; i++)
        targets[i] = is_part_of_lab(book, &book->exams.items[i]) ? (Target){NO_COLUMN, NULL} : *found++;
    return targets;
}

static void keep_for_later_runs(const Book *book, const Words *labs, const Students *senders,
                                const json_t *arguments) {
    carried_save(book->plan->store, book->carried);
    received_save(book->plan->store, senders, book->forgotten);
    settings_keep(arguments, book->plan->store, labs);
}

static DiagnosisSheet read_diagnoses(const Book *book, const char *out) {
    Ids ids = book_ids(book);
    return diagnoses_read(out, book->rubric, &ids);
}

/* `targets` is NULL if there is no roster. */
static Amendments write_results(Book *book, const Target *targets, const Rulings *rulings, const char *out) {
    Amendments amendments = amendments_take(book, out);
    amendments_share_among_teams(&amendments, book, out);
    DiagnosisSheet diagnoses = read_diagnoses(book, out);
    book_settle(book, amendments.marks, &diagnoses);
    diagnoses_save(&diagnoses, out);
    if (targets) fill_roster(book, targets, rulings);
    write_grades(book, &amendments, out);
    if (targets) write_upload(book, out);
    Lineages *lineages = allocate(book->exams.count, sizeof *lineages);
    for (size_t i = 0; i < book->exams.count; i++)
        if (!book->exams.items[i].version.tune) lineages[i] = lineages_trace(book, i);
    for (size_t i = 0; i < book->people.count; i++) write_report(book, &book->people.items[i], lineages, out);
    write_class_page(book, lineages, out);
    free(lineages);
    write_feedback_archives(book, out);
    return amendments;
}

int grade_main(int count, char **words) {
    json_t *given = arguments_parse(count, words, &grade_syntax);
    const char *out = argument_text(given, "out"), *who = argument_text(given, "student");
    if (!out || !*out) fail("grade needs --out, a folder for the results. See: clinic grade --help");
    /* A new folder is not made until there is something to put into it. */
    const char *store = format_text("%s/store", real_path(out));
    bool is_new = !is_folder(store);
    if (!is_new) claim_folder(out);
    json_t *arguments = settings_with_earlier(given, store);
    Book book = {
        .policy = late_policy(argument_text(arguments, "deadline"), argument_text(arguments, "late-penalty"),
                              flag_at(arguments, "file-times")),
        .weights = weights_read(argument_text(arguments, "weights")),
        .rubric = rubric_read(settings_file(arguments, "rubric", store)),
        .highest_mark =
            (double)argument_number(arguments, "highest-mark", LAB_POINTS, HIGHEST_BONUS_MARK, LAB_POINTS)};
    book.roster = open_roster(arguments, store, &book.policy);
    Words labs = words_at(arguments, "lab");
    Course course = course_open(&labs);
    Students senders = gather_work(&book, &course, arguments, real_path(out));
    if (labs.count == 0) course_infer(&course, &senders);
    labs = course_graded_labs(&course);
    received_note_labs(&senders, &labs);

    if (is_new) claim_folder(out);
    GradingPlan plan = plan_open(format_text("%s/store", real_path(out)),
                                 sandbox_from(arguments, real_path(out), &course, &senders));
    book.plan = &plan;
    Words exams = open_exams(&book, &course, arguments);
    const Target *targets = book.roster ? find_targets(&book, &course, &exams, arguments) : NULL;
    const Rulings rulings = {words_at(arguments, "replace"), words_at(arguments, "keep")};
    rulings_require_known(&rulings, &book.people);
    const Person *only = who ? people_require(&book.people, who) : NULL;
    amendments_take(&book, out); /* a slip in them should show before the wait */
    read_diagnoses(&book, out);
    book_enter(&book, &course);
    keep_for_later_runs(&book, &labs, &senders, arguments);
    Jobs wanted = wanted_jobs(&book, only);
    do_checks(&plan, &wanted, arguments);

    Amendments amendments = write_results(&book, targets, &rulings, out);
    return summarize(&book, only, &amendments, targets, out) ? EXIT_SUCCESS : EXIT_FINDINGS;
}
