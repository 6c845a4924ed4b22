/* Reading a download: whose each file is, which one is meant, and what is refused. Nothing is compiled. */
#include "class/intake/choose.h"
#include "class/intake/layout.h"
#include "tests/class/classroom.h"
#include "tests/harness/test.h"

#include <unistd.h>

static Course course_of(const char *lab, const char *other) {
    Words labs = {0};
    WORDS_ADD(&labs, lab, other);
    return course_open(&labs);
}

static Download download_of(const Course *course, const char *path) {
    Words names = course_file_names(course);
    return download_open(path, NULL, &names);
}

/* "ID(NAME)=TEXT" for each student, with the problem in place of the text where there is one. */
static const char *chosen(const char *path, const char *lab, const char *other) {
    Course course = course_of(lab, other);
    Download download = download_of(&course, path);
    const char *all = "";
    for (const Student *one = download.students.items;
         one < download.students.items + download.students.count; one++) {
        Choice choice = choose_files(&course, &course.items[0], one);
        const char *text = choice.files.count ? choice.files.items[0].bytes
                           : choice.problem   ? choice.problem
                                              : "nothing";
        all = joined(all, " | ",
                     format_text("%s(%s)=%s", one->id, one->name, choice.is_starter ? "starter" : text));
    }
    return all;
}

static const char *dot_of(Parcel files) {
    remove_tree("class");
    laid_folder("class/a", files);
    return chosen("class", "dot-product", NULL) + strlen("a()=");
}

static Parcel kit_copy(const char *work) {
    return FILES(TEXT("kit/labs/dot-product/dot.cu", work), TEXT("kit/labs/dot-product/driver.c", "edited"),
                 TEXT("kit/labs/dot-product/saved/1/dot.cu", "older"),
                 TEXT("kit/labs/multi-gpu-dot/dot.cu", "other lab"),
                 TEXT("kit/solutions/dot-product/dot.cu", "solution"),
                 TEXT("kit/solutions/dot-product/tuned/dot.cu", "tuned"),
                 TEXT("kit/build/kernel-clinic.tar.gz", "never opened"),
                 TEXT("__MACOSX/kit/labs/dot-product/._dot.cu", "fork"));
}

TEST(the_same_work_is_found_however_it_is_packed) {
    const Parcel packings[] = {
        FILES(TEXT("dot.cu", "a\nb\n")),
        FILES(TEXT("DOT.CU", BYTE_ORDER_MARK "a\r\nb\r\n")),
        FILES(TEXT("mon dossier é/Dot.cu", "a\nb\n"), TEXT("notes.pdf", "")),
        FILES(TEXT("dot.cu", "a\nb\n"), TEXT("copy/dot.cu", "a\r\nb\r\n")),
        FILES(packed("Work.ZIP", FILES(TEXT("lab\\dot.cu", "a\nb\n")))),
        FILES(packed("outer.zip", FILES(packed("inner.tar.gz", FILES(TEXT("./übung/dot.cu", "a\nb\n")))))),
        kit_copy("a\nb\n"),
        FILES(packed("kit.tgz", kit_copy("a\nb\n"))),
        FILES(TEXT("dot.cu", "a\nb\n"), packed("kit.zip", kit_copy(kit_text("labs/dot-product/dot.cu")))),
    };
    for (size_t i = 0; i < COUNT_OF(packings); i++) ck_assert_str_eq(dot_of(packings[i]), "a\nb\n");
}

