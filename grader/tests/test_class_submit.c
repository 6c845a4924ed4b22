/* clinic submit: the pack holds what is graded, and is checked as the instructor will check it. */
#include "clinic/course/diagnosis.h"
#include "tests/class/classroom.h"
#include "tests/harness/test.h"

static const char *own_copy_of_the_lab(void) {
    ck_assert_int_eq(RUN("cp", "-r", twice_lab(), ".").status, 0);
    return "./twice";
}

TEST(the_pack_gets_the_same_score_from_the_instructor) {
    const char *lab = own_copy_of_the_lab();
    write_text("twice/twice.c", twice_source(3, ""));
    Outcome first = CLINIC("submit", lab);
    ASSERT_STATUS(first, 1);
    ASSERT_CONTAINS(first.out, "Score: 60 / 100");
    ASSERT_CONTAINS(first.out, "Your diagnosis is still empty");

    write_text("twice/diagnosis.md",
               replaced(text_of("twice/diagnosis.md"), "What I saw:", "What I saw: thrice"));
    Outcome second = CLINIC("submit", lab);
    ck_assert_ptr_null(strstr(second.out, "still empty"));
    ck_assert_uint_eq(parcel_read_zip("twice/twice-submission.zip").count, 2);
    GRADE_TWICE(laid_folder(
        "class", FILES(parcel_read("ann_1_2_twice-submission-1.zip", "twice/twice-submission.zip"))));
    ck_assert_str_eq(marks_in("twice"), "1=60");
    ASSERT_CONTAINS(text_of("out/reports/1.html"), "What I saw: thrice");
}

TEST(the_student_s_own_headers_and_sources_go_along_and_strays_stay_at_home) {
    const char *lab = own_copy_of_the_lab();
    laid_folder("twice",
                FILES(TEXT("twice.c", "#include \"twice.h\"\n#include \"util/sum.h\"\n"
                                      "int twice(int number, int size) { return sum(number, number); }\n"),
                      TEXT("util/sum.h", "#include <zero.h>\nint sum(int a, int b);\n"),
                      TEXT("util/sum.c", "#include \"sum.h\"\nint sum(int a, int b) {\n"
                                         "return a + b + ZERO +\n#include \"../none.table\"\n; }\n"),
                      TEXT("zero.h", "#define ZERO 0\n"), TEXT("none.table", "0\n"),
                      TEXT("twice_old.c", twice_source(1, "")), TEXT("try.c", "int main(void) { broken")));
    ck_assert_int_eq(CLINIC("check", lab).status, 0);
    Outcome submit = CLINIC("submit", lab);
    ASSERT_STATUS(submit, 0);
    ASSERT_CONTAINS(submit.out, "It holds twice.c, util/sum.h, zero.h, util/sum.c, none.table and diagnosis");

    ck_assert_int_eq(RUN("mkdir", "class").status, 0);
    ck_assert_int_eq(RUN("cp", "-r", "twice", "class/folder").status, 0);
    ck_assert_int_eq(RUN("cp", "twice/twice-submission.zip", "class/pack.zip").status, 0);
    remove("class/folder/twice-submission.zip");
    GRADE_TWICE("class");
    ck_assert_str_eq(marks_in("twice"), "folder=100 pack=100");
}

TEST(an_edited_driver_does_not_pass_the_pack) {
    if (!find_program("git")) SKIP("git is not installed");
    const char *lab = own_copy_of_the_lab();
    ck_assert_int_eq(RUN("git", "init", "-q").status, 0);
    ck_assert_int_eq(RUN("git", "add", ".").status, 0);
    ck_assert_int_eq(RUN("git", "-c", "user.name=test", "-c", "user.email=test@example.edu", "commit", "-qm",
                         "As handed out")
                         .status,
                     0);
    write_text("twice/driver.c", replaced(text_of("twice/driver.c"), "= twice(", "= 2.0 / 3 * twice("));
    write_text("twice/suite.c", replaced(text_of("twice/suite.c"), "tolerance = 0", "tolerance = 1"));
    ck_assert_int_eq(CLINIC("check", lab).status, 0);
    Outcome submit = CLINIC("submit", lab);
    ASSERT_CONTAINS(submit.out, "Score: 0 / 100");
    ASSERT_CONTAINS(submit.out, "Your change to twice/driver.c is not graded");
}

TEST(a_form_with_lines_deleted_is_still_empty) {
    const char *form = diagnosis_form(kit_path("labs/dot-product"));
    ASSERT_CONTAINS(form, "## Bug 5");
    ck_assert(!diagnosis_is_written(replaced(form, "## Bug 2\n", ""), form));
    ck_assert(diagnosis_is_written(replaced(form, "What I saw:", "What I saw: a race"), form));
}
