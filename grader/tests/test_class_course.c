/* An instructor's own lab, from each student's starter to the feedback that goes back. */
#include "class/basics/sheet.h"
#include "clinic/course/deal.h"
#include "clinic/course/starter.h"
#include "tests/class/classroom.h"
#include "tests/harness/test.h"

#define LAB kit_path("grader/tests/class/series")

enum { STUDENTS = 30 };

static const char *set_start(const char *text, const char *variable, int value) {
    const char *at = strstr(text, format_text("long %s = ", variable));
    return format_text("%.*slong %s = %d%s", (int)(at - text), text, variable, value, strchr(at, ';'));
}

static const char *cured(const char *text) { return set_start(set_start(text, "sum", 0), "product", 1); }

static Starter starter_of(const char *id) {
    Starter common = starter_open(LAB);
    return starter_dealt(&common, (Deal){id, 0});
}

static const char *cured_by(const char *id) { return cured(starter_of(id).files.items[0].text); }

/* Types into a row of diagnoses.csv, as a spreadsheet does. */
static void type_in(const char *student, const char *heading, const char *text) {
    Sheet sheet = sheet_open("out/diagnoses.csv", (const char *const[]){"student", NULL}, "");
    ck_assert_int_ne(SHEET_COLUMN(&sheet, heading), NO_COLUMN);
    for (size_t row = 1; row < sheet.rows.count; row++)
        if (same_text(sheet_cell(&sheet, row, 0), student))
            sheet_set(&sheet, row, SHEET_COLUMN(&sheet, heading), csv_quoted(text));
    sheet_save(&sheet, "out/diagnoses.csv");
}

static const char *flag(const char *student, const char *what) {
    return format_text("%s</a> &mdash; %s", student, what);
}

/* Student 1 copies from student 0, and those from 20 on cure only the first bug. */
static ParcelFile pack_of(int student) {
    const char *id = format_text("user%d", student), *folder = format_text("%s/labs/series", id),
               *path = format_text("%s/series.c", folder);
    ASSERT_STATUS(CLINIC("init", id, LAB, "--student", id), 0);
    write_text(path, student == 1   ? text_of("user0/labs/series/series.c")
                     : student < 20 ? cured(text_of(path))
                                    : set_start(text_of(path), "sum", 0));
    if (student < 29)
        write_text(format_text("%s/diagnosis.md", folder),
                   format_text("## Bug 1\n\nIt began at **%d**.", student == 1 ? 0 : student));
    ASSERT_STATUS(CLINIC("submit", folder), student < 20 ? 0 : 1);
    return parcel_read(
        format_text("Student_%d_%d_assignsubmission_file/series-submission.zip", student, 500 + student),
        format_text("%s/series-submission.zip", folder));
}

