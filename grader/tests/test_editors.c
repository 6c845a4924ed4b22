/* What editors are given: commands with which clangd understands the labs, and VS Code's problem matchers. */
#include "tests/harness/test.h"

#include "clinic/system/pattern.h"

#include <stdio.h>
#include <stdlib.h>

/* Outside the file's first line, --check would also try every refactoring, which is slow and fails
 * harmlessly. */
static Outcome clangd_reads(const char *path) {
    if (!find_program("clangd")) SKIP("needs clangd");
    return RUN("clangd", "--log=error", "--check-lines=1", format_text("--check=%s", real_path(path)));
}

static void assert_no_errors(const char *path) {
    Outcome clangd = clangd_reads(path);
    ck_assert_msg(clangd.status == 0, "%s:\n%.3000s", path, clangd.err);
}

static int check_folder(const char *folder) {
    Words paths = folder_entries(folder);
    int checked = 0;
    for (size_t i = 0; i < paths.count; i++) {
        if (is_folder(paths.items[i])) checked += check_folder(paths.items[i]);
        if (!pattern_find("[.](c|cu|cuh)$", paths.items[i], NULL)) continue;
        assert_no_errors(paths.items[i]);
        checked++;
    }
    return checked;
}

TEST(clangd_finds_no_error_in_any_solution) { ck_assert_int_ge(check_folder(kit_path("solutions")), 16); }

TEST(clangd_works_in_a_students_folder_that_has_moved) {
    ck_assert_int_eq(CLINIC("init", "first place", "sssp").status, 0);
    ck_assert_int_eq(rename("first place", "my course"), 0);
    ck_assert_int_eq(RUN("make", "-C", "my course").status, 0);
    ck_assert_ptr_null(strstr(text_of("my course/build/compile_commands.json"), "first place"));

    const char *work = "my course/labs/sssp/sssp.cu", *cured = kit_text("solutions/sssp/sssp.cu");
    assert_no_errors(write_text(work, cured));
    assert_no_errors("my course/labs/sssp/driver.c");
    assert_no_errors("my course/labs/sssp/suite.c");
    Outcome misspelt = clangd_reads(write_text(work, replaced(cured, "threadIdx.x", "threadIndex.x")));
    ASSERT_CONTAINS(misspelt.err, "undeclared identifier 'threadIndex'");
}

TEST(clangd_knows_what_nvcc_declares_by_itself) {
    ck_assert_int_eq(CLINIC("init", "course", "sssp").status, 0);
    assert_no_errors(
        write_text("course/labs/sssp/sssp.cu",
                   "#include <algorithm>\n#include <mma.h>\n#include <omp.h>\n"
                   "#include <cooperative_groups/reduce.h>\n"
                   "using namespace std;\n"
                   "__global__ void kernel(int *a, size_t n) {\n"
                   "    __stcs(a, __reduce_add_sync(~0u, __ldcs(a)) + min(n, 1) + max(a[0], 1));\n"
                   "}\n"
                   "void host(int *a, size_t n) { kernel<<<min(n, 9), max(1, 2)>>>(a, n); }\n"));
}

static const char *captured(const json_t *pattern, const Match *match, const char *part) {
    json_int_t group = json_integer_value(json_object_get(pattern, part));
    return group ? match->group[group] : "";
}

/* One line for each problem that VS Code would list. The patterns keep to what POSIX and JavaScript share. */
static const char *problems_in(const char *output) {
    const json_t *matchers =
        json_object_get(json_load_file("course/.vscode/tasks.json", 0, NULL), "problemMatcher");
    const char *problems = "";
    char *rest = format_text("%s", output);
    for (const char *line; (line = next_line(&rest));)
        for (size_t i = 0; i < json_array_size(matchers); i++) {
            const json_t *pattern = json_object_get(json_array_get(matchers, i), "pattern");
            Match match;
            if (!pattern_find(text_at(pattern, "regexp"), line, &match)) continue;
            const char *file = captured(pattern, &match, "file");
            ck_assert_msg(is_file(format_text("course/labs/dot-product/%s", file)), "%s", line);
            problems = format_text("%s%s|%s|%s|%s|%s\n", problems, file, captured(pattern, &match, "line"),
                                   captured(pattern, &match, "column"), captured(pattern, &match, "severity"),
                                   captured(pattern, &match, "message"));
        }
    return problems;
}

static const char *problems_of_check(void) {
    return problems_in(RUN("make", "-C", "course/labs/dot-product", "check", "ALL=1", "SEED=1").out);
}

TEST(vs_code_puts_each_finding_on_its_line) {
    ck_assert_int_eq(CLINIC("init", "course", "dot-product").status, 0);
    const char *problems = problems_of_check();
    ASSERT_CONTAINS(problems, "dot.cu|23|9|error|read of shared memory that was never written");
    ASSERT_CONTAINS(problems, "|note|the value then goes into");
    ASSERT_CONTAINS(problems, "dot.cu|||error|wrong answer");

    write_text("course/labs/dot-product/dot.cu", "\nint x = y;\n");
    ck_assert(pattern_find("^dot.cu\\|2\\|[0-9]*\\|error\\|", problems_of_check(), NULL));
}
