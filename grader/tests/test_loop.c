/* The student's loop, on a toy lab in plain C, which builds in a moment: check, hint, skip, reset, blank,
 * watch and progress. Each test has a kit of its own in its working folder. */
#include "tests/harness/test.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define LAB "kit/labs/toy"
#define FILE_OF_STUDENT LAB "/table.c"
#define TABLE(rows, factor, last)                                                                            \
    "/* A multiplication table, which the cases know as \"table\". */\n"                                     \
    "static int cell(int row, int column) {\n"                                                               \
    "    int product = (row + 1) * (column + 1);\n"                                                          \
    "    return " factor ";\n"                                                                               \
    "}\n\n"                                                                                                  \
    "void fill(double *table, int rows, int columns) {\n"                                                    \
    "    int size = rows * columns;\n"                                                                       \
    "    for (int row = 0; row < " rows "; row++)\n"                                                         \
    "        for (int column = 0; column < columns; column++)\n"                                             \
    "            table[row * columns + column] = cell(row, column);\n\n\n"                                   \
    "    table[" last "] = rows * columns;\n"                                                                \
    "}\n"

static const char starter[] = TABLE("rows - 2", "2 * product", "size"),
                  solution[] = TABLE("rows", "product", "size - 1");

static void make_lab(void) {
    write_text(LAB "/lab.json",
               "{\"format\": 1, \"title\": \"a <toy>\", \"files\": [\"table.c\"], \"cases\": ["
               "{\"name\": \"large\", \"ranks\": 1, \"points\": 50, \"input\": {\"rows\": 40}},"
               "{\"name\": \"small\", \"ranks\": 1, \"points\": 50, \"input\": {\"rows\": 5}}], \"bugs\": ["
               "{\"kind\": \"wrong-answer\", \"hints\": [\"A1\", \"A2\", \"A3\"]},"
               "{\"kind\": \"wrong-answer\", \"hints\": [\"B1\", \"B2\", \"B3\"]},"
               "{\"kind\": \"out-of-bounds\", \"line\": 14, \"hints\": [\"C1\", \"C2\", \"C3\"]}]}");
    write_text(
        LAB "/driver.c",
        "#include \"driver.h\"\nvoid fill(double *, int, int);\n"
        "static void solve(const Arrays *input, Arrays *answer) { int n = ARRAY_COUNT(input, \"rows\", "
        "int);\n"
        "  fill(ARRAY_ADD(answer, \"table\", double, n * 3), n, 3); }\n"
        "int main(int c, char **v) { return driver_main(c, v, &(Driver){\"toy\", 0, 0, NULL, solve}); }\n");
    write_text(
        LAB "/suite.c",
        "#include \"suite/suite.h\"\n"
        "void draw_input(Arrays *input) { int n = case_number(\"rows\", 0);\n"
        "  int *rows = ARRAY_ADD(input, \"rows\", int, n); while (n--) rows[n] = n + 1; }\n"
        "void judge_answer(const Arrays *input, const Arrays *answer) { double table[120], none[120] = {0};\n"
        "  for (int i = 0; i < 120; i++) table[i] = (i / 3 + 1) * (i % 3 + 1);\n"
        "  expect_matrix(answer, \"table\", table, none, case_number(\"rows\", 0), 3); }\n");
    write_text(FILE_OF_STUDENT, starter);
    write_text("kit/solutions/toy/table.c", solution);
    write_text("kit/handouts/instructor/toy.md", "# toy\n## Bug 1: one\nFirst.\n## Bug 3: three\nThird.\n");
    Outcome recorded = CLINIC("starters", LAB);
    ASSERT_STATUS(recorded, 0);
}

static void assert_prints(Outcome outcome, int status, const char *text) {
    ASSERT_STATUS(outcome, status);
    ck_assert_msg(strstr(outcome.out, text) || strstr(outcome.err, text), "\"%s\" is not in:\n%.3000s%.500s",
                  text, outcome.out, outcome.err);
}

static void assert_file(const char *path, const char *text) {
    ck_assert_pstr_eq(read_file(path, NULL), text);
}

TEST(loop_a_wrong_answer_shows_the_smallest_input_and_the_pattern) {
    make_lab();
    write_text(FILE_OF_STUDENT, TABLE("rows - 2", "product", "0"));
    Outcome check = CLINIC("check", LAB);
    assert_prints(check, 1, "The smallest input that fails: rows = 5, on 1 rank\n    rows = 1 2 3 4 5\n");
    write_text(FILE_OF_STUDENT, TABLE("rows - 2", "product", "size - 1") "// </code><script>{{lab}}\n");
    check = CLINIC("check", LAB, "--html", "page.html");
    assert_prints(check, 1, "table[3][0] is 0, and should be 4 (5 of 15 wrong)");
    ASSERT_CONTAINS(check.out, "    expected      6       9       4       8      12       5 \n"
                               "    actual        6       9       0*      0*      0*      0*\n"
                               "Each wrong value is 0.\n");
    ck_assert_ptr_null(strchr(check.out, '\033'));
    ck_assert_str_eq(text_at(json_object_get(outcome_first_finding(&check), "picture"), "map"),
                     ".........xxxxx.");

    const char *page = read_file("page.html", NULL);
    ASSERT_CONTAINS(page, "class='tile wrong'");
    ASSERT_CONTAINS(page, "&#60;script&#62;{{lab}}");
    ck_assert(!strstr(page, "<script") && !strstr(page, "<toy>") && !strstr(page, "src="));
}

