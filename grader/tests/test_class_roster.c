/* Rosters, times and penalties. Nothing is compiled. */
#include "class/basics/moment.h"
#include "class/book/lateness.h"
#include "class/book/owners.h"
#include "class/book/upload.h"
#include "class/work/progress.h"
#include "tests/class/classroom.h"
#include "tests/harness/test.h"

#include <stdlib.h>

static Roster roster_of(const char *text) {
    return roster_open(write_text("roster.csv", text), &(Words){0}, true);
}

/* The roster as it comes back when its first student has 87.5 out of 100. */
static const char *filled(const char *text, const char *choice) {
    Roster roster = roster_of(text);
    ColumnWishes wishes = {0};
    WORDS_ADD(&wishes.exams, "ring");
    WORDS_ADD(&wishes.columns, choice);
    upload_set(&roster, &roster.people.items[0], upload_targets(&roster, &wishes)[0], 87.5);
    sheet_save(&roster.sheet, "upload.csv");
    return text_of("upload.csv");
}

/* The grade belongs at the mark ^, and nothing else may change. */
static const struct {
    const char *roster, *choice, *grade;
} exports[] = {
    {"Student,ID,SIS User ID,SIS Login ID,Section,Scoring (7),Lab 2: Ring (8),Current Score\r\n,,,,,Manual "
     "Posting,,\r\n"
     "    Points Possible,,,,,5.00,20.00,(read only)\r\n\"One, Ann\",11,007,ann, A ,\"4\",^,80\r\n\"Two, "
     "B\xF6\",12,,bo,A,,3,\r\n\r\n",
     NULL, "17.5"},
    {BYTE_ORDER_MARK "Student;ID;Section;Homework (8)\nPoints Possible;;;10,00\nOne, Ann;11;A;^", NULL,
     "8,75"},
    {"Student,ID,A (1),B (2)\nPoints Possible,,10,40\nAnn,11,,^\n", "ring=B", "35"},
    {BYTE_ORDER_MARK "Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Feedback comments\"\n"
                     "\"Participant 21\",\"Ann \"\"A\"\" One\",Submitted,^,50.00,\"two\nlines; =1\"\n",
     NULL, "43.75"},
    {"Identifier;Full name;Grade;Maximum grade\rParticipant 21;Ann One;^;100,00\r", NULL, "87,5"},
    {"Marks for the term\n\nUsername\tLast Name\tring\nann\tOne\t^\n", NULL, "87.5"},
    {"LastName,FirstName,ID,SIS Login ID,Ring (8)\n    Points Possible,,,,10.00\nOne,Ann,11,ann,^\n", NULL,
     "8.75"},
    {"Username,Ring [Total Pts: 40] |7\nann,^\n", NULL, "35"},
    {"Username,Ring Points Grade <Numeric MaxPoints:8>,Ring Scheme Symbol,End-of-Line Indicator\n#a,^,,#\n",
     NULL, "7"},
    {"id,Lab 2: ring (40 points)\nann,^\n", NULL, "35"},
    {"USERNAME,RING [TOTAL PTS: 40 SCORE] |7\nann,^\n", NULL, "35"},
    {"USERNAME,RING POINTS GRADE <NUMERIC MAXPOINTS:8>,END-OF-LINE INDICATOR\n#a,^,#\n", NULL, "7"},
    {"ID,RING (40 POINTS)\nann,^\n", NULL, "35"},
    {"Identifier,Full name,Grade,Maximum grade\nParticipant 21,Ann One,^,4.000E+01\n", NULL, "35"},
    {"id,ring/20\nann,^\n", NULL, "17.5"},
    {"Student,ID,Ring (8),Other (9)\nPoints Possible,,\"1,002.00\",5\nAnn,11,^,\n", NULL, "876.75"},
    {"Student;ID;Ring (8);Other (9)\nPoints Possible;;1.002,00;5\nAnn;11;^;\n", NULL, "876,75"},
    {"Student,ID,Ring Quiz (7),Lab 2: Ring (8)\nPoints Possible,,10,40\nAnn,11,,^\n", NULL, "35"},
    {"Estudiante,ID,ID de inicio de sesión de SIS,Sección,Práctica 2 (8)\nPuntos "
     "posibles,,,,40.00\nAnn,11,ann,A,^\n",
     NULL, "35"},
    {"id,Lab 2,Out of\nann,^,8\n", "Lab 2", "7"},
};

