/* Each platform's download and roster, from end to end, for an assignment of 20 points. */
#include "class/basics/text.h"
#include "tests/class/classroom.h"
#include "tests/harness/test.h"

#define LATE "--deadline", "2030-03-31 23:59", "--late-penalty", "10%/day"
#define RIGHT(name) TEXT(name, twice_source(4, ""))
#define MOSTLY(name) TEXT(name, twice_source(3, "")) /* for 60 */

static const char *download(Parcel files) { return laid(packed("download.zip", files)); }
static const char *roster(const char *text) { return write_text("roster.csv", text); }

static const char blackboard[] = BYTE_ORDER_MARK
    "\"Last Name\",\"First Name\",\"Username\",\"Student ID\",\"Total [Total Pts: up to 20 Score] |7002\","
    "\"Lab 3 Twice [Total Pts: 20 Score] |7003\"\n"
    "\"One\",\"Ann\",\"aone\",\"00710101\",\"\",\"Needs Grading\"\n"
    "\"Twö\",\"Bo\",\"b_two\",\"00710102\",\"\",\"Needs Grading\"\n";

TEST(blackboard_s_export_is_filled_to_its_scale_in_either_encoding) {
    const char *zip = download(FILES(MOSTLY("Lab 3_aone_attempt_2030-03-30-10-00-00_twice.c"),
                                     RIGHT("Lab 3_aone_attempt_2030-03-31-22-00-00_twice.c"),
                                     MOSTLY("Lab 3_b_two_attempt_2030-03-31-10-00-00_twice.c")));
    const char *filled = replaced(replaced(blackboard, "\"Needs Grading\"", "20"), "\"Needs Grading\"", "12");
    Outcome run = GRADE_TWICE(zip, "--roster", roster(blackboard));
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(text_of("out/upload.csv"), filled);

    char *tabs = format_text("%s", blackboard), *filled_tabs = format_text("%s", filled), *comma = NULL;
    while ((comma = strchr(tabs, ',')) || (comma = strchr(filled_tabs, ','))) *comma = '\t';
    run = GRADE_TWICE(zip, "--roster", laid(recoded(TEXT("export.xls", tabs), "UTF-8", "UTF-16LE")));
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(recoded(parcel_read("", "out/upload.csv"), "UTF-16LE", "UTF-8").bytes, filled_tabs);
    ck_assert_ptr_null(strstr(GRADE_TWICE(zip).out, "had been edited"));
}

#define WORKSHEET_HEADER                                                                                     \
    "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (submission),Feedback comments\n"

static const char worksheet[] =
    WORKSHEET_HEADER "Participant 501,Ann One,Submitted,Team 1,,20.00,\"Sunday, 31 March 2030, 9:15 PM\",\n"
                     "Participant 502,Bo Two,Submitted,Team 1,,20.00,\"Sunday, 31 March 2030, 9:15 PM\",\n"
                     "Participant 503,Bo Two,Submitted,Team 2,,20.00,\"Sunday, 31 March 2030, 9:15 PM\",\n"
                     "Participant 504,Di Four,Submitted,Team 2,,20.00,\"Tuesday, 2 April 2030, 8:00 AM\",\n"
                     "Participant 505,Ed Five,No submission,Team 2,,20.00,-,\n";

TEST(a_moodle_team_shares_its_mark_whatever_its_number) {
    const char *const numbers[][2] = {{"31", "32"}, {"503", "501"}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        start_another_class();
        download(FILES(RIGHT(format_text("Team 1_%s_assignsubmission_file/twice.c", numbers[i][0])),
                       MOSTLY(format_text("Team 2_%s_assignsubmission_file/twice.c", numbers[i][1]))));
        Outcome run = GRADE_TWICE("download.zip", "--seed", "1", "--roster", roster(worksheet));
        ASSERT_STATUS(run, 0);
        ck_assert_str_eq(uploaded("Grade"), "20 20 12 12 12");
        ck_assert_str_eq(notes_of("505"), "the work of Team 2");
    }
    GRADE(LATE);
    ck_assert_str_eq(marks_in("twice"), "501=100 502=100 503=48 504=48 505=48");

    roster(replaced(worksheet, "Group", "Cohort"));
    Outcome without_groups = GRADE("--unset", "deadline");
    ASSERT_STATUS(without_groups, 1);
    ASSERT_CONTAINS(without_groups.out, "the roster needs a column Group");
    ck_assert_str_eq(uploaded("Grade"), "- - - - -");
}

