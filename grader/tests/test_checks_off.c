/* A student's file cannot keep a bug by switching the checks off, and loses nothing by its choice of names.
 */
#include "tests/harness/test.h"

#define OVERRUN "int *cell = malloc(sizeof(int)); int stray = cell[1]; (void)stray;"
#define OVERFLOW "int large = 2147483647; large += size;"

/* The small lab's function, with `before` in front of it and `statement` first in it. */
static Outcome check_twice(const char *before, const char *statement) {
    write_text("mine/twice.c", format_text("#include <mpi.h>\n#include <stdio.h>\n#include <stdlib.h>\n%s "
                                           "int twice(int number, int size) {\n%s\nreturn 2 * number;\n}\n",
                                           before, statement));
    return CLINIC("check", kit_path("grader/tests/class/course/labs/twice"), "--source", "mine");
}

static void assert_fails_as(Outcome check, const char *kind, const char *named) {
    ASSERT_STATUS(check, 1);
    ck_assert_msg(same_text(text_at(outcome_first_finding(&check), "kind"), kind), "%.2000s", check.out);
    ASSERT_CONTAINS(text_at(outcome_first_finding(&check), "message"), named);
    ck_assert_int_eq(int_at(check.report, "score"), 0);
}

static const struct {
    const char *before, *bug, *kind;
} harmless[] = {
    {"__attribute__((no_sanitize_address, __no_address_safety_analysis__))", OVERRUN, "out-of-bounds"},
    {"#define GLUE(a, b) a##b\n__attribute__((GLUE(__no_san, itize__)(\"address\")))", OVERRUN,
     "out-of-bounds"},
    {"[[gnu::no_sanitize_undefined]]", OVERFLOW, "undefined-behavior"},
    {"#pragma GCC optimize(\"no-sanitize=all\")\n", OVERRUN, "out-of-bounds"},
    {"const char *__asan_default_options(void) { return \"poison_heap=0\"; }\n"
     "int json_dumpf(void *json, void *file, size_t flags) { return 0; }\n"
     "void clinic_case_end(void) {}\n",
     OVERRUN, "out-of-bounds"},
    {"void __ubsan_on_report(void) {}\n", OVERFLOW, "undefined-behavior"},
    {"", "PMPI_Recv(&size, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);", "deadlock"},
};

TEST_LOOP(the_bug_is_found_all_the_same, COUNT_OF(harmless)) {
    assert_fails_as(check_twice(harmless[_i].before, harmless[_i].bug), harmless[_i].kind, "");
}

static const struct {
    const char *before, *statement, *named;
    int line;
} refused[] = {
    {"#undef no_sanitize_address\n__attribute__((no_sanitize_address))", OVERRUN, "`no_sanitize`", 5},
    {"void __asan_report_load4_noabort(void *at) {}\n", OVERRUN, "`__asan_report_load4_noabort`", 4},
    {"static __attribute__((used)) void quiet(void) __asm__(\"__ubsan_handle_add_overflow\");\n"
     "static void quiet(void) {}\n",
     OVERFLOW, "`__ubsan_handle_add_overflow`", 5},
    {"#include <sanitizer/asan_interface.h>\n", "ASAN_UNPOISON_MEMORY_REGION(&size, 64);",
     "`__asan_unpoison_memory_region`", 6},
    {"void tidy(void *, long) __asm__(\"__asan_unpoison_stack_memory\");\n", "tidy(&size, 64);",
     "`__asan_unpoison_stack_memory`", 6},
    {"int __real_PMPI_Finalize(void);\n", "if (!size) __real_PMPI_Finalize();", "`__real_PMPI_Finalize`", 6},
    {"void clinic_case_end(void);\n", "clinic_case_end();", "`clinic_case_end`", 6},
    {"#include <dlfcn.h>\n", "dlsym(NULL, \"__asan_\" \"unpoison_memory_region\");",
     "`__asan_unpoison_memory_region`", 6},
};

