/* A fault costs marks only if it is the student's, and then it does, wherever it shows. */
#include "tests/harness/test.h"

#include <unistd.h>

#define LAB "course/labs/array-sum"
#define IN_DRIVER "    Total total = sum_from_root(file, ARRAY_COUNT("
#define IN_STUDENTS "    free(numbers);\n    return total;"

/* A cured lab outside the kit, with one edit. */
static Outcome check_edited(bool with_solution, const char *file, const char *from, const char *to) {
    remove_tree("course");
    make_folders("course/labs");
    ASSERT_STATUS(RUN("cp", "-r", kit_path("labs/array-sum"), LAB), 0);
    write_text(LAB "/sum.cu", kit_text("solutions/array-sum/sum.cu"));
    if (with_solution) write_text("course/solutions/array-sum/sum.cu", text_of(LAB "/sum.cu"));
    const char *path = format_text(LAB "/%s", file);
    write_text(path, replaced(text_of(path), from, format_text("%s\n%s", to, from)));
    return CLINIC("check", LAB);
}

static const struct {
    bool with_solution;
    const char *statement, *says;
} drivers_faults[] = {
    {false, "ARRAY(input, \"numbers\", int)[ARRAY_COUNT(input, \"numbers\", int) + 1] = 0;", "past the end"},
    {false, "if (driver_ranks() == 3) *(volatile int *)0 = 0;", "null pointer"},
    {false, "if (driver_ranks() == 2) driver_refuse(\"no even numbers\");", "no even numbers"},
    {false, "MPI_Bcast(&file, 1, MPI_INT, 99, MPI_COMM_WORLD);", "MPI_Bcast"},
    {false, "undeclared = 1;", "undeclared"},
    {true, "free(ARRAY(input, \"numbers\", int));", "free"},
    {true, "void misspelt(void); misspelt();", "undefined reference"},
};

TEST_LOOP(a_fault_in_the_driver_is_the_labs, COUNT_OF(drivers_faults)) {
    Outcome check =
        check_edited(drivers_faults[_i].with_solution, "driver.c", IN_DRIVER, drivers_faults[_i].statement);
    ASSERT_STATUS(check, 2);
    ASSERT_CONTAINS(check.err, "driver.c:");
    ASSERT_CONTAINS(check.err, drivers_faults[_i].says);
    ASSERT_CONTAINS(check.err, "not in yours");
}

static const char *const students_faults[] = {"if (file) fclose(file);", "MPI_Finalize();"};

TEST_LOOP(a_students_fault_that_shows_in_the_driver_is_still_theirs, 2 * COUNT_OF(students_faults)) {
    Outcome check = check_edited(_i % 2, "sum.cu", IN_STUDENTS, students_faults[_i / 2]);
    ASSERT_STATUS(check, 1);
    ck_assert_int_eq(int_at(check.report, "score"), 0);
}

static const char *const early_deaths[] = {
    "static int never = (_Exit(3), 0);",
    "static int never = *(volatile int *)0;",
    "static int never = (throw 1, 0);",
};

TEST_LOOP(a_death_before_main_is_the_students_crash, COUNT_OF(early_deaths)) {
    Outcome check = check_edited(false, "sum.cu", "Total sum_file(", early_deaths[_i]);
    ASSERT_STATUS(check, 1);
    ck_assert_int_eq(int_at(check.report, "score"), 0);
    ck_assert_str_eq(text_at(outcome_first_finding(&check), "kind"), "crash");
}

TEST(a_global_array_too_large_to_link_is_named) {
    Outcome check = check_edited(false, "sum.cu", "Total sum_file(",
                                 "char vast[8000000000];\nstatic int first = *(volatile char *)vast;");
    ASSERT_STATUS(check, 1);
    ASSERT_CONTAINS(check.out, "arrays are too large");
}