TEST(moodle_s_extension_counts_in_any_language_once_the_columns_are_named) {
    const char *zip = download(FILES(RIGHT("Ann One_501_assignsubmission_file/twice.c"),
                                     MOSTLY("Bo Two_503_assignsubmission_file_/twice.c"),
                                     RIGHT("Di Four_504_assignsubmission_file/twice.c")));
    GRADE_TWICE(zip, "--roster", roster(worksheet), LATE);
    ck_assert_str_eq(uploaded("Grade"), "20 - 12 16 -");
    roster(
        replaced(worksheet, "Four,Submitted",
                 "Four,\"Submitted for grading - Extension granted until: Friday, 5 April 2030, 11:59 PM\""));
    GRADE_TWICE(zip);
    ck_assert_str_eq(uploaded("Grade"), "20 - 12 20 -");

    roster("ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Zuletzt geändert (Abgabe)\n"
           "Teilnehmer/in501,Ann One,Abgegeben,,,\"20,00\",\"Montag, 1. April 2030, 09:15\"\n"
           "Teilnehmer/in503,Bo Two,Abgegeben,,,\"20,00\",\"Sonntag, 31. März 2030, 21:15\"\n"
           "Teilnehmer/in504,Di Four,\"Abgegeben - Verlängertes Abgabeende bis: Freitag, 5. April 2030, "
           "23:59\",,,"
           "\"20,00\",\"Dienstag, 2. April 2030, 08:00\"\n");
    start_another_class();
    Outcome unnamed = GRADE_TWICE(zip, "--roster", "roster.csv", LATE);
    ASSERT_STATUS(unnamed, 2);
    ASSERT_CONTAINS(unnamed.err,
                    "--heading 'name=HEADING' --heading 'grade=HEADING' --heading 'points=HEADING'");
    Outcome named = GRADE_TWICE(zip, "--roster", "roster.csv", LATE, "--heading", "name=Vollständiger Name",
                                "--heading", "grade=Bewertung", "--heading", "points=Bestwertung",
                                "--heading", "submitted=Zuletzt geändert (Abgabe)");
    ASSERT_STATUS(named, 0);
    ck_assert_str_eq(uploaded("Bewertung"), "18 12 20");
}

#define LAB_3 "Lab 3: Twice (5501)"

static const char canvas[] = "Student,ID,SIS Login ID,Lab 2: Ring (5500)," LAB_3 ",Final Score\n"
                             ",,,Manual Posting,Manual Posting,\n"
                             "    Points Possible,,,20.00,20.00,(read only)\n"
                             "\"One, Ann\",106,aone,18.00,,45\n"
                             "\"Two, Bo\",107,btwo,EX,,0\n"
                             "\"Three, Cy\",108,cthree,20.00,,50\n"
                             "\"Four, Di\",109,dfour,20.00,,50\n"
                             "\"Five, Ed\",110,efive,20.00,EX,50\n";

