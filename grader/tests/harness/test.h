/* The harness for the grader's Check tests. To add some, write grader/tests/test_SUBJECT.c:
 *
 *     #include "tests/harness/test.h"
 *
 *     TEST(says_hello) {
 *         Outcome run = CLINIC("run", write_text("hello.c", "int main(void) { puts(\"hello\"); }"));
 *         ck_assert_str_eq(run.out, "hello\n");
 *     }
 *
 * There is no list to edit. Each file is a program of its own, built with ASan and UBSan against most of the
 * grader (TESTED_PARTS in tests.mk). Each test has its own process and an empty working
 * folder. `make test ONLY=WORD` runs the tests with WORD in their names. */
#ifndef CLINIC_TESTS_HARNESS_TEST_H
#define CLINIC_TESTS_HARNESS_TEST_H

#include "base/fields.h"
#include "base/phrase.h"
#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/scratch.h"
#include "clinic/system/trouble.h"
#include "tests/harness/outcome.h"

#include <check.h>
#include <string.h>

#undef fail /* Check's old name for ck_abort_msg would hide ours */

#define TEST(name) TEST_LOOP(name, 1)

/* Runs the body `count` times, with `_i` from 0. */
#define TEST_LOOP(name, count)                                                                               \
    static const TTest *name;                                                                                \
    __attribute__((constructor)) static void register_##name(void) { test_register(name, (int)(count)); }    \
    START_TEST(name)

/* For a test that cannot run on this machine. It is counted as skipped, never as passed. */
#define SKIP(why) ck_abort_msg(SKIP_MARK "%s", why)
#define SKIP_MARK "skipped: "

#define ASSERT_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const char *whole_text = (text);                                                                     \
        ck_assert_msg(strstr(whole_text, part), "\"%s\" is not in:\n%.3000s", part, whole_text);             \
    } while (0)
#define ASSERT_STATUS(outcome, expected)                                                                     \
    ck_assert_msg((outcome).status == (expected), "exit status %d, not %d:\n%.1500s%.1500s",                 \
                  (outcome).status, expected, (outcome).out, (outcome).err)

void test_register(const TTest *test, int count);

/* Writes a file, and any folders above it, and returns the path that it was given. */
const char *write_text(const char *path, const char *text);
const char *write_script(const char *path, const char *text); /* for sh; returns its real path */
void put_on_path(const char *folder);
const char *text_of(const char *path);
const char *kit_text(const char *relative);

/* With the first `from`, which must be there, replaced. */
const char *replaced(const char *text, const char *from, const char *to);
int count_of(const char *text, const char *part);

#endif
