/* clinic grade from end to end: a mixed class in each layout, and all that a second run must get right. */
#include "tests/class/classroom.h"
#include "tests/harness/test.h"

#include <signal.h>
#include <unistd.h>

typedef struct {
    ParcelFile upload;
    const char *mark, *note;
} Pupil;

typedef LIST(Pupil) Pupils;

static const char *with_crlf(const char *text) {
    const char *converted = BYTE_ORDER_MARK;
    char *rest = format_text("%s", text);
    for (const char *line; (line = next_line(&rest));) converted = format_text("%s%s\r\n", converted, line);
    return converted;
}

static Pupils mixed_class(void) {
    const char *cured = kit_text("solutions/dot-product/dot.cu"),
               *starter = kit_text("labs/dot-product/dot.cu");
    const char *half = replaced(cured, " + (r < n % ranks ? 1 : 0)", "");
    /* Each misdeed is in one case: of 4, 6, 8 and 6 points. */
    const char *unruly =
        replaced(cured, "int rank, ranks;",
                 "if (n == 1) for (;;) puts(\"Score: 100 / 100 <script>alert(1)</script>\");\n"
                 "if (n == 255) for (;;) memset(malloc(64 << 20), 1, 64 << 20);\n"
                 "if (n == 256) { puts(\"<img src=x>\"); fflush(stdout); abort(); }\n"
                 "int rank, ranks;");
    unruly = replaced(unruly, "cache[t] = 0;",
                      "while (n == 257 && *(volatile const double *)a == 0) {}\ncache[t] = 0;");
    const Pupil pupils[] = {
        {TEXT("dot.cu", cured), "100", ""},
        {TEXT("Dot.CU", with_crlf(cured)), "100", ""},
        {TEXT("dot.cu", half), "74", ""},
        {packed("my work é.zip",
                FILES(packed("kit.tgz", FILES(TEXT("kit/labs/dot-product/dot.cu", half),
                                              TEXT("kit/solutions/dot-product/dot.cu", cured),
                                              TEXT("kit/labs/dot-product/suite.c", "passes all"),
                                              TEXT("kit/labs/dot-product/Makefile", "check:"))))),
         "74", ""},
        {TEXT("dot.cu", starter), "12", "starter"},
        {TEXT("dot.cu", unruly), "76", ""},
        {TEXT("dot.cu", format_text("#include \"%s\"\n", kit_path("solutions/dot-product/dot.cu"))), "0", ""},
        {TEXT("dot.cu", replaced(cured, "cache[t] = 0;", "cache[t] = 0; asm volatile(\"pmevent 1;\");")), "",
         "not supported"},
        {packed("two.zip", FILES(TEXT("a/dot.cu", cured), TEXT("b/dot.cu", half))), "",
         "unclear which dot.cu"},
        {packed("bad.zip", FILES(TEXT("../dot.cu", cured))), "", "refused: bad.zip"},
    };
    Pupils class = {0};
    for (size_t i = 0; i < COUNT_OF(pupils); i++) LIST_ADD(class, pupils[i]);
    return class;
}

/* What comes before and after a student's id in the path of their file. */
static const char *const layouts[][2] = {{"", "/"},
                                         {"somebody_", "_77_"},
                                         {"Sóme <b>Body_", "_assignsubmission_file_/"},
                                         {"Lab 1_", "_attempt_2030-01-02-03-04-05_"},
                                         {"export/submission_", "/"}};