TEST(canvas_s_marks_and_excuses_stay_and_a_misnamed_file_is_taken) {
    const char *zip = download(FILES(MOSTLY("oneann_106_1_twice.c"), MOSTLY("twobo_107_2_twice (1).c"),
                                     TEXT("twobo_107_3_writeup.pdf", ""), RIGHT("threecy_108_4_cy_twice.c"),
                                     RIGHT("fourdi_109_5_twice.c.txt"), RIGHT("fiveed_LATE_110_6_twice.c")));
    Outcome run = GRADE_TWICE(zip, "--roster", roster(canvas));
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(uploaded(LAB_3), "12 12 20 20 EX");
    ck_assert_str_eq(notes_of("107"), "twice (1).c was taken as twice.c");
    ck_assert_str_eq(notes_of("108"), "cy_twice.c was taken as twice.c");
    ck_assert_str_eq(notes_of("109"), "twice.c.txt was taken as twice.c");

    roster(replaced(replaced(replaced(canvas, "18.00,", "18.00,17.00"), "EX,", "EX,12.00"), "cthree,20.00,",
                    "cthree,20.00,5.00"));
    run = GRADE_TWICE(zip);
    ASSERT_STATUS(run, 1);
    ASSERT_CONTAINS(run.out, "106: the roster's 17.00 stays, in place of 12");
    ck_assert_str_eq(uploaded(LAB_3), "17.00 12.00 5.00 20 EX");
    GRADE("--replace", "all", "--keep", "108");
    run = GRADE_TWICE(zip);
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(uploaded(LAB_3), "12 12.00 5.00 20 EX");
    /* The ruling was on the mark that was there at the time. */
    roster(replaced(text_of("roster.csv"), "17.00", "19.00"));
    GRADE_TWICE(zip);
    ck_assert_str_eq(uploaded(LAB_3), "19.00 12.00 5.00 20 EX");
}

TEST(a_canvas_group_shares_its_mark_once_its_members_are_known) {
    const char *zip = download(FILES(RIGHT("labteam1_106_1_twice.c"), MOSTLY("labteam2_LATE_108_2_twice.c")));
    Outcome run = GRADE_TWICE(zip, "--roster", roster(canvas));
    ASSERT_STATUS(run, 1);
    ASSERT_CONTAINS(run.out, "add a column Group to the roster");
    ck_assert_ptr_null(strstr(run.out, "Sent nothing"));
    ck_assert_str_eq(notes_of("107"), "may be in a group that sent work");

    run = GRADE("--groups",
                write_text("groups.csv",
                           "name,canvas_user_id,user_id,login_id,sections,group_name\n"
                           "Ann One,106,1,aone,A,Lab Team 1\nBo Two,107,2,btwo,A,Lab Team 1\n"
                           "Cy Three,108,3,cthree,A,Lab Team 2\nDi Four,109,4,dfour,A,Lab Team 2\n"));
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(uploaded(LAB_3), "20 20 12 12 EX");
    roster("Student,ID,Group," LAB_3
           "\nPoints Possible,,,20\nAnn One,106,A,\nBo Two,107,B,\nCy Three,108,B,\n"
           "Di Four,109,A,\n");
    GRADE("--unset", "groups");
    ck_assert_str_eq(uploaded(LAB_3), "20 12 12 20");
}

TEST(anonymous_work_is_graded_under_its_own_ids_and_given_to_nobody) {
    Outcome run =
        GRADE_TWICE(download(FILES(RIGHT("anon_aB3xZ_1_twice.c"), RIGHT("LATE_anon_00106_2_twice.c"))), LATE);
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(marks_in("twice"), "00106=90 aB3xZ=100");
    run = GRADE("--roster", roster(canvas));
    ASSERT_STATUS(run, 1);
    ck_assert_str_eq(uploaded(LAB_3), "- - - - EX");
}

TEST(brightspace_s_later_attempt_counts) {
    const char *zip =
        download(FILES(MOSTLY("4101-880 - Ann One - Mar 30, 2030 1000 AM/twice.c"),
                       RIGHT("4101-880 - Ann One - Mar 31, 2030 915 PM/twice.c"),
                       MOSTLY("4102-880 - Bo Two - Apr 1, 2030 1205 AM - twice.c"), TEXT("index.html", "")));
    const char *export =
        "OrgDefinedId,Username,Last Name,First Name,Lab 3 Points Grade <Numeric MaxPoints:20 "
        "Weight:5>,End-of-Line Indicator\n#00710101,#aone,One,Ann,,#\n#00710102,#btwo,Two,Bo,,#\n";
    Outcome run = GRADE_TWICE(zip, "--roster", roster(export), LATE);
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(text_of("out/upload.csv"), replaced(replaced(export, ",,#", ",20,#"), ",,#", ",10.8,#"));
}