TEST_LOOP(an_export_comes_back_with_only_the_grade_changed, COUNT_OF(exports)) {
    ck_assert_str_eq(filled(replaced(exports[_i].roster, "^", ""), exports[_i].choice),
                     replaced(exports[_i].roster, "^", exports[_i].grade));
}

TEST(a_row_of_punctuation_is_no_student) {
    Roster roster = roster_of("```\nid,name\n---,---\nann,Ann\n```\n");
    ck_assert_uint_eq(roster.people.count, 1);
}

TEST(a_roster_with_no_column_for_the_lab_gains_one) {
    ck_assert_str_eq(filled("Student,ID,Section\r\nPoints Possible,,\r\nAnn,11\r\nBo,12,A", NULL),
                     "Student,ID,Section,ring\r\nPoints Possible,,,100\r\nAnn,11,,87.5\r\nBo,12,A,");
    ck_assert_str_eq(filled("student\nann\n", NULL), "student,ring\nann,87.5\n");
}

static const struct {
    const char *roster, *says;
} bad_rosters[] = {
    {"Student,ID,A (1),B (2)\nPoints Possible,,10,40\nAnn,11,,\n", "--column 'twice=HEADING'"},
    {"Student,ID,Quiz (1)\nPoints Possible,,10\nAnn,11,9\n", "not clear which column"},
    {"Student,ID,Twice Quiz (1)\nPoints Possible,,10\nAnn,11,\n", "not clear which column"},
    {"Student,ID,Lab 2: Heat (1)\nPoints Possible,,10\nAnn,11,\n", "not clear which column"},
    {"Student,ID,Multi-GPU Dot Twice (1)\nPoints Possible,,10\nAnn,11,\n", "not clear which column"},
    {"Student,ID,Twice (1),B (2)\nPoints Possible,,\"1,000\",10\nAnn,11,,\n", "--points"},
    {"id,twice early,twice again\nann,,\n", "several columns"},
    {"id,extension\nann,\nbo,3/4/2030\n", "roster.csv:3: cannot tell what \"3/4/2030\" means"},
    {"id,extension\nann,47573\n", "roster.csv:2:"},
    {"id,name\nann,\"Ann\nbo,Bo\n", "quotation mark"},
    {"who,what\nann,1\n", "no column with one of these headings"},
    {"id,Lab 3 twice\nann,\n", "does not say how many points \"Lab 3 twice\" is out of. Add --points"},
    {"id,twice\nann,\nbo,17\n", "--points"},
    {"Student,ID,SIS Login ID,Twice (20)\nAnn,11,ann,\n", "--points"},
    {"Student,ID,Twice (7)\nPoints Possible,,0\nAnn,11,\n", "--points"},
    {"Username,Twice [Total Pts: 20 Percentage] |7\nann,\n", "--points"},
    {"Identifier,Full name,Grade\nParticipant 1,Ann,\n", "--points"},
    {"Username,A [Total Pts: 5 Score] |7,B [Total Pts: 5 Score] |8\nann,,\n", "not clear which column"},
    {"Benutzername,Nachname\nann,One\n", "--heading 'id=HEADING'"},
    {"id,name\n", "lists no students"},
};