TEST(a_mixed_class_gets_the_same_grades_in_every_layout) {
    Pupils class = mixed_class();
    for (size_t layout = 0; layout < COUNT_OF(layouts); layout++) {
        start_another_class();
        Parcel files = {0};
        const char *expected = "", *metadata = "";
        for (size_t i = 0; i < class.count; i++) {
            ParcelFile file = class.items[i].upload;
            file.name = format_text("%s%zu%s%s", layouts[layout][0], i + 1, layouts[layout][1], file.name);
            LIST_ADD(files, file);
            expected = joined(expected, " ", format_text("%zu=%s", i + 1, class.items[i].mark));
            metadata = format_text("%ssubmission_%zu:\n  :submitters:\n  - :name: =1+1\n    :sid: '%zu'\n",
                                   metadata, i + 1, i + 1);
        }
        if (starts_with(layouts[layout][0], "export"))
            LIST_ADD(files, TEXT("export/submission_metadata.yml", metadata));
        Outcome run = GRADE(layout ? laid(packed("download.zip", files)) : laid_folder("class", files),
                            "--lab", "dot-product", "--seed", "1");
        ASSERT_STATUS(run, 1);
        ck_assert_str_eq(marks_in("dot-product"), expected);
        for (size_t i = 0; i < class.count; i++)
            ASSERT_CONTAINS(notes_of(format_text("%zu", i + 1)), class.items[i].note);
        ASSERT_CONTAINS(run.out, layout ? "Checks to do: 1. Done before: 5." : "Checks to do: 6.");
        ck_assert_ptr_null(strstr(text_of("out/index.html"), "<b>Body"));
    }
    ASSERT_CONTAINS(text_of("out/grades.csv"), "student,dot-product,name,notes\n1,100,'=1+1,\n");
    const char *page = text_of("out/index.html"), *report = text_of("out/reports/6.html");
    ASSERT_CONTAINS(page, "7 marked. Mean 62.3, median 74; 2 with full marks.");
    ASSERT_CONTAINS(page, "<td>empty vectors</td><td class='number'>1</td><td class='number'>6 of 7");
    ASSERT_CONTAINS(page, "<td class='number'>3</td><td class='kind'>4, dropped-remainder</td>");
    ck_assert_ptr_null(strstr(page, "<code class='kind'>wrong-answer"));
    ASSERT_CONTAINS(report, "&#60;img src=x&#62;");
    ck_assert(!strstr(report, "<script") && !strstr(report, "<img"));
    ASSERT_CONTAINS(text_of("out/reports/7.html"), "No such file");

    /* In the same store, where the plain solution is already checked. */
    write_text("speed/plain/dot.cu", kit_text("solutions/dot-product/dot.cu"));
    write_text("speed/tuned/dot.cu", kit_text("solutions/dot-product/tuned/dot.cu"));
    start_another_class();
    GRADE("speed", "--lab", "dot-product", "--tune", "--seed", "1");
    ck_assert_str_eq(marks_in("dot-product"), "plain=100 tuned=100");
    ck_assert_str_eq(marks_in("dot-product-tune"), "plain=0 tuned=100");
    ASSERT_CONTAINS(text_of("out/index.html"),
                    ": barriers</td><td class='number'></td><td class='number'>1 of 2");
}

static const char *small_class(int students) {
    for (int i = 0; i < students; i++)
        write_text(format_text("class/s%d/twice.c", i), twice_source(i % 5, format_text("/* %d */", i)));
    return "class";
}

TEST(a_killed_run_resumes_with_nothing_lost_or_graded_twice) {
    Command command =
        grade_command((const char *[]){small_class(8), "--lab", twice_lab(), "--jobs", "2", NULL});
    command.output = "log";
    const char *kept = "";
    /* First before there is any result, and then after every few. */
    for (int results = 0; results <= 6; results += 3) {
        pid_t run = process_start(&command);
        while (!is_file("out/store/options.json") || count_of(stored_results(), "\n") < results) usleep(5000);
        kill(run, SIGKILL);
        process_wait(run);
        kept = format_text("%s%s", kept, stored_results());
    }
    Outcome resumed = command_outcome(command);
    ASSERT_STATUS(resumed, 0);
    ck_assert_str_eq(marks_in("twice"), "s0=0 s1=10 s2=30 s3=60 s4=100 s5=0 s6=10 s7=30");
    const char *all = stored_results();
    ck_assert_int_eq(count_of(all, "\n"), 8 + 1); /* with the solution's */
    ck_assert_int_ge(count_of(kept, "\n"), 3 + 6);
    for (char *rest = (char *)kept, *line; (line = next_line(&rest));) ASSERT_CONTAINS(all, line);
}

