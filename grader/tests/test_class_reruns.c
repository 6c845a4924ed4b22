/* A later run into the same folder loses nothing: no work, no option, and nothing that was typed. */
#include "tests/class/classroom.h"
#include "tests/harness/test.h"

#define RIGHT(name) TEXT(name, twice_source(4, ""))
#define MOSTLY(name) TEXT(name, twice_source(3, "")) /* for 60 */

static void edit_grades(const char *from, const char *to) {
    write_text("out/grades.csv", replaced(text_of("out/grades.csv"), from, to));
}

TEST(emailed_work_joins_the_class_and_outlasts_the_download) {
    laid(packed("class.zip", FILES(MOSTLY("oneann_1_10_twice.c"), MOSTLY("twobo_2_11_twice.c"))));
    write_text("roster.csv", "Student,ID,SIS Login ID,Twice (7)\nPoints Possible,,,20\nAnn One,1,ann,\n"
                             "Bo Two,2,bo,\nCy Three,3,cy,\n");
    GRADE_TWICE("class.zip", "--roster", "roster.csv");
    GRADE_TWICE(laid_folder("mail", FILES(RIGHT("cy/twice.c"))));
    ck_assert_str_eq(marks_in("twice"), "1=60 2=60 3=100");
    ASSERT_CONTAINS(GRADE(laid(RIGHT("attached.c"))).err, "--student ID");
    Outcome one = GRADE("attached.c", "--student", "Bo Two");
    ASSERT_STATUS(one, 0);
    ck_assert_str_eq(notes_of("2"), "attached.c was taken as twice.c; from attached.c");
    GRADE_TWICE("class.zip");
    ck_assert_str_eq(uploaded("Twice (7)"), "12 20 20");

    ck_assert_int_eq(RUN("rm", "-r", "class.zip", "mail", "attached.c", "roster.csv").status, 0);
    GRADE("--forget", "3");
    ck_assert_str_eq(uploaded("Twice (7)"), "12 20 -");
    GRADE(laid(packed("twice-submission.zip", FILES(RIGHT("twice/twice.c")))), "--student", "1");
    ck_assert_str_eq(marks_in("twice"), "1=100 2=100 3=");
}

TEST(the_options_stay_with_the_results_and_each_lab_has_its_own) {
    laid_folder("class", FILES(RIGHT("L_a_attempt_2030-04-01-01-00-00_twice.c")));
    GRADE_TWICE("class", "--deadline", "2030-03-31", "--late-penalty", "25");
    ASSERT_CONTAINS(GRADE("class").out, "--deadline 2030-03-31 --late-penalty 25");
    ck_assert_str_eq(marks_in("twice"), "a=75");

    ck_assert_int_eq(RUN("cp", "-r", twice_lab(), "again").status, 0);
    GRADE(laid_folder("next", FILES(MOSTLY("M_b_attempt_2030-05-01-01-00-00_twice.c"))), "--lab", "./again");
    ck_assert_str_eq(marks_in("again"), "a= b=60");
    ck_assert_str_eq(marks_in("twice"), "a=75 b=");
    GRADE_TWICE("class");
    ck_assert_str_eq(marks_in("twice"), "a=75 b=");
    GRADE("--unset", "deadline");
    ck_assert_str_eq(marks_in("twice"), "a=100 b=");
    ck_assert_str_eq(marks_in("again"), "a= b=60");
}

TEST(a_mark_by_hand_counts_in_a_spreadsheet_s_number_formats) {
    GRADE_TWICE(laid_folder("class", FILES(MOSTLY("ann_1_10_twice.c"), MOSTLY("bo_2_11_twice.c"))));
    write_text("out/marks.csv", "student,lab,mark\n2.0,twice,8.25E+01\n");
    GRADE("--roster", write_text("roster.csv", "id,name\n1.0,Ann\n2.0,Bo\n"));
    ck_assert_str_eq(marks_in("twice"), "1=60 2=82.5");
    ck_assert_str_eq(uploaded("twice"), "60 82.5");
}

