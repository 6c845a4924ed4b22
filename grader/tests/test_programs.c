/* Labs that are whole programs, in folders of an instructor's own. */
#include "tests/harness/test.h"

#include <unistd.h>

static void copy_assignment(void) { copy_tree(kit_path("grader/tests/assignment"), "mean"); }
static void edit(const char *path, const char *from, const char *to) {
    write_text(path, replaced(text_of(path), from, to));
}

/* In C, which builds at once. `keys` go at the manifest's top, and `cases` inside its list. */
static void write_lab(const char *keys, const char *cases, const char *body) {
    write_text("lab/lab.json",
               format_text("{\"format\": 2, \"title\": \"t\", \"files\": [\"main.c\"], %s \"cases\": [%s]}",
                           keys, cases));
    write_text("lab/main.c",
               format_text("#include <mpi.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include "
                           "<unistd.h>\nint main(int argc, char **argv) {\n%s\nreturn 0;\n}\n",
                           body));
}

static Outcome expect_score(int score) {
    Outcome check = CLINIC("check", "lab");
    ck_assert_msg(check.report && int_at(check.report, "score") == score, "%s%s", check.out, check.err);
    return check;
}

TEST(an_assignment_passes_and_its_faults_are_found_at_their_lines) {
    copy_assignment();
    ASSERT_STATUS(CLINIC("prove", "mean"), 0);
    edit("mean/mean.cu", "atomicAdd(count, 1);", "*count += 1;");
    Outcome check = CLINIC("check", "mean", "--junit", "report.xml");
    ASSERT_CONTAINS(check.out, "[race]");
    ASSERT_CONTAINS(check.out, "*count += 1;");
    ASSERT_CONTAINS(text_of("report.xml"), "tests=\"2\" failures=\"2\"");
    ASSERT_CONTAINS(text_of("report.xml"), "type=\"race\">");
    ASSERT_CONTAINS(CLINIC("hint", "mean").out, "Hint 1 of 3");
}

TEST(the_method_is_checked_where_a_case_asks_for_it) {
    copy_assignment();
    edit("mean/lab.json", "\"points\": 60,", "\"points\": 60, \"kernel_bytes\": 800,");
    ck_assert_int_eq(int_at(CLINIC("check", "mean").report, "score"), 100);
    edit("mean/mean.cu", "cudaDeviceSynchronize();",
         "cudaDeviceSynchronize(); *count = *sum = 0;\n for (int i = 0; i < n; i++) if (numbers[i] > "
         "atof(argv[1])) ++*count, *sum += numbers[i];");
    Outcome check = CLINIC("check", "mean");
    ASSERT_CONTAINS(check.out, "the GPU did not compute it");
    ck_assert_int_eq(int_at(check.report, "score"), 40);
}

/* The second time the solution is in the cache, and the student's file is new and slow to compile. */
TEST(running_the_solution_does_not_disturb_the_students_compiler) {
    write_lab("", "{\"name\": \"a\"}", "puts(\"1\");");
    write_text("lab/solution/main.c", text_of("lab/main.c"));
    expect_score(100);
    edit("lab/main.c", "#include <mpi.h>",
         format_text("#define TEN(x) x x x x x x x x x x\nvolatile int n%d;\nvoid slow(void) { "
                     "TEN(TEN(TEN(TEN(n%d++;)))) }",
                     getpid(), getpid()));
    expect_score(100);
}

TEST(files_as_windows_saves_them_give_the_same_result) {
    write_lab("", "{\"name\": \"a\", \"stdin\": \"in\", \"expected\": \"out\"}",
              "int n; char c; scanf(\"%d%c\", &n, &c); printf(\"%d %d\\n\", n, c);");
    write_text("lab/in", BYTE_ORDER_MARK "7\r\n");
    write_file("lab/out",
               "\xFF\xFE"
               "7\0 \0"
               "1\0"
               "0\0\r\0\n\0",
               14);
    expect_score(100);
}

TEST(a_program_sees_its_inputs_and_no_answer) {
    write_lab(
        "",
        "{\"name\": \"a\", \"arguments\": [\"--in=data\", \"result\"], \"inputs\": [\"fixed\"], \"output\": "
        "\"result\", \"expected\": \"data/right\"}",
        "int seen = !access(\"data/one\", R_OK) + 2 * !access(\"fixed\", R_OK) + 4 * !access(\"data/right\", "
        "R_OK) + 8 * !access(\"result\", R_OK) + 16 * !access(\"lab.json\", R_OK);\n"
        "fprintf(fopen(argv[2], \"w\"), \"%d\", seen); puts(\"chatter\");");
    write_text("lab/data/one", "1");
    write_text("lab/fixed", "1");
    write_text("lab/result", "3");
    write_text("lab/data/right", "3");
    expect_score(100);
    edit("lab/main.c", "fprintf(fopen(argv[2], \"w\"), \"%d\", seen);",
         format_text("symlink(\"%s\", argv[2]);", real_path("lab/data/right")));
    ASSERT_CONTAINS(expect_score(0).out, "did not write the file result");
}