TEST(a_class_of_thirty_goes_from_init_to_the_feedback_archive) {
    Parcel download = {0};
    const char *roster = "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Feedback comments\n";
    for (int i = 0; i < STUDENTS; i++) {
        LIST_ADD(download, pack_of(i));
        roster = format_text("%sParticipant %d,Student_%d,user%d@example.edu,Submitted,,10.00,%s\n", roster,
                             500 + i, i, i, i == 3 ? "My own" : "");
    }
    Outcome graded = GRADE(laid(packed("class.zip", download)), "--lab", LAB, "--roster",
                           write_text("roster.csv", roster), "--weights", "check=80,diagnosis=20", "--rubric",
                           write_text("rubric.csv", "criterion,points\ncause,4\n"));
    ASSERT_STATUS(graded, 1);
    ASSERT_CONTAINS(marks_in("series"), "527= 528= 529=32");
    ASSERT_CONTAINS(text_of("out/index.html"), "20 of 30");
    for (int i = 0; i < 29; i++) type_in(format_text("%d", 500 + i), "cause of 4", i < 20 ? "4" : "1");
    type_in("502", "comment", "Très <b>bien</b>,\nas always");
    ASSERT_STATUS(GRADE("--jobs", "2"), 0);
    ASSERT_CONTAINS(marks_in("series"), "500=100 501=100 502=100");
    ASSERT_CONTAINS(marks_in("series"), "528=37 529=32");

    const char *page = text_of("out/index.html");
    ASSERT_CONTAINS(page, "<td class='number'>10</td><td class='kind'>2, product-start</td>");
    ASSERT_CONTAINS(page, format_text("<code>%s</code>", starter_of("user20").bugs.items[1].name));
    ck_assert(!strstr(page, "sum-start") && !strstr(page, "wrong answer"));
    ASSERT_CONTAINS(page, flag("501", "Descends from the starter of 500."));
    ASSERT_CONTAINS(page, "<li><a href='reports/500.html'>500</a>, <a href='reports/501.html'>501</a> "
                          "&mdash; Identical files.");
    ASSERT_CONTAINS(page, flag("501", "Identical diagnoses."));
    ASSERT_CONTAINS(page, flag("529", "The diagnosis is missing"));
    ck_assert_int_eq(count_of(page, "Descends"), 1);
    ck_assert_int_eq(count_of(page, "Identical files"), 1);

    Parcel feedback = parcel_read_zip("out/feedback-moodle.zip");
    ck_assert_uint_eq(feedback.count, STUDENTS);
    const char *report = parcel_find(&feedback, "student_520_assignsubmission_file_/feedback.html")->bytes;
    ASSERT_CONTAINS(report, "37 / 100");
    ASSERT_CONTAINS(report, "+     long sum = 0;</ins>");
    ASSERT_CONTAINS(report, "<strong>20</strong>");
    ck_assert(!strstr(report, "again") && !strstr(report, "make hint") && !strstr(report, "Fix this"));
    ASSERT_CONTAINS(text_of("out/upload.csv"),
                    "cause 4 of 4<br>Tr&#232;s &#60;b&#62;bien&#60;/b&#62;,<br>as always");
    ASSERT_CONTAINS(text_of("out/upload.csv"), ",10,10.00,My own\n");
}

TEST(the_sheet_of_diagnoses_survives_every_rerun) {
    laid_folder("class",
                FILES(TEXT("ann/series.c", cured_by("ann")), TEXT("ann/diagnosis.md", "=1+1 was wrong")));
    GRADE("class", "--lab", LAB, "--weights", "check=1,diagnosis=1", "--rubric",
          write_text("rubric.csv", "criterion;points\r\ncause;2,5\r\nTotal;2,5\r\n"));
    ASSERT_CONTAINS(text_of("out/diagnoses.csv"), ",'=1+1 was wrong,");
    type_in("ann", "cause of 2 5", "3");
    ASSERT_CONTAINS(GRADE("class").err,
                    "diagnoses.csv, the row of ann: \"cause\" takes a number from 0 to 2.5, not \"3\"");
    type_in("ann", "cause of 2 5", "2");
    write_text("out/diagnoses.csv",
               format_text("%sgone,old-lab,,,,a note,,,far right\n", text_of("out/diagnoses.csv")));
    ASSERT_STATUS(GRADE("class"), 0);
    ck_assert_int_eq(remove("out/diagnoses.csv"), 0);
    ASSERT_STATUS(GRADE("class"), 0);
    ck_assert_str_eq(marks_in("series"), "ann=90");
    ASSERT_CONTAINS(text_of("out/diagnoses.csv"), "gone,old-lab,,,,a note,,,far right");

    write_text("class/ann/diagnosis.md", "Another account.");
    ASSERT_CONTAINS(GRADE("class").out, "has changed since it was marked");
    ck_assert_str_eq(marks_in("series"), "ann=");
    type_in("ann", "version", "");
    ASSERT_STATUS(GRADE("class"), 0);
    ASSERT_STATUS(GRADE("class", "--unset", "weights", "--unset", "rubric"), 0);
    ck_assert_str_eq(marks_in("series"), "ann=100");
    ASSERT_CONTAINS(text_of("out/diagnoses.csv"), "cause (of 2.5)");
}

TEST(a_diagnosis_is_rendered_as_text) {
    laid_folder("class",
                FILES(TEXT("ann/series.c", cured_by("ann")),
                      TEXT("ann/diagnosis.md", "# T\n<script>x</script>\n\nk<<<a, b>>> <i>x</i> __shared__ "
                                               "a*b*c [l](javascript:1) ![i](http://x/y) *so*")));
    GRADE("class", "--lab", LAB);
    const char *report = text_of("out/reports/ann.html");
    ASSERT_CONTAINS(report, "<h4>T</h4>\n<pre><code>&lt;script&gt;x");
    ASSERT_CONTAINS(report, "k&lt;&lt;&lt;a, b&gt;&gt;&gt; &lt;i&gt;x&lt;/i&gt; __shared__ a*b*c "
                            "[l](javascript:1) [i](http://x/y) <em>so</em>");
}