TEST(github_classroom_s_repositories_go_by_its_roster_or_its_grades) {
    const char *zip = download(FILES(RIGHT("lab-3-submissions/lab-3-ann-a/labs/twice/twice.c"),
                                     MOSTLY("lab-3-submissions/lab-3-a/labs/twice/twice.c")));
    Outcome run = GRADE_TWICE(zip, "--roster",
                              roster("identifier,github_username,github_id,name\n"
                                     "00710101,Ann-A,11,Ann One\n00710102,a,12,\n"));
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(marks_in("twice"), "00710101=100 00710102=60");
    roster("assignment_name,github_username,roster_identifier,student_repository_name,submission_timestamp,"
           "points_awarded,points_available\n"
           "lab-3,ann-a,00710101,lab-3-ann-a,2030-03-31 20:00:00 UTC,0,0\n"
           "lab-3,a,00710102,lab-3-a,2030-04-02 20:00:00 UTC,0,0\n");
    GRADE(LATE);
    ck_assert_str_eq(uploaded("twice"), "100 48");
    ASSERT_CONTAINS(notes_of("00710102"), "late: sent 2030-04-02");
}

static const char *const slips[][2] = {
    {"\"input\": {\"Size\": 5}", "\"Size\""},
    {"\"input\": {\"size\": \"5\"}", "\"size\""},
    {"\"input\": {\"size\": 5}, \"settings\": {\"device\": 2}", "\"device\""}};

TEST_LOOP(a_slip_in_a_private_case_stops_grading_and_packaging, COUNT_OF(slips)) {
    write_text("private.json",
               format_text("{\"twice\": [{\"name\": \"good\", \"ranks\": 1, \"points\": 5, \"input\": "
                           "{\"size\": 5}}, {\"name\": \"slip\", \"ranks\": 1, \"points\": 5, %s}]}",
                           slips[_i][0]));
    const Outcome runs[] = {GRADE_TWICE(download(FILES(RIGHT("ann/twice.c"))), "--private", "private.json"),
                            RUN(kit_path("build/bin/clinic-class"), "package", "gradescope", twice_lab(),
                                "--private", "private.json")};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        ASSERT_STATUS(runs[i], 2);
        ASSERT_CONTAINS(runs[i].err, "private.json: case 2 (\"slip\")");
        ASSERT_CONTAINS(runs[i].err, slips[_i][1]);
    }
    ck_assert_str_eq(stored_results(), "");
}

TEST(a_source_in_utf_16_is_left_for_the_instructor) {
    ParcelFile wide = recoded(TEXT("ann/twice.c", format_text(BYTE_ORDER_MARK "%s", twice_source(4, ""))),
                              "UTF-8", "UTF-16LE");
    Outcome run = GRADE_TWICE(download(FILES(wide, RIGHT("bo/twice.c"))));
    ASSERT_STATUS(run, 1);
    ck_assert_str_eq(marks_in("twice"), "ann= bo=100");
    ASSERT_CONTAINS(notes_of("ann"), "UTF-16");
}

TEST(teams_whose_names_differ_only_in_signs_or_accents_stay_apart) {
    GRADE_TWICE(download(FILES(RIGHT("C++_31_assignsubmission_file/twice.c"),
                               MOSTLY("C_32_assignsubmission_file/twice.c"),
                               RIGHT("Rosé_33_assignsubmission_file/twice.c"))),
                "--roster",
                roster("Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 1,Ann,C++,,20\n"
                       "Participant 2,Bo,C,,20\nParticipant 3,Cy,Rose,,20\nParticipant 4,Di,Rosé,,20\n"));
    ck_assert_str_eq(uploaded("Grade"), "20 12 - 20");
    start_another_class();
    GRADE_TWICE(
        download(FILES(RIGHT("c_1_1_twice.c"), MOSTLY("c_3_2_twice.c"))), "--roster",
        roster(
            "Student,ID,Group,Twice (7)\nPoints Possible,,,20\nAnn,1,C++,\nBo,2,C++,\nEd,3,C,\nDi,4,C,\n"));
    ck_assert_str_eq(uploaded("Twice (7)"), "20 20 12 12");
}