TEST(what_is_typed_into_the_grades_stays_and_an_old_copy_undoes_nothing) {
    laid_folder("class",
                FILES(MOSTLY("ann_LATE_1_10_twice.c"), MOSTLY("bo_2_11_twice.c"), MOSTLY("cy_3_12_twice.c")));
    GRADE_TWICE("class");
    write_text("out/grades.csv", "student;Oral;twice;name;notes\r\n1;-2;60;ann;late, was ill\r\n"
                                 "2;\"a;b\";60;bo;see me\r\n3;;60;cy;\r\n;mean;60;;\r\n");
    ASSERT_CONTAINS(GRADE_TWICE("class").out, "has text outside the students' rows, so it is kept as");
    const char *typed =
        "student,twice,name,notes,Oral\n1,60,ann,\"late; was ill\",-2\n2,60,bo,see me,\"a;b\"\n3,60,cy,,\n";
    ck_assert_str_eq(text_of("out/grades.csv"), typed);

    laid_folder("class", FILES(RIGHT("bo_2_13_twice-1.c")));
    GRADE_TWICE("class");
    ck_assert_str_eq(text_of("out/grades.csv"), replaced(typed, "2,60", "2,100"));
    write_text("out/grades.csv", replaced(typed, "3,60", "3,70"));
    ASSERT_CONTAINS(GRADE_TWICE("class").out, "its 60 for 2 in twice was not taken");
    ck_assert_str_eq(marks_in("twice"), "1=60 2=100 3=70");
    ck_assert_str_eq(notes_of("2"), "see me");

    write_text("out/marks.csv", "student,lab,mark,reason,by\n3,twice,70,oral,the head\n");
    edit_grades("1,60", "1,850");
    Outcome too_high = GRADE("--roster", write_text("roster.csv", "id,name\n1,Ann\n2,Bo\n3,Cy\n"));
    ASSERT_STATUS(too_high, 1);
    ASSERT_CONTAINS(too_high.out, "850 was set by hand, but the most is 100");
    ck_assert_str_eq(uploaded("twice"), "- 100 70");
    ASSERT_CONTAINS(text_of("out/marks.csv"), "3,twice,70,oral,the head\n");
    edit_grades("1,,", "1,105,");
    GRADE("--highest-mark", "110");
    ck_assert_str_eq(uploaded("twice"), "105 100 70");
}

TEST(an_emailed_file_is_as_late_as_what_it_replaces_and_outlasts_a_write_up) {
    laid_folder("class", FILES(MOSTLY("ann_LATE_1_10_twice.c"), MOSTLY("bo_2_11_twice.c")));
    GRADE_TWICE("class", "--late-penalty", "25");
    GRADE(laid(RIGHT("twice.c")), "--student", "1");
    GRADE("twice.c", "--student", "2");
    ck_assert_str_eq(marks_in("twice"), "1=75 2=100");
    GRADE(laid_folder("class", FILES(TEXT("bo_2_12_writeup.pdf", "1"))));
    GRADE(laid_folder("class", FILES(TEXT("bo_2_13_more.pdf", "2"))));
    ck_assert_str_eq(marks_in("twice"), "1=75 2=100");
    GRADE(laid_folder("class", FILES(TEXT("bo_2_14_twice-1.c", twice_source(2, "")))));
    ck_assert_str_eq(marks_in("twice"), "1=75 2=30");
}

TEST(forgotten_work_stays_forgotten_while_the_download_holds_it) {
    GRADE_TWICE(laid_folder("class", FILES(RIGHT("a/twice.c"), MOSTLY("b/twice.c"))));
    GRADE("--forget", "a");
    ASSERT_CONTAINS(GRADE("class").out, "as you said to --forget it: the work of a");
    ck_assert_str_eq(marks_in("twice"), "b=60");
    GRADE(laid_folder("class", FILES(MOSTLY("a/twice.c"))));
    ck_assert_str_eq(marks_in("twice"), "a=60 b=60");
}

