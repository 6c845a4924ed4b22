/* What users stored with version 1.0 opens whole. stored-by-1.0.tar.gz was made by that version. In it,
 * course/ is a student's folder in which one bug of vector-add is cured and one hint is taken, and kit/ holds
 * the lab that its guide showed how to write. */
#include "tests/harness/test.h"

#define STUDENTS_LAB "course/labs/vector-add"
#define STUDENTS_FILE STUDENTS_LAB "/add.cu"
#define OWN_LAB "kit/labs/count"

static void unpack(void) {
    ck_assert_int_eq(RUN("tar", "-xzf", kit_path("grader/tests/stored-by-1.0.tar.gz")).status, 0);
}

static const char *printed(int status, Outcome outcome) {
    ASSERT_STATUS(outcome, status);
    return outcome.out;
}

TEST(a_students_folder_is_checked_hinted_and_cured_as_it_is) {
    unpack();
    ASSERT_CONTAINS(printed(1, CLINIC("check", STUDENTS_LAB)), "[invalid-pointer]");
    ASSERT_CONTAINS(printed(0, CLINIC("hint", STUDENTS_LAB)), "Hint 2 of 3");
    ASSERT_CONTAINS(printed(0, CLINIC("skip", STUDENTS_LAB)), "## Bug 4: ");
    printed(0, CLINIC("skip", STUDENTS_LAB, "--bug", "2"));
    printed(0, CLINIC("skip", STUDENTS_LAB, "--bug", "3"));
    ASSERT_CONTAINS(text_of(STUDENTS_FILE), "// my cure");
    ASSERT_CONTAINS(printed(0, CLINIC("check", STUDENTS_LAB)), "100 / 100");
    ck_assert_str_eq(printed(0, CLINIC("run", "--lab", STUDENTS_LAB, "--", "500")), "500 sums, 0 wrong\n");

    printed(0, CLINIC("reset", STUDENTS_LAB));
    ASSERT_CONTAINS(text_of(STUDENTS_FILE), "if (i > n) return;");
    ASSERT_CONTAINS(text_of(STUDENTS_LAB "/saved/1/add.cu"), "// my cure");
}

TEST(a_students_folder_keeps_its_work_and_its_hints_through_init) {
    unpack();
    const char *work = text_of(STUDENTS_FILE);
    printed(0, CLINIC("init", "course", "vector-add", "dot-product"));
    ck_assert_str_eq(text_of(STUDENTS_FILE), work);
    ck_assert_str_eq(text_of(STUDENTS_LAB "/driver.c"), kit_text("labs/vector-add/driver.c"));
    ASSERT_CONTAINS(printed(0, CLINIC("hint", STUDENTS_LAB)), "Hint 2 of 3");
}

TEST(a_students_folder_is_tuned) {
    unpack();
    Outcome tune = CLINIC("check", "course/labs/dot-product", "--tune", "--source",
                          kit_path("solutions/dot-product/tuned"));
    ASSERT_CONTAINS(printed(0, tune), "100 / 100");
}

TEST(an_instructors_own_lab_passes_the_self_check_and_explains_its_bugs) {
    unpack();
    const char *record = text_of(OWN_LAB "/.starter.json");
    printed(0, CLINIC("starters", OWN_LAB));
    ck_assert_str_eq(text_of(OWN_LAB "/.starter.json"), record);
    ASSERT_CONTAINS(printed(0, RUN(kit_path("build/tests/runner"), "--jobs", "1", OWN_LAB)),
                    "6 passed, 0 failed");
    ASSERT_CONTAINS(printed(0, CLINIC("hint", OWN_LAB, "--bug", "2")), "+= is a read and then a write.");
    ASSERT_CONTAINS(printed(0, CLINIC("skip", OWN_LAB, "--bug", "2")), "overwrite each other's additions");
}
