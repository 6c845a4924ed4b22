/* clinic grade: from a download to the gradebook. */
#include "base/fields.h"
#include "base/text.h"
#include "class/basics/disk.h"
#include "class/basics/text.h"
#include "class/book/by_hand.h"
#include "class/book/tables.h"
#include "class/book/upload.h"
#include "class/command/arguments.h"
#include "class/command/commands.h"
#include "class/command/summary.h"
#include "class/intake/layout.h"
#include "class/pages/class.h"
#include "class/pages/student.h"
#include "class/work/pool.h"
#include "class/work/slurm.h"
#include "cli/options.h"
#include "loop/starter.h"
#include "system/files.h"
#include "system/paths.h"
#include "system/trouble.h"
#include "toolchain/card.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_JOBS = 4096, MOST_COMPILE_SECONDS = 1800 };

static const Option options[] = {
    {"out", TAKES_TEXT, "DIR", "for the results; use the same one again to resume or to regrade"},
    {"lab", TAKES_TEXTS, "LAB", "a lab to grade; without it, those that students have worked on"},
    {"tune", TAKES_NOTHING, "", "also grade the tune stage, in a column LAB-tune"},
    {"roster", TAKES_PATH, "CSV", "your export from Canvas or Moodle, which comes back as upload.csv"},
    {"column", TAKES_TEXTS, "[LAB=]HEADING", "the roster's column for a lab's grades, or for their mean"},
    {"deadline", TAKES_TEXT, "TIME", "such as \"2030-03-31 23:59\"; extensions go in the roster"},
    {"late-penalty", TAKES_TEXT, "P", "10% of the score, 10 points, 10%/day or 10/day"},
    {"file-times", TAKES_NOTHING, "", "take a file's own time as when it was handed in"},
    {"private", TAKES_PATH, "JSON", "further cases, which students never see"},
    {"student", TAKES_TEXT, "ID", "grade this student again, with the last run's options"},
    {"seed", TAKES_TEXT, "N", "for the inputs; by default drawn once, and kept in DIR"},
    {"backend", TAKES_TEXT, "sim|gpu", "what runs the kernels"},
    {"jobs", TAKES_TEXT, "N", "checks at once; by default one for each core"},
    {"slurm", TAKES_NOTHING, "", "do the checks as a Slurm job array"},
    {"sbatch", TAKES_TEXTS, "OPTION", "passed on to sbatch, as in --sbatch=--partition=short"},
    {"compile-seconds", TAKES_TEXT, "N", "CPU time that a compiler may take (120)"},
    {"share", TAKES_PATHS, "DIR", "a further folder of the toolchain, for the sandbox to show"},
    {"no-sandbox", TAKES_NOTHING, "", "run students' code with your own rights"},
    {0}};

static const Syntax syntax = {
    "clinic grade SUBMISSIONS --out DIR [OPTION]...\n"
    "Grades a download from Canvas, Moodle, Blackboard or Gradescope, or a folder with one\n"
    "folder for each student. The manual is handouts/grading.md.\n",
    options};

/* The seed always carries over, or nothing could be resumed. With --student so does all the rest, since the
 * whole gradebook is written again. */
static json_t *with_last_run(json_t *given, const char *path) {
    json_t *last = json_load_file(path, 0, NULL), *arguments = json_object();
    if (argument_text(given, "student")) json_object_update(arguments, last);
    json_object_set(arguments, "seed", json_object_get(last, "seed"));
    json_object_update(arguments, given);
    json_object_set_new(arguments, "seed", json_sprintf("%u", argument_seed(arguments)));
    Words operands = words_at(arguments, "operands");
    if (operands.count != 1)
        fail("grade takes one download or folder of submissions. See: clinic grade --help");
    json_object_set_new(arguments, "operands", json_pack("[s]", real_path(operands.items[0])));
    return arguments;
}

static void keep_for_next_run(const json_t *arguments, const char *path) {
    json_t *kept = json_deep_copy(arguments);
    json_object_del(kept, "student");
    json_object_del(kept, "out");
    save_json(path, kept);
}

static Sandbox sandbox_from(const json_t *arguments, const char *out, const Course *course) {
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
    for (size_t i = 0; i < course->count; i++)
        if (course->items[i].graded)
            WORDS_ADD(&sandbox.hidden, lab_counterpart(course->items[i].folder, "solutions"));
    if (sandbox.backend == BACKEND_GPU && !flag_at(arguments, "slurm")) card_require();
    return sandbox;
}