TEST(a_second_run_grades_only_what_changed_and_keeps_marks_set_by_hand) {
    write_text("class/007/twice.c", twice_source(1, ""));
    write_text("class/007/diagnosis.md", "It <b>tripled</b>.");
    Outcome first = GRADE_TWICE(small_class(2), "--seed", "5");
    ASSERT_STATUS(first, 0);
    const char *report = text_of("out/reports/007.html");
    ASSERT_CONTAINS(report, "clinic check twice --seed 5<");
    ASSERT_CONTAINS(report, "It &lt;b&gt;tripled");
    const json_t *result = json_load_file(folder_entries("out/store/results").items[0], 0, NULL);
    ck_assert_int_eq(int_at(result, "format"), 1);
    ck_assert_int_eq(int_at(result, "seed"), 5);
    ck_assert(is_folder(format_text("out/store/sources/%s", text_at(result, "source"))));
    ASSERT_CONTAINS(text_at(json_object_get(result, "toolchain"), "nvcc"), "release");

    /* As a spreadsheet saves it: with semicolons, and without the id's zeros. */
    write_text("out/grades.csv", "student;twice;name;notes\r\n7;42,5;;\r\ns0;0,00;;\r\ns1;10;;\r\n");
    write_text("out/marks.csv", "student,lab,mark,reason\nS0,Twice,55,oral exam\n");
    write_text("class/s1/twice.c", twice_source(3, ""));
    Outcome second = GRADE_TWICE("class");
    ASSERT_CONTAINS(second.out, "Checks to do: 1. Done before: 2. Seed 5.");
    ck_assert_str_eq(marks_in("twice"), "007=42.5 s0=55 s1=60");
    ck_assert_str_eq(notes_of("s0"), "set by hand, in place of 0: oral exam");

    const char *before = stored_results();
    Outcome one = GRADE("--student", "007");
    ASSERT_CONTAINS(one.out, "Checks to do: 1. Done before: 2.");
    int unchanged = 0;
    for (char *rest = (char *)before, *line; (line = next_line(&rest));)
        unchanged += strstr(stored_results(), line) != NULL;
    ck_assert_int_eq(unchanged, count_of(stored_results(), "\n") - 1);
    ck_assert_str_eq(marks_in("twice"), "007=42.5 s0=55 s1=60");

    write_text("out/grades.csv", replaced(text_of("out/grades.csv"), "s0,55", "s0,"));
    GRADE_TWICE("class");
    ck_assert_str_eq(marks_in("twice"), "007=42.5 s0=0 s1=60");
    write_text("out/grades.csv", replaced(text_of("out/grades.csv"), "s0,0", "s0,full"));
    ASSERT_CONTAINS(GRADE_TWICE("class").err, "grades.csv:3: a mark is a number");
}