TEST(without_receipts_the_roster_says_where_a_blackboard_user_name_begins) {
    const char *zip = download(FILES(RIGHT("Lab_3_j_munoz_attempt_2030-03-30-10-00-00_twice.c")));
    Outcome run = GRADE_TWICE(zip, "--roster", roster("Username,twice\nmunoz,\nj_munoz,\n"));
    ASSERT_STATUS(run, 1);
    ck_assert_str_eq(uploaded("twice"), "- -");
    roster("Username,twice\nother,\nj_munoz,\n");
    GRADE_TWICE(zip);
    ck_assert_str_eq(marks_in("twice"), "j_munoz=100 other=");
}

TEST(keeping_the_roster_s_mark_says_nothing_of_a_later_grade) {
    const char *zip = download(FILES(MOSTLY("oneann_106_1_twice.c")));
    GRADE_TWICE(zip, "--roster", roster(replaced(canvas, "18.00,", "18.00,17.00")), "--keep", "106");
    write_text("out/marks.csv", "student,lab,mark\n106,twice,95\n");
    Outcome run = GRADE_TWICE(zip);
    ASSERT_STATUS(run, 1);
    ASSERT_CONTAINS(run.out, "the roster's 17.00 stays, in place of 19: settle it");
}

TEST(what_was_typed_for_a_team_goes_to_its_members_once_they_are_known) {
    GRADE_TWICE(download(FILES(RIGHT("Team 1_503_assignsubmission_file/twice.c"),
                               MOSTLY("Team 2_501_assignsubmission_file/twice.c"))));
    write_text("out/grades.csv",
               replaced(text_of("out/grades.csv"), "501,60,Team 2,", "501,75,Team 2,appealed"));
    GRADE("download.zip");
    write_text("out/grades.csv", replaced(text_of("out/grades.csv"), "503,100", "503,90"));
    GRADE("--roster", roster(worksheet));
    for (int run = 0; run < 2; run++) {
        ck_assert_str_eq(uploaded("Grade"), "18 18 15 15 15");
        ASSERT_CONTAINS(notes_of("504"), "appealed");
        ck_assert_ptr_null(strstr(notes_of("501"), "appealed"));
        GRADE("download.zip");
    }
}

TEST(a_second_moodle_assignment_numbers_its_participants_afresh) {
    const char *header = "Identifier,Full name,Grade,Maximum Grade\n";
    GRADE_TWICE(
        download(FILES(RIGHT("Ann One_501_assignsubmission_file/twice.c"),
                       MOSTLY("Bo Two_502_assignsubmission_file/twice.c"),
                       RIGHT("Cy Three_503_assignsubmission_file/twice.c"))),
        "--roster",
        roster(format_text(
            "%sParticipant 501,Ann One,,20\nParticipant 502,Bo Two,,20\nParticipant 503,Cy Three,,20\n",
            header)));
    ck_assert_int_eq(RUN("cp", "-r", twice_lab(), "again").status, 0);
    Outcome run =
        GRADE(laid(packed("next.zip", FILES(MOSTLY("Ann One_602_assignsubmission_file/twice.c"),
                                            RIGHT("Bo Two_601_assignsubmission_file/twice.c")))),
              "--lab", "./again", "--roster",
              write_text("next.csv",
                         format_text("%sParticipant 602,Ann One,,20\nParticipant 601,Bo Two,,20\n", header)));
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(uploaded("Grade"), "12 20");
    for (int turn = 0; turn < 2; turn++) {
        ck_assert_str_eq(marks_in("twice"), "501=100 502=60 503=100");
        ck_assert_str_eq(marks_in("again"), "501=60 502=100 503=");
        run = GRADE_TWICE("download.zip");
        ASSERT_STATUS(run, 0);
    }
}