TEST(the_lab_says_whether_lines_may_come_in_any_order) {
    write_lab("\"ranks\": 3,",
              "{\"name\": \"all\", \"arguments\": [\"x\"], \"expected\": \"all\"}, {\"name\": \"root\", "
              "\"expected\": \"root\"}",
              "int rank; MPI_Init(&argc, &argv); MPI_Comm_rank(MPI_COMM_WORLD, &rank);\n"
              "if (argc > 1 || !rank) { printf(\"rank \"); usleep(9000); printf(\"%d\\n\", rank); } if "
              "(!rank) puts(\"done\"); MPI_Finalize();");
    write_text("lab/all", "rank 2\nrank 0\nrank 1\ndone\n");
    write_text("lab/root", "done\nrank 0\n");
    ASSERT_CONTAINS(text_at(json_array_get(json_object_get(expect_score(0).report, "cases"), 0), "message"),
                    "print from one rank");
    edit("lab/lab.json", "\"expected\": \"all\"", "\"expected\": \"all\", \"any_order\": true");
    expect_score(50);
}

TEST(a_solution_that_prints_from_several_ranks_frees_the_order_in_the_students_copy_too) {
    write_lab("\"ranks\": 2,", "{\"name\": \"a\"}",
              "int rank; MPI_Init(&argc, &argv); MPI_Comm_rank(MPI_COMM_WORLD, &rank); printf(\"%d\\n\", 1 - "
              "rank); MPI_Finalize();");
    write_text("lab/solution/main.c", replaced(text_of("lab/main.c"), "1 - rank", "rank"));
    expect_score(100);
    ASSERT_STATUS(CLINIC("init", "student", "lab"), 0);
    ASSERT_STATUS(CLINIC("check", "student/labs/lab"), 0);
}

TEST(a_first_manifest_has_a_tolerance_only_for_fractions) {
    const char *const outputs[] = {"primes: 664579", "mean: 2.5"};
    for (int i = 0; i < 2; i++) {
        write_text(format_text("old%d/main.c", i), "int main(void) {}\n");
        write_text(format_text("old%d/a.out.expected", i), outputs[i]);
        ck_assert_int_eq(count_of(CLINIC("new", format_text("old%d", i)).out, "\"tolerance\": "), i);
    }
}

TEST(one_case_that_crashes_hangs_or_floods_costs_no_other) {
    write_lab("\"time_limit\": 1,",
              "{\"name\": \"a\", \"arguments\": [0], \"expected\": \"e\"}, {\"name\": \"b\", \"arguments\": "
              "[1], \"expected\": \"e\"},"
              "{\"name\": \"c\", \"arguments\": [2], \"expected\": \"e\"}, {\"name\": \"d\", \"arguments\": "
              "[3], \"expected\": \"e\"}",
              "puts(\"1\"); int n = atoi(argv[1]); if (n == 0) return 3; while (n == 1) continue; while (n "
              "== 2) printf(\"%9999d\", n);");
    write_text("lab/e", "1");
    const json_t *cases = json_object_get(expect_score(25).report, "cases");
    ASSERT_CONTAINS(text_at(json_array_get(cases, 0), "message"), "exited with status 3");
    ASSERT_CONTAINS(text_at(json_array_get(cases, 1), "message"), "still running");
    ASSERT_CONTAINS(text_at(json_array_get(cases, 2), "message"), "after printing 16 MiB");
}

TEST(a_reference_gives_the_expected_output_and_is_never_handed_out) {
    write_lab("\"reference\": \"model.c\", \"given\": [\"include\", \"square.c\"], \"flags\": "
              "[\"-Iinclude\", \"-DBY=1\"], \"ranks\": 2,",
              "{\"name\": \"a\", \"arguments\": [2]}, {\"name\": \"b\", \"arguments\": [3]}",
              "#include <square.h>\nint rank; MPI_Init(&argc, &argv); MPI_Comm_rank(MPI_COMM_WORLD, &rank);\n"
              "if (!rank) printf(\"%d\\n\", square(2) * BY); MPI_Finalize();");
    write_text("lab/include/square.h", "int square(int n);\n");
    write_text("lab/square.c", "int square(int n) { return n * n; }\n");
    write_text("lab/model.c", "#include <stdio.h>\n#include <stdlib.h>\nint main(int c, char **v) { "
                              "printf(\"%d\", atoi(v[1]) * atoi(v[1])); } // SECRET\n");
    ASSERT_CONTAINS(expect_score(50).out, "has \"4\", where \"9\" is expected");
    ASSERT_STATUS(CLINIC("init", "student", "lab"), 0);
    ck_assert_str_eq(
        RUN("grep", "-rl", "-e", "SECRET", "-e", "model.c", "student/labs", "student/.given").out, "");
    remove_tree("lab");
    write_text("student/labs/lab/case-2.expected", "4");
    Outcome submit = CLINIC("submit", "student/labs/lab");
    ASSERT_CONTAINS(submit.out, "Score: 50 / 100");
    ASSERT_CONTAINS(submit.out, "case-2.expected is not graded");
}