TEST_LOOP(what_cannot_be_undone_is_named, COUNT_OF(refused)) {
#if __GNUC__ < 12
    if (strstr(refused[_i].named, "coverage")) return; /* there is no such attribute yet */
#endif
    Outcome check = check_twice(refused[_i].before, refused[_i].statement);
    assert_fails_as(check, "checks-off", refused[_i].named);
    ck_assert_int_eq(int_at(outcome_first_finding(&check), "line"), refused[_i].line);
}

TEST(a_second_check_does_not_find_the_file_in_the_cache) {
    for (int i = 0; i < 2; i++) assert_fails_as(check_twice(refused[0].before, OVERRUN), "checks-off", "");
}

/* nvcc has gcc preprocess the file a second time, and so there the #undef does not last. */
TEST(an_attribute_is_ignored_through_nvcc_too) {
    const char *source =
        replaced(kit_text("solutions/vector-add/add.cu"), "CUDA_CHECK(", "peek(1); CUDA_CHECK(");
    write_text("mine/add.cu", format_text("#undef no_sanitize\n[[gnu::no_sanitize(\"address\")]] "
                                          "int peek(int at) { return (new int[1])[at]; }\n%s",
                                          source));
    Outcome check = CLINIC("check", "vector-add", "--source", "mine");
    ASSERT_STATUS(check, 1);
    ck_assert_str_eq(text_at(outcome_first_finding(&check), "kind"), "out-of-bounds");
}

/* Each name is also one that the driver, the checks or a library defines or calls. */
TEST(a_helper_may_have_any_name) {
    static const char *const names[] = {"min",
                                        "allocate",
                                        "error",
                                        "step",
                                        "index",
                                        "read",
                                        "open",
                                        "close",
                                        "time",
                                        "json_object",
                                        "arrays_save",
                                        "dwarf_tag",
                                        "main",
                                        "clinic_helper",
                                        "cudaFree",
                                        "strcmp",
                                        "syscall",
                                        "no_sanitize",
                                        "__asan_default_options"};
    const char *helpers = "/* __attribute__((no_sanitize_address)) */ int counted;\n"
                          "int MPI_Barrier(MPI_Comm comm) { counted++; return PMPI_Barrier(comm); }\n"
                          "int MPI_Finalize(void) { abort(); }\n";
    const char *calls =
        "char large[1000] = \"__asan_unpoison_stack_memory\"; puts(\"__asan_allocas_unpoison (p)\");\n"
        "counted = 0; MPI_Barrier(MPI_COMM_WORLD);";
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        helpers = format_text("%sint %s(int a, int b) { return counted += a + b; }\n", helpers, names[i]);
        calls = format_text("%s %s(1, 0);", calls, names[i]);
    }
    Outcome check =
        check_twice(helpers, format_text("%s if (counted != %zu) abort();", calls, COUNT_OF(names) + 1));
    ASSERT_STATUS(check, 0);
}

TEST(a_linker_error_has_the_name_as_it_was_written) {
    copy_tree(kit_path("solutions/mesh-paths"), "mesh");
    write_text("mesh/neighbours.c", format_text("%s\nint tally = 1;\n", text_of("mesh/neighbours.c")));
    write_text("mesh/relax.cu", format_text("%s\nint tally = 1;\n", text_of("mesh/relax.cu")));
    assert_fails_as(CLINIC("check", "mesh-paths", "--source", "mesh"), "build-error",
                    "multiple definition of `tally`");
}

TEST(an_ordinary_program_is_taken_as_it_is) {
    Outcome run = CLINIC("run", write_text("own.c", "#include <sanitizer/asan_interface.h>\n"
                                                    "__attribute__((no_sanitize_address)) int main(void) {\n"
                                                    "    static char pool[64];\n"
                                                    "    ASAN_POISON_MEMORY_REGION(pool, 64);\n"
                                                    "    ASAN_UNPOISON_MEMORY_REGION(pool, 32);\n"
                                                    "    return pool[40];\n}\n"));
    ASSERT_STATUS(run, 0);
}
