/* clinic submit: the pack holds what is graded, and is checked as the instructor will check it. */
#include "submit/diagnosis.h"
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

TEST(a_header_that_would_stay_at_home_fails_the_pack) {
    const char *lab = own_copy_of_the_lab();
    write_text("twice/mine.h", twice_source(4, ""));
    write_text("twice/twice.c", "#include \"mine.h\"\n");
    ck_assert_int_eq(CLINIC("check", lab).status, 0);
    Outcome submit = CLINIC("submit", lab);
    ASSERT_STATUS(submit, 1);
    ASSERT_CONTAINS(submit.out, "mine.h: No such file");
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