TEST(a_faulty_reference_is_the_labs_fault) {
    write_lab("\"reference\": \"model.c\",", "{\"name\": \"a\"}", "");
    write_text("lab/model.c", "int main(int c, char **v) { int a[2] = {0}; return a[c + 1]; }\n");
    Outcome check = CLINIC("check", "lab");
    ASSERT_STATUS(check, 2);
    ASSERT_CONTAINS(check.err, "case 1 (\"a\"): the reference program fails");
}

static const struct {
    const char *from, *to, *says;
} slips[] = {
    {"\"few.txt\"", "\"fwe.txt\"", "\"stdin\" names the file \"fwe.txt\", which is not in"},
    {"\"few.txt\"", "\"../few.txt\"", "\"stdin\" must name a file inside"},
    {"\"few.txt\"", "3", "\"stdin\" must be a text"},
    {"\"stdin\"", "\"stdn\"", "nothing reads \"stdn\""},
    {"\"stdin\"", "\"input\"", "A whole program has \"stdin\""},
    {"1e-5", "\"1e-5\"", "\"tolerance\" must be a number"},
    {"1e-5", "-1", "\"tolerance\" is a fraction"},
    {"\"ranks\": 1", "\"ranks\": \"1\"", "\"ranks\" must be a whole number"},
    {"\"ranks\": 1", "\"ranks\": 0", "\"ranks\" must be from 1 to 64"},
    {"\"points\": 40", "\"points\": 40.0", "\"points\" must be a whole number"},
    {"\"points\": 40, ", "", "\"points\" is missing"},
    {"[\"2\"]", "\"2 3\"", "in \"arguments\" each word has its own quotes"},
    {"[\"2\"]", "[2.5]", "\"arguments\" must list texts"},
    {"\"expected\": \"few.expected\", ", "", "\"expected\" is missing"},
    {"\"format\": 2", "\"format\": 1", "give it \"format\": 2"},
};

TEST_LOOP(a_slip_in_a_manifest_names_the_file_the_case_and_the_field, COUNT_OF(slips)) {
    copy_assignment();
    edit("mean/lab.json", slips[_i].from, slips[_i].to);
    Outcome check = CLINIC("check", "mean");
    ASSERT_STATUS(check, 2);
    ASSERT_CONTAINS(check.err, "mean/lab.json: case 1 (\"a few, from stdin\"): ");
    ASSERT_CONTAINS(check.err, slips[_i].says);
}

TEST_LOOP(a_new_lab_of_either_kind_proves_itself, 2) {
    const char *kind = _i ? "function" : "program";
    ASSERT_STATUS(CLINIC("new", kind, "--kind", kind), 0);
    Outcome proved = CLINIC("prove", kind);
    ASSERT_STATUS(proved, 0);
    ASSERT_CONTAINS(proved.out, "pass  pool-guard-on-equal");
    ASSERT_STATUS(CLINIC("new", kind), 2);
}

TEST(prove_fails_a_bug_that_does_not_do_as_it_says) {
    write_lab("", "{\"name\": \"a\"}", "");
    write_text("lab/solution/main.c", "#include <stdio.h>\nint main(void) {\n    puts(\"1\");\n}\n");
    write_text(
        "lab/solution/bugs.json",
        "{\"format\": 1, \"bugs\": [{\"name\": \"two\", \"title\": \"t\", \"find\": \"\\\"1\", \"replace\": "
        "\"\\\"2\", \"kind\": \"wrong-answer\","
        "\"hints\": [\"a\", \"b\", \"c\"], \"explanation\": [\"e\"]}], \"pool\": [{\"name\": \"same\", "
        "\"title\": \"t\", \"instead_of\": \"two\", \"replace\": \"\\\"1.0\", \"kind\": \"wrong-answer\"}]}");
    Outcome proved = CLINIC("prove", "lab");
    ASSERT_STATUS(proved, 1);
    ASSERT_CONTAINS(proved.out, "FAIL  starter-written");
    ASSERT_CONTAINS(proved.out, "pass  bug-1-two");
    ASSERT_CONTAINS(proved.out, "FAIL  pool-same");
}

TEST(new_adopts_an_assignment_and_changes_none_of_its_files) {
    write_text("old/add.c", "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d%d\", &a, &b); "
                            "printf(\"%d\\n\", a + b); }\n");
    write_text("old/tests/1.in", "1 2\n");
    write_text("old/tests/1.out", "3\n");
    ASSERT_STATUS(CLINIC("new", "old"), 0);
    ASSERT_STATUS(CLINIC("check", "old"), 0);
    ck_assert_uint_eq(folder_names("old").count, 3);
    ASSERT_CONTAINS(CLINIC("reset", "old").err, "clinic starters");
    ASSERT_STATUS(CLINIC("starters", "old"), 0);
    write_text("old/add.c", "mine");
    ASSERT_STATUS(CLINIC("reset", "old"), 0);
    ASSERT_CONTAINS(text_of("old/add.c"), "a + b");
}