TEST_LOOP(a_roster_in_doubt_stops_the_run_before_any_check, COUNT_OF(bad_rosters)) {
    Outcome run = GRADE_TWICE(laid_folder("class", FILES(TEXT("ann/twice.c", ""))), "--roster",
                              write_text("roster.csv", bad_rosters[_i].roster));
    ASSERT_STATUS(run, 2);
    ASSERT_CONTAINS(run.err, bad_rosters[_i].says);
    ck_assert_str_eq(stored_results(), "");
}

static const struct {
    DownloadLayout layout;
    const char *roster, *id, *name;
    int row; /* among the people; -1 for none */
} matches[] = {
    {LAYOUT_CANVAS, "Student,ID,SIS User ID\nPoints Possible,,\nAnn,5,11\nBo,11,5\n", "11", "ann", 1},
    {LAYOUT_CANVAS, "Student,ID\nPoints Possible,\nann,5\n", "11", "ann", -1},
    {LAYOUT_MOODLE, "Identifier,Full name\nParticipant 1,Ann One\nParticipant 2,Ann One\n", "2", "Ann One",
     1},
    {LAYOUT_MOODLE, "Email,Name\na@example.edu,\"One, Ánn\"\n", "2", "ANN ONE", 0},
    {LAYOUT_FOLDERS, "ID,First name,Last name\n1,Bo,Two\n2,Zo\xC3\xAB,One\n", "zoe\xCC\x88_one", "", 1},
    {LAYOUT_FOLDERS, "ID,Name\n1,Ann One\n2,Ann One\n", "Ann One", "", -1},
    {LAYOUT_GRADESCOPE, "Student,ID,SIS User ID\nPoints Possible,,\nAnn,7,1\nBo,8,7\n", "007", "", 1},
    {LAYOUT_BLACKBOARD, "Last Name,Username\nOne,S_1\n", "s_1", "", 0},
    {LAYOUT_CANVAS, "Student,ID\nPoints Possible,\nAnn,5.0\nBo,11.00\n", "11", "bo", 1},
    /* A number or a name that only happens to fit. */
    {LAYOUT_FOLDERS, "ID,Name\n11.000,Ann One\n11.5,Bo Two\n", "11", "", -1},
    {LAYOUT_MOODLE, "Identifier,Full name\nParticipant 1,Ann One\n", "1", "Team 1", -1},
    {LAYOUT_MOODLE, "ID,Name\n1,Ann One\n2,Bo Two\n", "1", "Bo Two", 1},
    {LAYOUT_BLACKBOARD, "Username,Name\nwang2,Wei Wang\n", "wang7", "Wei Wang", -1},
    {LAYOUT_BRIGHTSPACE, "Username,Name\n#1,Wei Wang\n#2,Wei Wang\n", "2", "Wei Wang", -1},
    {LAYOUT_FOLDERS, "ID,Student ID\n1,2\n2,3\n", "2", "", -1},
    {LAYOUT_FOLDERS, "ID,Team\n1,2\n2,1\n3,2\n", "2", "", -1},
    {LAYOUT_FOLDERS, "identifier,github_username\nx,a\ny,b-a\n", "lab-b-a", "", -1},
};

TEST_LOOP(a_student_gets_their_own_row_or_none, COUNT_OF(matches)) {
    Roster roster = roster_of(matches[_i].roster);
    Student sender = {
        .id = matches[_i].id, .name = matches[_i].name, .layout = matches[_i].layout, .origin = ""};
    const Claims *work = owners_find(&roster, &(Students){.items = &sender, .count = 1});
    for (size_t i = 0; i < roster.people.count; i++)
        ck_assert_msg(work[i].count == ((int)i == matches[_i].row), "%s", matches[_i].roster);
}

TEST(the_instructor_may_say_what_a_column_is_out_of) {
    Roster roster = roster_of("id,Lab 2 ring\nann,\n");
    ColumnWishes wishes = {0};
    WORDS_ADD(&wishes.exams, "ring");
    WORDS_ADD(&wishes.points, "ring=8");
    Target target = upload_targets(&roster, &wishes)[0];
    ck_assert_str_eq(upload_grade(&roster, &roster.people.items[0], target, 87.5), "7");
}

