/* Grades one submission inside Gradescope's container:  autograde SETTINGS_FOLDER SUBMISSION RESULTS_FILE */
#include "base/fields.h"
#include "class/basics/disk.h"
#include "class/command/arguments.h"
#include "class/command/commands.h"
#include "class/gradescope/results.h"
#include "class/intake/choose.h"
#include "class/intake/layout.h"
#include "class/work/pool.h"
#include "system/files.h"
#include "system/scratch.h"
#include "system/trouble.h"

#include <stdlib.h>
#include <unistd.h>

int autograde_main(int count, char **words) {
    if (count != 4 || geteuid() != 0) fail(AUTOGRADE_COMMAND " is for the run_autograder script, as root");
    const char *results_path = words[3];
    save_json(results_path, results_without_score(
                                "The grader was stopped before it finished. Please tell your instructor."));
    Words names = folder_names(words[1]), labs = {0};
    json_t *settings =
        names.count == 1 ? json_load_file(format_text("%s/%s", words[1], names.items[0]), 0, NULL) : NULL;
    if (!settings) fail("%s should hold one file of settings", words[1]);

    WORDS_ADD(&labs, text_at(settings, "lab"));
    Course course = course_open(&labs);
    Words file_names = course_file_names(&course);
    Student student = student_open(words[2], &file_names);
    Choice choice = choose_files(&course, &course.items[0], &student);
    if (choice.files.count == 0) {
        save_json(results_path, results_without_work(choice.problem ? choice.problem : "nothing sent"));
        return EXIT_SUCCESS;
    }

    Plan plan = plan_open(scratch_folder("store"), (Sandbox){.walls = WALLS_USER,
                                                             .seed = argument_seed(settings),
                                                             .compile_seconds = USUAL_COMPILE_SECONDS});
    LIST(Exam) exams = {0};
    LIST_ADD(exams, exam_open(&plan, course.items[0].folder, false, json_object_get(settings, "private")));
    if (flag_at(settings, "tune")) LIST_ADD(exams, exam_open(&plan, course.items[0].folder, true, NULL));
    const char *source = plan_keep_source(&plan, &choice.files);
    /* The private cases go last, since here a program can leave a file for the next to print. */
    for (size_t i = exams.count; i-- > 0;) exam_enter(&plan, &exams.items[i], source);
    pool_run(&plan, &plan.jobs, 1);

    json_t *results = results_start(choice.note, choice.diagnosis);
    for (size_t i = 0; i < exams.count; i++) {
        Checks checks = exam_enter(&plan, &exams.items[i], source);
        Score score = exam_score(&plan, &exams.items[i], &checks);
        if (!score.graded) {
            save_json(results_path, results_without_score(score.public_why));
            fail("%s", score.why);
        }
        results_add(results, &exams.items[i], &score, &choice.files);
    }
    save_json(results_path, results);
    return EXIT_SUCCESS;
}