TEST(loop_hints_come_in_steps_and_follow_the_bug_with_no_solutions) {
    make_lab();
    remove_tree("kit/solutions");
    Outcome first = CLINIC("hint", LAB);
    assert_prints(first, 0, "C1");
    ck_assert_ptr_null(strstr(first.out, "C2"));
    write_text(FILE_OF_STUDENT, BYTE_ORDER_MARK "\r\n\r\n" TABLE("rows - 2", "2 * product", "size + 0"));
    assert_prints(CLINIC("hint", LAB), 0, "C2");
    write_text(FILE_OF_STUDENT, TABLE("rows - 2", "2 * product", "size - 1"));
    assert_prints(CLINIC("hint", LAB), 0, "A1");
    write_text(FILE_OF_STUDENT, TABLE("rows - 2", "1 * product", "size - 1"));
    assert_prints(CLINIC("hint", LAB), 0, "B1");
    assert_prints(CLINIC("hint", LAB, "--bug", "3"), 0, "C3");
    assert_prints(CLINIC("hint", LAB, "--bug", "4"), 2, "bugs 1 to 3");
    assert_prints(CLINIC("skip", LAB), 2, "needs the solutions");
    write_text(FILE_OF_STUDENT, solution);
    assert_prints(CLINIC("hint", LAB), 0, "nothing to hint at");
}

static void edit_manifest(const char *from, const char *to) {
    write_text(LAB "/lab.json", replaced(text_of(LAB "/lab.json"), from, to));
}

TEST(loop_a_hint_is_on_the_bug_behind_the_case_that_is_shown) {
    make_lab();
    edit_manifest("\"hints\": [\"A1", "\"case\": \"large\", \"hints\": [\"A1");
    edit_manifest("\"hints\": [\"B1", "\"case\": \"small\", \"hints\": [\"B1");
    write_text(FILE_OF_STUDENT, TABLE("rows - 2", "2 * product", "size - 1"));
    assert_prints(CLINIC("hint", LAB), 0, "B1");
    write_text(FILE_OF_STUDENT, TABLE("rows - 1", "2 * product", "size - 1"));
    assert_prints(CLINIC("hint", LAB), 0, "B2");
    write_text(FILE_OF_STUDENT, TABLE("rows - (rows > 5)", "3 * product - 2 * product", "size - 1"));
    assert_prints(CLINIC("hint", LAB), 0, "A1");
}

TEST(loop_withheld_hints_are_not_counted) {
    make_lab();
    edit_manifest("\"C2\", \"C3\"", "\"\", \"\"");
    assert_prints(CLINIC("hint", LAB), 0, "Hint 1 of 1\nC1\n\nYour instructor gives no more");
}

TEST(loop_a_case_that_a_change_loses_is_named) {
    make_lab();
    setenv("CLINIC_FROM_MAKE", "1", 1);
    write_text(FILE_OF_STUDENT, TABLE("rows - (rows > 5)", "product", "size - 1"));
    ck_assert_ptr_null(strstr(CLINIC("check", LAB).out, "passed before"));
    write_text(FILE_OF_STUDENT, starter);
    assert_prints(CLINIC("check", LAB), 1, "\"small\" passed before your last change");
}

TEST(loop_a_students_own_fault_is_not_blamed_on_a_planted_bug) {
    static const char broken[] = TABLE("rows - 2", "2 * prodct", "size");
    make_lab();
    write_text(FILE_OF_STUDENT, broken);
    assert_prints(CLINIC("hint", LAB), 0, "code of your own");
    assert_prints(CLINIC("skip", LAB), 1, "Nothing was changed");
    assert_file(FILE_OF_STUDENT, broken);
}

TEST(loop_skip_cures_one_bug_at_a_time_and_keeps_other_edits) {
    static const char mine[] = "// mine\n" TABLE("rows - 2", "2 * product", "size + 1") "// also mine\n";
    make_lab();
    write_text(FILE_OF_STUDENT, mine);
    assert_prints(CLINIC("skip", LAB), 0, "## Bug 3: three\nThird.\n");
    assert_file(LAB "/saved/1/table.c", mine);
    assert_prints(CLINIC("skip", LAB), 0, "## Bug 1: one\nFirst.\n\nThe score");
    assert_prints(CLINIC("skip", LAB), 0, "is now 100");
    assert_file(FILE_OF_STUDENT, format_text("// mine\n%s// also mine\n", solution));
}