TEST(an_edit_that_looks_like_an_old_copy_is_never_dropped_in_silence) {
    GRADE_TWICE(laid_folder("class", FILES(MOSTLY("a/twice.c"))));
    edit_grades("a,60,,", "a,60,,see me");
    GRADE("class");
    edit_grades("see me", "");
    Outcome run = GRADE("class");
    ASSERT_CONTAINS(
        run.out,
        "empty cell for a in notes was not taken for an edit. If you meant it, make the change in notes.csv");
    ASSERT_CONTAINS(run.out, "so it is kept as grades-edited-");
}

TEST(notes_that_a_spreadsheet_saved_in_its_own_encoding_come_back_as_utf_8) {
    GRADE_TWICE(laid_folder("class", FILES(MOSTLY("José_1_assignsubmission_file/twice.c"))));
    write_text("out/grades.csv", "student,twice,name,notes,Pr\xFC"
                                 "fung\n1,60,José,tr\xE8s bien,5\x80\n");
    GRADE("class");
    ck_assert_str_eq(text_of("out/grades.csv"), "student,twice,name,notes,Prüfung\n1,60,José,très bien,5€\n");
}

/* Version 1.0 graded a download in which 1 was on time, and then `second`, in which 1 is late, with a penalty
 * of 50. The mark of 2 was set by hand. */
static void unpack_old_results(void) {
    ck_assert_int_eq(RUN("tar", "-xzf", kit_path("grader/tests/class/results-1.0.tar.gz")).status, 0);
}

TEST(results_of_version_1_0_open_whole) {
    unpack_old_results();
    const char *grades = text_of("out/grades.csv"), *upload = text_of("out/upload.csv");
    Outcome run = GRADE("--lab", twice_lab());
    ASSERT_STATUS(run, 0);
    ASSERT_CONTAINS(run.out, "Seed 5.");
    ck_assert_str_eq(marks_in("twice"), "1=60 2=45 3=30 4=");
    ck_assert_str_eq(text_of("out/grades.csv"), grades);
    ck_assert_str_eq(text_of("out/upload.csv"), upload);
}

TEST(and_so_they_do_when_the_first_run_adds_one_file) {
    unpack_old_results();
    GRADE_TWICE(laid(RIGHT("twice.c")), "--student", "4");
    ck_assert_str_eq(marks_in("twice"), "1=60 2=45 3=30 4=100");
    ck_assert_str_eq(notes_of("3"), "");
}

TEST(their_marks_stay_even_when_their_download_is_gone) {
    unpack_old_results();
    remove_tree("second");
    const char *report = text_of("out/reports/3.html");
    edit_grades("1,60", "1,65");
    GRADE_TWICE(laid_folder("mail", FILES(RIGHT("4/twice.c"))));
    GRADE_TWICE("mail");
    ck_assert_str_eq(marks_in("twice"), "1=65 2=45 3=30 4=100");
    ck_assert_str_eq(uploaded("Twice (7)"), "13 9 6 20");
    ck_assert_str_eq(text_of("out/reports/3.html"), report);
    edit_grades("2,45", "2,");
    GRADE_TWICE("mail");
    ck_assert_str_eq(marks_in("twice"), "1=65 2=10 3=30 4=100");
}

TEST(a_job_array_is_looked_for_on_the_cluster_that_took_it) {
    write_script("bin/sbatch", "echo '77;far'");
    write_script("bin/squeue", format_text("echo \"$@\" >'%s/asked'", real_path(".")));
    put_on_path("bin");
    Outcome run = GRADE_TWICE(laid_folder("class", FILES(RIGHT("a/twice.c"))), "--slurm");
    ASSERT_CONTAINS(run.out, "job array 77 on far");
    ASSERT_CONTAINS(text_of("asked"), "--jobs 77 --clusters=far");
    ck_assert_str_eq(text_of("out/store/slurm/array"), "77;far");
}

TEST(help_builds_and_installs_nothing) {
    write_script("bin/make", format_text("touch '%s/made'", real_path(".")));
    put_on_path("bin");
    ASSERT_CONTAINS(CLINIC("grade", "--help").out, "--late-penalty");
    ASSERT_CONTAINS(CLINIC("package", "gradescope", "-h").out, "--private");
    ck_assert(!is_file("made"));
}