static Words open_exams(Book *book, const Course *course, const json_t *arguments) {
    const char *private_path = argument_text(arguments, "private"), *name = NULL;
    json_t *private_cases = private_path ? private_cases_read(private_path) : json_object(), *cases = NULL;
    json_object_foreach(private_cases, name, cases) {
        bool known = false;
        for (size_t i = 0; i < course->count; i++) known |= same_text(course->items[i].name, name);
        if (!known) fail("%s: there is no lab \"%s\"", private_path, name);
    }
    Words names = {0};
    for (const CourseLab *lab = course->items; lab < course->items + course->count; lab++) {
        if (!lab->graded) continue;
        LIST_ADD(book->exams,
                 exam_open(book->plan, lab->folder, false, json_object_get(private_cases, lab->name)));
        if (!flag_at(arguments, "tune")) continue;
        if (lab_has_tune_stage(lab->folder))
            LIST_ADD(book->exams, exam_open(book->plan, lab->folder, true, NULL));
        else
            printf("%s has no tune stage.\n", lab->name);
    }
    for (size_t i = 0; i < book->exams.count; i++) WORDS_ADD(&names, book->exams.items[i].name);
    return names;
}

static const Person *find_person(const Book *book, const char *who) {
    const Person *found = NULL;
    int count = 0;
    for (const Person *person = book->people.items; person < book->people.items + book->people.count;
         person++) {
        if (same_text(person->id, who)) return person;
        if (!same_text(folded(person->id), folded(who)) &&
            !same_text(folded_name(person->name), folded_name(who)) &&
            !(person->student && same_text(person->student->name, who)))
            continue;
        found = person;
        count++;
    }
    if (count != 1)
        fail("%s student is called \"%s\". Give the id, as in the first column of grades.csv",
             count ? "more than one" : "no", who);
    return found;
}

/* With `only`, that person's checks, whose results are dropped. Otherwise everybody's, less their faults. */
static Jobs wanted_jobs(const Book *book, const Person *only) {
    const Plan *plan = book->plan;
    Jobs wanted = {0};
    json_t *taken = json_object();
    for (const Person *person = book->people.items; person < book->people.items + book->people.count;
         person++)
        for (size_t i = 0; i < book->exams.count && (!only || person == only); i++) {
            const Checks *latest = &person->marks[i].latest.checks,
                         *on_time = &person->marks[i].on_time.checks;
            const char *keys[] = {latest->key, latest->private_key, on_time->key, on_time->private_key};
            for (size_t j = 0; j < COUNT_OF(keys); j++) {
                if (!keys[j] || json_object_get(taken, keys[j])) continue;
                json_object_set_new(taken, keys[j], json_true());
                LIST_ADD(wanted, plan->jobs.items[(size_t)number_at(plan->places, keys[j])]);
                if (only) remove(result_path(plan, keys[j]));
            }
        }
    for (size_t i = 0; i < plan->jobs.count; i++)
        if (plan->jobs.items[i].is_proof || json_object_get(taken, plan->jobs.items[i].key))
            result_drop_fault(plan, plan->jobs.items[i].key);
    return wanted;
}

static void do_checks(const Plan *plan, const Jobs *wanted, const json_t *arguments) {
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

int grade_main(int count, char **words) {
    json_t *given = arguments_parse(count, words, &syntax);
    const char *out = argument_text(given, "out");
    if (!out || !*out) fail("grade needs --out, a folder for the results. See: clinic grade --help");
    const char *last_run = format_text("%s/store/options.json", out);
    json_t *arguments = with_last_run(given, last_run);
    Book book = {.policy =
                     late_policy(argument_text(arguments, "deadline"),
                                 argument_text(arguments, "late-penalty"), flag_at(arguments, "file-times"))};
    Roster roster = {0};
    if (argument_text(arguments, "roster")) {
        roster = roster_open(argument_text(arguments, "roster"));
        book.roster = &roster;
    }

    Words labs = words_at(arguments, "lab"), choices = words_at(arguments, "column");
    Course course = course_open(&labs);
    Words file_names = course_file_names(&course);
    const char *submissions = words_at(arguments, "operands").items[0];
    if (same_text(submissions, real_path(out))) fail("--out must be another folder than the submissions'");
    Download download = download_open(submissions, real_path(out), &file_names);
    announce_download(&download, submissions);
    if (labs.count == 0) course_infer(&course, &download);
    if (book.roster) roster_match(&roster, &download);

    claim_folder(out);
    Plan plan =
        plan_open(format_text("%s/store", real_path(out)), sandbox_from(arguments, real_path(out), &course));
    book.plan = &plan;
    Words exams = open_exams(&book, &course, arguments);
    const int *columns = book.roster ? upload_columns(&roster, &exams, &choices) : NULL;
    book_enter(&book, &course, &download);
    const Person *only =
        argument_text(arguments, "student") ? find_person(&book, argument_text(arguments, "student")) : NULL;
    hand_marks_read(out); /* a slip in them should show before the wait */
    keep_for_next_run(arguments, last_run);
    Jobs wanted = wanted_jobs(&book, only);
    do_checks(&plan, &wanted, arguments);

    json_t *hand_marks = hand_marks_read(out);
    book_settle(&book, hand_marks);
    write_grades(&book, out);
    if (book.roster) write_upload(&book, columns, out);
    for (size_t i = 0; i < book.people.count; i++) write_report(&book, &book.people.items[i], out);
    write_class_page(&book, out);
    return summarize(&book, only, hand_marks, out) ? EXIT_SUCCESS : EXIT_FINDINGS;
}