TEST(text_stays_text_in_a_spreadsheet) {
    ck_assert_str_eq(csv_cell("=1+1"), "'=1+1");
    ck_assert_str_eq(csv_cell(" @a,\"b\""), "\"' @a,\"\"b\"\"\"");
    ck_assert_str_eq(csv_cell("a;=1"), "\"a;=1\"");
    ck_assert_str_eq(csv_unguarded("'-x"), "-x");
}

enum { LAST_MINUTE = 1901231940 }; /* 2030-03-31 23:59 UTC */

static const char *const same_minute[] = {"2030-03-31 23:59",
                                          "2030-03-31T23:59:00Z",
                                          "31.03.2030 23:59",
                                          "2030-03-31-23-59-00",
                                          "2030-04-01 01:59 +02:00",
                                          "2030-03-31 16:59:00.250000000 -07:00",
                                          "Sunday, 31 March 2030, 11:59 PM",
                                          "Sunday, March 31, 2030, 11:59 PM",
                                          "3/31/2030 23:59",
                                          "31/03/2030 11:59 PM",
                                          "Sonntag, 31. März 2030, 23:59",
                                          "domingo, 31 de marzo de 2030, 23:59"};

TEST_LOOP(a_time_is_read_as_each_platform_writes_it, COUNT_OF(same_minute)) {
    setenv("TZ", "UTC", 1);
    Moment moment = {0};
    ck_assert(moment_read(same_minute[_i], &moment));
    ck_assert_int_eq(moment.first, LAST_MINUTE);
    ck_assert(!moment_read("2030-02-30", &moment) && !moment_read("2030-03-31 soon", &moment));
}

static const struct {
    const char *deadline, *penalty, *extension;
    Arrival arrival;
    double of_80;
} arrivals[] = {
    {"2030-03-31 23:59", "10%", "", {.time = LAST_MINUTE + 59}, 80},
    {"2030-03-31", "10%", "", {.time = LAST_MINUTE + 59}, 80},
    {"2030-03-31 23:59", "10%", "", {.time = LAST_MINUTE + 60}, 72},
    {"2030-03-31", "10/day", "", {.time = LAST_MINUTE + 60 + SECONDS_A_DAY}, 60},
    {"2030-03-31", "60%/day", "", {.time = LAST_MINUTE + 60 + SECONDS_A_DAY}, 0},
    {"2030-03-31", "10/day", "1 day", {.time = LAST_MINUTE + 60 + SECONDS_A_DAY}, 70},
    {"2030-03-31", "10/day", "2030-04-02", {.time = LAST_MINUTE + 60 + SECONDS_A_DAY}, 80},
    {NULL, "25%", "", {.flag = FLAG_LATE}, 60},
    {NULL, "25%", "2", {.flag = FLAG_LATE}, 80},
    {"2000-01-01", "25%", "", {0}, 80},
};

TEST_LOOP(late_work_takes_the_stated_penalty, COUNT_OF(arrivals)) {
    setenv("TZ", "UTC", 1);
    Roster roster = roster_of(format_text("id,Extension\nann,%s\n", arrivals[_i].extension));
    LatePolicy policy = late_policy(arrivals[_i].deadline, arrivals[_i].penalty, false);
    Lateness lateness = lateness_of(&policy, &roster.people.items[0], arrivals[_i].arrival);
    ck_assert_double_eq_tol(after_penalty(&policy, lateness, 80), arrivals[_i].of_80, 1e-9);
}

TEST(the_progress_bar_shows_the_time_left) {
    ck_assert_str_eq(progress_line(100, 300, 300),
                     "[##########--------------------] 100 of 300, about 10 min left");
    ASSERT_CONTAINS(progress_line(9, 10, 45), "about 5 s left");
}