TEST(loop_skip_undoes_a_cure_that_spoils_the_students_own) {
    static const char mine[] = TABLE("rows - 2 * (rows > 5)", "product", "size - 1");
    make_lab();
    write_text(FILE_OF_STUDENT, mine);
    /* Stands for a cure that does not fit the rest of the student's file. */
    write_text("kit/solutions/toy/table.c", TABLE("0", "product", "size - 1"));
    assert_prints(CLINIC("skip", LAB, "--bug", "2"), 1, "from 50 to 0");
    assert_file(FILE_OF_STUDENT, mine);
}

TEST(loop_reset_and_blank_never_lose_work) {
    make_lab();
    write_text(FILE_OF_STUDENT, "first try\r\n");
    assert_prints(CLINIC("reset", LAB), 0, "saved/1");
    assert_file(FILE_OF_STUDENT, starter);
    write_text(FILE_OF_STUDENT, "second try");
    assert_prints(CLINIC("blank", LAB), 0, "saved/2");
    assert_file(LAB "/saved/1/table.c", "first try\r\n");
    assert_file(LAB "/saved/2/table.c", "second try");
    assert_prints(CLINIC("hint", LAB), 0, "Your code goes here");

    remove(FILE_OF_STUDENT);
    assert_prints(CLINIC("reset", LAB), 0, "The starter is back");
    assert_file(FILE_OF_STUDENT, starter);
    remove_tree(LAB "/saved");
    write_text(LAB "/saved", "a file in the way");
    write_text(FILE_OF_STUDENT, "third try");
    assert_prints(CLINIC("reset", LAB), 2, "nothing was changed");
    assert_file(FILE_OF_STUDENT, "third try");
}

TEST(loop_a_half_cured_file_is_not_recorded_as_the_starter) {
    make_lab();
    write_text(FILE_OF_STUDENT, TABLE("rows", "2 * product", "size"));
    assert_prints(CLINIC("starters", LAB), 2, "in 2 places, but lists 3 bugs");
    write_text(LAB "/.starter.json", "{}");
    assert_prints(CLINIC("reset", LAB), 2, "clinic starters");
}

TEST(loop_progress_keeps_the_order_and_remembers_until_a_change) {
    make_lab();
    Command copy = {0};
    WORDS_ADD(&copy.words, "cp", "-r", LAB, "kit/labs/abacus");
    ck_assert_int_eq(process_run(&copy), 0);
    write_text("kit/labs/course.txt", "toy\r\nnot-here\r\n");
    assert_prints(CLINIC("progress", "kit/labs"), 1, "Cured: 0 of 2. Next: cd labs/toy");
    write_text("kit/handouts/toy.md", "");
    write_text("kit/handouts/abacus.md", "");
    assert_prints(CLINIC("progress", "kit/labs"), 1, "Cured: 0 of 2. Next: read handouts/toy.md");
    write_text(FILE_OF_STUDENT, solution);
    assert_prints(CLINIC("progress", "kit/labs"), 1, "Cured: 1 of 2. Next: read handouts/abacus.md");

    json_t *remembered = json_load_file(LAB "/.score.json", 0, NULL);
    json_object_set_new(remembered, "score", json_integer(77));
    json_dump_file(remembered, LAB "/.score.json", 0);
    assert_prints(CLINIC("progress", "kit/labs"), 1, " 77 / 100");
    write_text(FILE_OF_STUDENT, TABLE("rows", "2 * product", "size - 1"));
    assert_prints(CLINIC("progress", "kit/labs"), 1, "  0 / 100");
}

static void await_text(const char *path, const char *text) {
    for (char *found; !(found = read_file(path, NULL)) || !strstr(found, text); free(found)) usleep(50000);
}

TEST(loop_watch_checks_on_save_and_leaves_nothing_behind) {
    make_lab();
    process_guard(); /* an orphan of the watch would become our child */
    Command watch = {.output = "watch.log"};
    WORDS_ADD(&watch.words, kit_path("build/bin/clinic"), "watch", LAB);
    WORDS_ADD(&watch.environment, format_text("TMPDIR=%s", real_path(folder_of(write_text("tmp/mine", "")))));
    pid_t watcher = process_start(&watch);
    await_text("watch.log", "Watching");
    write_text(FILE_OF_STUDENT, solution);
    await_text("watch.log", "Score: 100 / 100");
    write_text(FILE_OF_STUDENT, "#include <unistd.h>\n"
                                "void fill(double *table, int rows, int columns) { pause(); }\n");
    await_text("watch.log", "Cured.\nWatching: save to check again. Ctrl-C ends this.\ntoy");
    kill(watcher, SIGINT);
    ck_assert_int_eq(process_wait(watcher), 128 + SIGINT);
    ck_assert_int_eq(waitpid(-1, NULL, WNOHANG), -1);
    ck_assert(remove("tmp/mine") == 0 && rmdir("tmp") == 0);
}