TEST(canvas_gets_a_file_of_the_kind_that_each_student_sent) {
    laid(packed(
        "class.zip",
        FILES(packed("leeann_7_9001_series-submission.zip", FILES(TEXT("series/series.c", cured_by("7")))),
              TEXT("roybo_LATE_8_9002_series-1.c", starter_of("8").files.items[0].text))));
    GRADE("class.zip", "--lab", LAB);
    ASSERT_CONTAINS(notes_of("8"), "this is the starter, unchanged");
    Parcel feedback = parcel_read_zip("out/feedback-canvas.zip");
    ck_assert_uint_eq(feedback.count, 2);
    ASSERT_CONTAINS(parcel_find(&feedback, "roybo_8_9002_feedback.txt")->bytes,
                    "FAIL  product: the output has");
    Parcel inner = parcel_read_zip(laid(*parcel_find(&feedback, "leeann_7_9001_feedback.zip")));
    ASSERT_CONTAINS(parcel_find(&inner, "feedback.html")->bytes, "100 / 100");
    ck_assert(!is_file("out/feedback-moodle.zip"));
}

TEST(identical_work_on_a_common_starter_is_flagged_and_keeps_its_mark) {
    const char *text = cured_by(NULL);
    laid_folder("class", FILES(TEXT("a/series.c", text), TEXT("b/series.c", format_text("\n%s", text)),
                               TEXT("c/series.c", format_text("// mine\n%s", text))));
    ASSERT_STATUS(GRADE("class", "--lab", LAB), 0);
    ck_assert_str_eq(marks_in("series"), "a=100 b=100 c=100");
    ASSERT_CONTAINS(text_of("out/index.html"), flag("a</a>, <a href='reports/b.html'>b", "Identical files."));
}

TEST(private_cases_have_their_own_files_and_no_program_can_read_an_answer) {
    write_text("secret/six.txt", "720\n");
    write_text("secret/cases.json", "{\"series\": [{\"name\": \"six\", \"points\": 50, \"arguments\": "
                                    "[\"product\", 6], \"expected\": \"six.txt\"},"
                                    "{\"name\": \"seven\", \"points\": 50, \"arguments\": [\"sum\", 7]}]}");
    const char *reader = "#include <stdio.h>\n#if __has_include(\"case-1.expected\") || "
                         "__has_include(\"six.txt\")\n#error\n#endif\n"
                         "int main(int c, char **v) { puts(fopen(\"/tmp/labs/series/lab.json\", \"r\") ? "
                         "\"read\" : v[1][0] == 's' ? \"15\" : \"120\"); }\n";
    laid_folder("class", FILES(TEXT("a/series.c", cured_by(NULL)), TEXT("b/series.c", reader)));
    GRADE("class", "--lab", LAB, "--private", "secret/cases.json");
    ck_assert_str_eq(marks_in("series"), "a=100 b=50");
    ck_assert_ptr_null(strstr(text_of("out/reports/b.html"), "&#34;720"));
}

TEST(a_weighted_tune_stage_counts_in_its_labs_column) {
    copy_tree(LAB, "series");
    write_text(
        "series/lab.json",
        replaced(text_of("series/lab.json"), "\"cases\"",
                 "\"tune\": [{\"name\": \"large\", \"arguments\": [\"sum\", 9], \"kernel_bytes\": 1,"
                 "\"budgets\": [{\"measure\": \"launches\", \"limit\": 1, \"points\": 100}]}], \"cases\""));
    laid_folder("class", FILES(TEXT("a/series.c", cured_by(NULL))));
    GRADE("class", "--lab", "series", "--weights", "check=3,tune=1", "--roster",
          write_text("roster.csv", "id\na\n"));
    ck_assert_str_eq(marks_in("series-tune"), "a=0");
    ck_assert_str_eq(text_of("out/upload.csv"), "id,series\na,75\n");
    ASSERT_CONTAINS(GRADE("class", "--weights", "chek=3").err, "--weights takes check, tune and diagnosis");
}
