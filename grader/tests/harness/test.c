/* The main function of every test_*.c program: with no argument it lists the tests; with one it runs it. */
#include "tests/harness/test.h"

#include "tests/harness/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Only a guard against a hang: no test passes or fails by its speed. */
enum { HANG_SECONDS = 900 };

typedef struct {
    const TTest *test;
    int count;
} Registered;

static LIST(Registered) tests;

/* The command leaves small allocations for its exit to free. */
const char *__asan_default_options(void) { return "detect_leaks=0"; }

void test_register(const TTest *test, int count) { LIST_ADD(tests, (Registered){test, count}); }

const char *write_text(const char *path, const char *text) {
    make_folders(folder_of(path));
    write_file(path, text, strlen(text));
    return path;
}

const char *write_script(const char *path, const char *text) {
    chmod(write_text(path, format_text("#!/bin/sh\n%s\n", text)), 0755);
    return real_path(path);
}

void put_on_path(const char *folder) {
    setenv("PATH", format_text("%s:%s", real_path(folder), getenv("PATH")), 1);
}

const char *text_of(const char *path) {
    const char *text = read_file(path, NULL);
    ck_assert_msg(text, "cannot read %s", path);
    return text;
}

const char *kit_text(const char *relative) { return text_of(kit_path(relative)); }

const char *replaced(const char *text, const char *from, const char *to) {
    const char *at = strstr(text, from);
    ck_assert_msg(at, "\"%s\" is not in:\n%.2000s", from, text);
    return format_text("%.*s%s%s", (int)(at - text), text, to, at + strlen(from));
}

int count_of(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}

static JobResult run_test(Registered registered) {
    Suite *suite = suite_create(registered.test->file);
    TCase *test_case = tcase_create(registered.test->name);
    tcase_set_timeout(test_case, HANG_SECONDS);
    tcase_add_loop_test(test_case, registered.test, 0, registered.count);
    suite_add_tcase(suite, test_case);
    SRunner *runner = srunner_create(suite);

    const char *folder = scratch_folder("test");
    if (chdir(folder) != 0) fail("cannot enter %s", folder);
    setenv("TMPDIR", scratch_folder("tmp"), 1); /* Check's children skip the clean-up at exit */
    srunner_run(runner, NULL, registered.test->name, CK_SILENT);

    JobResult result = srunner_ntests_run(runner) > 0 ? JOB_PASSED : JOB_FAILED;
    TestResult **failures = srunner_failures(runner);
    for (int i = 0; i < srunner_ntests_failed(runner); i++) {
        const char *message = tr_msg(failures[i]);
        if (!starts_with(message, SKIP_MARK))
            result = JOB_FAILED;
        else if (result == JOB_PASSED)
            result = JOB_SKIPPED;
        printf("%s:%d: %s\n", tr_lfile(failures[i]), tr_lno(failures[i]), message);
    }
    return result;
}

int main(int argc, char **argv) {
    for (size_t i = 0; i < tests.count; i++) {
        if (argc < 2)
            puts(tests.items[i].test->name);
        else if (strcmp(argv[1], tests.items[i].test->name) == 0)
            return (int)run_test(tests.items[i]);
    }
    if (argc > 1) fail("there is no test named %s", argv[1]);
    return EXIT_SUCCESS;
}