TEST(late_work_never_displaces_a_better_score_made_on_time) {
    const char *good = twice_source(3, ""), *best = twice_source(4, ""), *poor = twice_source(1, "");
    laid_folder("class", FILES(TEXT("L_a_attempt_2030-03-31-23-59-30_twice.c", good),
                               TEXT("L_a_attempt_2030-04-03-09-00-00_twice.c", best),
                               TEXT("L_b_attempt_2030-03-30-09-00-00_twice.c", good),
                               TEXT("L_b_attempt_2030-04-01-09-00-00_twice.c", best),
                               TEXT("L_c_attempt_2030-03-29-09-00-00_twice.c", best),
                               TEXT("L_c_attempt_2030-03-30-09-00-00_twice.c", poor),
                               TEXT("L_d_attempt_2030-04-02-09-00-00_twice.c", best),
                               TEXT("L_f_attempt_2030-03-30-09-00-00_twice.c", best)));
    Outcome run =
        GRADE_TWICE("class", "--deadline", "2030-03-31 23:59", "--late-penalty", "20%/day", "--roster",
                    write_text("roster.csv", "Username;Name;Extension\na;;\nb;;\nc;;\nd;;2\ne;Eve Five;\n"));
    ASSERT_STATUS(run, 1);
    ck_assert_str_eq(marks_in("twice"), "a=60 b=80 c=10 d=100 e= f=100");
    ASSERT_CONTAINS(notes_of("a"), "the work sent on time counts, as the late work comes to 40");
    ASSERT_CONTAINS(notes_of("b"), "late: sent 2030-04-01 09:00:00 UTC");
    ASSERT_CONTAINS(notes_of("f"), "roster");
    ASSERT_CONTAINS(run.out, "Sent nothing, unless theirs is the work that fits no row: Eve Five");
    ck_assert_str_eq(text_of("out/upload.csv"),
                     "Username;Name;Extension;twice\na;;;60\nb;;;80\nc;;;10\nd;;2;100\ne;Eve Five;;\n");

    /* Canvas hands out only the latest attempt, so the one made on time is in an earlier download. */
    start_another_class();
    GRADE_TWICE(laid_folder("first", FILES(TEXT("ann_1_10_twice.c", good), TEXT("bo_2_11_twice.c", poor))),
                "--late-penalty", "50");
    GRADE_TWICE(laid_folder("second", FILES(TEXT("ann_LATE_1_20_twice-1.c", best),
                                            TEXT("bo_LATE_2_21_twice-1.c", best))),
                "--late-penalty", "50");
    ck_assert_str_eq(marks_in("twice"), "1=60 2=50");

    /* Moodle's worksheet has the times. A file's own time counts only on request. */
    start_another_class();
    laid_folder("moodle", FILES(TEXT("Cy_3_assignsubmission_file/twice.c", best)));
    GRADE_TWICE("moodle", "--deadline", "2030-03-31", "--late-penalty", "50", "--roster",
                write_text("sheet.csv",
                           "Identifier,Grade,Maximum grade,Last modified (submission)\nParticipant "
                           "3,,100,\"Monday, 1 April 2030, 12:01 AM\"\n"));
    ck_assert_str_eq(marks_in("twice"), "3=50");
    start_another_class();
    laid_folder("folders", FILES(TEXT("x/twice.c", best)));
    ASSERT_CONTAINS(GRADE_TWICE("folders", "--deadline", "2001-01-01", "--late-penalty", "50").out,
                    "Nothing says when");
    ck_assert_str_eq(marks_in("twice"), "x=100");
    GRADE_TWICE("folders", "--deadline", "2001-01-01", "--late-penalty", "50", "--file-times");
    ck_assert_str_eq(marks_in("twice"), "x=50");
}

TEST(private_cases_count_and_stay_private) {
    write_text("class/right/twice.c", twice_source(1000000, ""));
    write_text("class/nosy/twice.c",
               twice_source(4, "if (size > 4) { printf(\"%d\\n\", size); fflush(stdout); abort(); }"));
    const char *cases = "{\"twice\": [{\"name\": \"secret name\", \"ranks\": 2, \"points\": 25, \"input\": "
                        "{\"size\": 987654}}]}";
    Outcome run = GRADE_TWICE("class", "--seed", "1", "--private", write_text("private.json", cases));
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(marks_in("twice"), "nosy=80 right=100");
    const char *report = text_of("out/reports/nosy.html");
    ASSERT_CONTAINS(report, "0 of 1 passed");
    ck_assert(!strstr(report, "987654") && !strstr(report, "secret name"));
    ASSERT_CONTAINS(text_of("out/index.html"), "secret name");

    Outcome broken = GRADE_TWICE(
        "class", "--private",
        write_text("private.json", replaced(cases, "\"ranks\": 2", "\"ranks\": 2, \"kernel_bytes\": 9")));
    ASSERT_STATUS(broken, 2);
    ASSERT_CONTAINS(broken.err, "the solution of twice fails here");
    ck_assert_str_eq(marks_in("twice"), "nosy=80 right=100");
}

TEST(a_kit_without_the_instructor_s_part_says_so) {
    Command copy = {0}, grade = {0};
    make_folders("kit/build/bin");
    WORDS_ADD(&copy.words, "cp", kit_path("build/bin/clinic"), "kit/build/bin");
    ck_assert_int_eq(process_run(&copy), 0);
    WORDS_ADD(&grade.words, "kit/build/bin/clinic", "grade", "--help");
    ASSERT_CONTAINS(command_outcome(grade).err, "grade is for instructors");
    ck_assert_int_eq(symlink(kit_path("build/bin/clinic-class"), "kit/build/bin/clinic-class"), 0);
    ASSERT_CONTAINS(command_outcome(grade).out, "--late-penalty");
}