TEST(the_only_source_is_taken_whatever_it_is_called) {
    const char *work =
        "#include \"dot.h\"\ndouble dot_product(const double *a, const double *b, int n, MPI_Comm c) {}";
    const char *const names[] = {"dot (1).cu", "dot.cu.txt", "dot.txt", "dot",
                                 "Lab3.CU",    "main.cpp",   "sum.cu"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert_str_eq(dot_of(FILES(TEXT(names[i], work), TEXT("dot.h", ""), TEXT("driver.c", "1"),
                                      TEXT("README.txt", "#include <a>"))),
                         work);
    ck_assert_str_eq(dot_of(FILES(TEXT("lab3.cu", work), TEXT("helper.cu", "1"))), work);
    ck_assert_str_eq(dot_of(FILES(TEXT("dot.cu", "1"), TEXT("dot (1).cu", "2"), TEXT("dot_old.cu", work))),
                     "1");
    laid_folder("canvas", FILES(TEXT("ann_1_5_dot.cu", "old"), TEXT("ann_1_6_dot (1).cu", "new")));
    ck_assert_str_eq(chosen("canvas", "dot-product", NULL),
                     "1(ann)=unclear which dot.cu is meant: dot.cu, dot (1).cu");

    const char *other_lab_s = read_file(kit_path("solutions/ring/ring.cu"), NULL);
    laid_folder("numbered", FILES(TEXT("ann_1_5_lab-3.cu", work), TEXT("ann_1_6_lab-2.cu", other_lab_s)));
    ck_assert_str_eq(chosen("numbered", "dot-product", NULL), format_text("1(ann)=%s", work));
    ck_assert_str_eq(dot_of(FILES(TEXT("lab3.cu", other_lab_s))), "no dot.cu among the files sent: lab3.cu");
    laid_folder("blackboard", FILES(TEXT("L_a_attempt_2030-03-30-10-00-00_dot.cu", "old"),
                                    TEXT("L_a_attempt_2030-03-31-10-00-00_dot_fixed.cu", work)));
    ck_assert_str_eq(chosen("blackboard", "dot-product", NULL), format_text("a()=%s", work));
}

TEST(a_header_that_was_uploaded_by_itself_goes_along) {
    Course course = course_of("dot-product", NULL);
    Download download = download_of(
        &course,
        laid_folder("class", FILES(TEXT("ann_1_5_dot.cu", "#include \"mine.h\"\n#include \"dot.h\"\n"),
                                   TEXT("ann_1_6_mine.h", "old"), TEXT("ann_LATE_1_7_mine-1.h", "new"),
                                   TEXT("ann_1_8_dot.h", "edited"), TEXT("ann_1_9_unused.h", ""))));
    Choice choice = choose_files(&course, &course.items[0], &download.students.items[0]);
    ck_assert_uint_eq(choice.files.count, 2);
    ck_assert_str_eq(parcel_find(&choice.files, "mine.h")->bytes, "new");
    ck_assert_int_eq(choice.arrival.flag, FLAG_LATE);
}

TEST(doubt_is_told_and_nothing_is_guessed) {
    ck_assert_str_eq(dot_of(FILES(TEXT("v1/dot.cu", "1"), TEXT("v2/dot.cu", "2"))),
                     "unclear which dot.cu is meant: v1/dot.cu, v2/dot.cu");
    ck_assert_str_eq(dot_of(FILES(TEXT("dot_final.cu", "1"), TEXT("dot (2).txt", "#include <a.h>"))),
                     "unclear which dot.cu is meant: dot (2).txt, dot_final.cu");
    ck_assert_str_eq(
        dot_of(FILES(TEXT("dot.cu", kit_text("labs/dot-product/dot.cu")), TEXT("my_dot.cu", "1"))),
        "unclear which dot.cu is meant: dot.cu, my_dot.cu");
    ck_assert_str_eq(dot_of(FILES(TEXT("driver.c", "1"), TEXT("ring.cu", "2"), TEXT("notes.txt", "3"))),
                     "no dot.cu among the files sent: driver.c, notes.txt, ring.cu");
    ASSERT_CONTAINS(dot_of(FILES(TEXT("labs/ring/ring.cu", "1"), TEXT("solutions/dot-product/dot.cu", "2"))),
                    "no dot.cu");
    ck_assert_str_eq(dot_of(kit_copy(kit_text("labs/dot-product/dot.cu"))), "starter");
    laid_folder("two", FILES(TEXT("a/dot.cu", "1"), TEXT("b/Lab 9 Dot_Product/dot.cu", "2"),
                             TEXT("c/multi-gpu-dot/dot.cu", "3")));
    ck_assert_str_eq(
        chosen("two", "dot-product", "multi-gpu-dot"),
        "a()=unclear whether dot.cu is for dot-product or for multi-gpu-dot | b()=2 | c()=nothing");
}

TEST(a_dangerous_archive_is_refused_by_name) {
    const ParcelFile work = TEXT("dot.cu", "1");
    ck_assert_str_eq(dot_of(FILES(packed("w.zip", FILES(work, TEXT("x/../../y", ""))))),
                     "refused: w.zip holds a path that leads outside: x/../../y");
    ASSERT_CONTAINS(dot_of(FILES(packed("w.tgz", FILES(work, TEXT("/tmp/y", ""))))),
                    "w.tgz holds a path that leads outside");
    ck_assert_str_eq(dot_of(FILES(packed("w.zip", FILES(work, LINK("l", "/etc"))))),
                     "refused: w.zip holds a link: l");
    ck_assert_str_eq(dot_of(FILES(packed("w.tgz", FILES(LINK("dot.cu", "/etc/hosts"))))),
                     "refused: w.tgz holds a link: dot.cu");
    ASSERT_CONTAINS(dot_of(FILES(TEXT("w.zip", "not an archive at all"))),
                    "refused: w.zip cannot be unpacked");
    ParcelFile nest = work;
    for (int depth = 0; depth <= DEEPEST_ARCHIVE; depth++) nest = packed("w.zip", FILES(nest));
    ASSERT_CONTAINS(dot_of(FILES(nest)), "w.zip has archives nested more than 4 deep");
    make_folders("linked/a");
    ck_assert_int_eq(symlink(kit_path("solutions/dot-product/dot.cu"), "linked/a/dot.cu"), 0);
    ck_assert_str_eq(chosen("linked", "dot-product", NULL), "a()=refused: dot.cu is a link");
}

TEST(what_is_too_large_is_refused_by_name) {
    ParcelFile large = {
        .name = "dot.cu", .bytes = allocate(LARGEST_STUDENT_FILE + 2, 1), .size = LARGEST_STUDENT_FILE + 1};
    ck_assert_str_eq(dot_of(FILES(large)), "refused: dot.cu is larger than 1 MiB");
    ck_assert_str_eq(dot_of(FILES(packed("w.zip", FILES(large)))),
                     "refused: w.zip/dot.cu is larger than 1 MiB");

    /* The size stands at a fixed place in a zip's two headers, so the gigabytes need not be made. */
    ParcelFile bomb = packed("w.zip", FILES(TEXT("zeros", "0")));
    const unsigned char two_gib[] = {0, 0, 0, 0x7F};
    memcpy((char *)memmem(bomb.bytes, bomb.size, "PK\1\2", 4) + 24, two_gib, sizeof two_gib);
    memcpy((char *)bomb.bytes + 22, two_gib, sizeof two_gib);
    ck_assert_str_eq(dot_of(FILES(bomb)), "refused: w.zip unpacks to more than 1024 MiB");

    Parcel many = {0};
    for (int i = 0; i <= MOST_MEMBERS; i++) LIST_ADD(many, TEXT("empty", ""));
    ck_assert_str_eq(dot_of(FILES(packed("w.tgz", many))), "refused: w.tgz holds more than 50000 files");
}

TEST(canvas_takes_the_latest_of_a_resubmitted_file) {
    const char *zip =
        laid(packed("submissions.zip",
                    FILES(TEXT("oneann_11_500_dot.cu", "old"), TEXT("oneann_11_900_dot-2.cu", "new"),
                          TEXT("oneann_11_700_dot-1.cu", "middle"),
                          packed("twö_bo_LATE_12_501_my_1_2_work-1.zip", FILES(TEXT("dot.cu", "zipped"))),
                          TEXT("threecy_13_text.html", ""), TEXT("fourdi_14_600_dot.cu", "loose"),
                          packed("fourdi_14_601_all.zip", FILES(TEXT("dot.cu", "packed"))),
                          LINK("fiveed_15_602_dot.cu", "/etc/hosts"))));
    ck_assert_str_eq(
        chosen(zip, "dot-product", NULL),
        "11(oneann)=new | 12(twö_bo)=zipped | 13(threecy)=no dot.cu among the files sent: text.html | "
        "14(fourdi)=unclear which dot.cu is meant: dot.cu, all.zip/dot.cu | "
        "15(fiveed)=refused: dot.cu holds a link: fiveed_15_602_dot.cu");
}

TEST(moodle_is_read_with_folders_or_without) {
    const char *zip = laid(packed("m.zip", FILES(TEXT("Ánn O'One_21_assignsubmission_file_/dot.cu", "1"),
                                                 TEXT("Bo Two_22_assignsubmission_file/dot.cu", "2"),
                                                 TEXT("Bo Two_22_assignsubmission_onlinetext/text.html", ""),
                                                 TEXT("Cy Three_23_assignsubmission_file_dot.cu", "3"))));
    ck_assert_str_eq(chosen(zip, "dot-product", NULL), "21(Ánn O'One)=1 | 22(Bo Two)=2 | 23(Cy Three)=3");
}

TEST(blackboard_tells_the_assignment_from_the_user) {
    const char *zip = laid(packed(
        "b.zip", FILES(TEXT("Lab_3_s_1_attempt_2030-01-02-03-04-05_dot.cu", "old"),
                       TEXT("Lab_3_s_1_attempt_2030-01-02-03-04-05.txt",
                            "Name: Ann One (s_1)\r\nAssignment: Lab_3\r\n"),
                       packed("Lab_3_s_1_attempt_2030-01-03-00-00-00_w.zip", FILES(TEXT("dot.cu", "new"))),
                       TEXT("Lab_3_s_2_attempt_2030-01-02-03-04-05_dot.cu", "2"))));
    ck_assert_str_eq(chosen(zip, "dot-product", NULL), "s_1(Ann One)=new | s_2()=2");
}

TEST(gradescope_gives_a_group_s_work_to_each_member) {
    const char *zip = laid(packed(
        "g.zip",
        FILES(TEXT("export/submission_1/dot.cu", "old"), TEXT("export/submission_2/dot.cu", "pair"),
              TEXT("export/submission_metadata.yml",
                   "---\nsubmission_1:\n  :submitters:\n  - :name: Ann One\n    :sid: '007'\n  :created_at: "
                   "2030-01-01 10:00:00.123 Z\n"
                   "submission_2:\n  :submitters:\n  - :name: Ann One\n    :sid: '007'\n  - :name: \"B\\xF6 "
                   "Two\"\n    :sid:\n"
                   "    :email: bo@example.edu\n  :created_at: 2030-01-01 03:00:00.000000000 -08:00\n"))));
    ck_assert_str_eq(chosen(zip, "dot-product", NULL), "007(Ann One)=pair | bo@example.edu(Bö Two)=pair");
}

TEST(a_class_s_folder_may_be_zipped_and_a_student_may_be_an_archive) {
    Parcel class = FILES(TEXT("class/a/dot.cu", "1"), packed("class/b.tar.gz", FILES(TEXT("dot.cu", "2"))),
                         TEXT("class/list.csv", ""));
    ck_assert_str_eq(chosen(laid(packed("class.zip", class)), "dot-product", NULL), "a()=1 | b()=2");
    laid_folder(".", class);
    Course course = course_of("dot-product", NULL);
    ck_assert_str_eq(chosen("class", "dot-product", NULL), "a()=1 | b()=2");
    ck_assert_str_eq(download_of(&course, "class").strays.items[0], "list.csv");
}

TEST(a_file_that_was_not_sent_is_the_starter_s) {
    Course course = course_of("shoc", NULL);
    Download download = download_of(&course, laid_folder("class", FILES(TEXT("a/statistics.c", "mine"),
                                                                        TEXT("a/Diagnosis.md", "I saw"))));
    Choice choice = choose_files(&course, &course.items[0], &download.students.items[0]);
    ck_assert_str_eq(parcel_find(&choice.files, "statistics.c")->bytes, "mine");
    ck_assert_str_eq(parcel_find(&choice.files, "benchmarks.cu")->bytes, kit_text("labs/shoc/benchmarks.cu"));
    ASSERT_CONTAINS(choice.note, "benchmarks.cu");
    ck_assert_str_eq(choice.diagnosis, "I saw");
}

TEST(with_no_lab_named_those_that_were_worked_on_are_graded) {
    Course course = course_of(NULL, NULL);
    Download download = download_of(
        &course, laid_folder("class", FILES(TEXT("a/labs/dot-product/dot.cu", "mine"),
                                            TEXT("a/labs/ring/ring.cu", kit_text("labs/ring/ring.cu")),
                                            TEXT("b/sssp.cu", "mine"), TEXT("c/dot.cu", "mine"))));
    course_infer(&course, &download.students);
    const char *graded = "";
    for (size_t i = 0; i < course.count; i++)
        if (course.items[i].graded) graded = joined(graded, " ", course.items[i].name);
    ck_assert_str_eq(graded, "sssp dot-product");

    Outcome unclear = GRADE(laid_folder("bare", FILES(TEXT("a/dot.cu", "mine"))));
    ASSERT_STATUS(unclear, 2);
    ASSERT_CONTAINS(unclear.err, "--lab");
}
