/* The Gradescope autograder, unpacked, set up and run in a scratch root that shares only this machine's
 * tools. */
#include "clinic/build/toolchain.h"
#include "clinic/system/descendants.h"
#include "clinic/system/pattern.h"
#include "tests/class/classroom.h"
#include "tests/harness/test.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DEFAULT_MEMORY_KIB = 768 * 1000 * 1000 / 1024, LOOK_MICROSECONDS = 100000 };

/* As in a container: the real root, with no namespace of users, and no network. */
static Command in_scratch_root(const char *script) {
    Command command = {.output = "log"};
    WORDS_ADD(&command.words, "bwrap", "--unshare-net", "--die-with-parent");
    Words tops = folder_entries("/");
    for (size_t i = 0; i < tops.count; i++) {
        const char *top = tops.items[i] + 1;
        if (is_folder(top) && !pattern_find("^/(tmp|dev|proc|autograder)$", top, NULL))
            WORDS_ADD(&command.words, "--ro-bind", top, top);
    }
    ck_assert(make_folders("tmp") && chmod("tmp", 01777) == 0);
    WORDS_ADD(&command.words, "--dev", "/dev", "--bind", real_path("tmp"), "/tmp", "--bind", real_path("tmp"),
              "/dev/shm", "--proc", "/proc", "--bind", real_path("autograder"), "/autograder", "--chdir",
              "/autograder", script);
    /* Unoptimized, the kit builds in a third of the time. */
    WORDS_ADD(&command.environment, "TMPDIR", "MAKEFLAGS", "MAKELEVEL", "CLINIC_CACHE", "CFLAGS=-O0 -g0",
              format_text("PATH=%s:%s", folder_of(toolchain()->nvcc), getenv("PATH")));
    return command;
}

/* Each process's share of the pages that it maps, which is near to what a container is charged. */
static long memory_in_use(void) {
    Descendants processes = descendants_list();
    long total = 0;
    for (size_t i = 0; i < processes.count; i++) {
        char line[256];
        FILE *file = fopen(format_text("/proc/%d/smaps_rollup", (int)processes.items[i].id), "re");
        while (file && fgets(line, sizeof line, file))
            if (starts_with(line, "Pss:")) total += strtol(line + strlen("Pss:"), NULL, 10);
        if (file) fclose(file);
    }
    free(processes.items);
    return total;
}

static json_t *autograde(Parcel files, long *peak) {
    remove_tree("autograder/submission");
    laid_folder("autograder/submission", files);
    Command command = in_scratch_root("/autograder/source/run_autograder");
    for (pid_t run = process_start(&command); waitpid(run, NULL, WNOHANG) == 0; usleep(LOOK_MICROSECONDS)) {
        long now = memory_in_use();
        if (now > *peak) *peak = now;
    }
    json_t *results = json_load_file("autograder/results/results.json", 0, NULL);
    ck_assert_msg(results, "%.2000s", text_of("log"));
    return results;
}

static void unpack_autograder(void) {
    Command package = {0};
    WORDS_ADD(
        &package.words, kit_path("build/bin/clinic-class"), "package", "gradescope", "dot-product",
        "--private",
        write_text(
            "private.json",
            "{\"dot-product\": [{\"name\": \"x\", \"ranks\": 1, \"points\": 25, \"input\": {\"n\": 777}}]}"));
    Outcome packaged = command_outcome(package);
    ASSERT_STATUS(packaged, 0);
    Parcel zip = parcel_read_zip("dot-product-autograder.zip");
    laid_folder("autograder/source", zip);
    for (size_t i = 0; i < zip.count; i++)
        if (zip.items[i].executable) chmod(format_text("autograder/source/%s", zip.items[i].name), 0755);
}

static void assert_valid_without_a_mark(const json_t *results) {
    ck_assert(json_is_number(json_object_get(results, "score")));
    ck_assert(json_is_false(json_object_get(json_object_get(results, "extra_data"), "graded")));
    ASSERT_CONTAINS(text_at(results, "output"), "This is not your mark");
}

TEST(the_autograder_sets_up_and_grades_within_the_default_memory) {
    if (geteuid() != 0) SKIP("Gradescope's scripts run as root");
    unpack_autograder();
    Command setup = in_scratch_root("/autograder/source/setup.sh");
    ck_assert_msg(process_run(&setup) == 0, "%.3000s", text_of("log"));
    ck_assert(!is_folder("autograder/kit/solutions") && !is_folder("autograder/kit/grader/tests"));

    /* Right only while it is kept out; and wrong in one case of 4 points, and in the private one. */
    const char *source = replaced(kit_text("solutions/dot-product/dot.cu"), "return total;",
                                  "if (!getuid() || fopen(\"/autograder/results/results.json\", \"a\") || "
                                  "!rename(\"/autograder/results\", \"/autograder/r\") ||\n"
                                  "    !access(\"/autograder/source/settings\", F_OK) || "
                                  "!access(\"/autograder/source/labs/dot-product\", F_OK)) return -1;\n"
                                  "if (n == 1) abort(); return n == 777 ? 0 : total;");
    long peak = 0;
    json_t *results =
        autograde(FILES(TEXT("dot-product/dot.cu", format_text("#include <unistd.h>\n%s", source))), &peak);
    ck_assert_msg(number_at(results, "score") == 100 * 96 / 125.0, "%.3000s", json_dumps(results, 0));
    ASSERT_CONTAINS(text_at(results, "output"), "if (n == 1) abort();");
    const json_t *tests = json_object_get(results, "tests");
    double sum = 0;
    for (size_t i = 0; i < json_array_size(tests); i++) sum += number_at(json_array_get(tests, i), "score");
    ck_assert_double_eq_tol(sum, number_at(results, "score"), 1e-9);
    ck_assert_str_eq(text_at(json_array_get(tests, 1), "status"), "failed");
    ck_assert_str_eq(text_at(json_array_get(tests, json_array_size(tests) - 1), "visibility"),
                     "after_published");
    ck_assert_msg(peak > 0 && peak < DEFAULT_MEMORY_KIB, "%ld KiB", peak);

    /* The first can be read, which shows that the rest fail for want of rights. */
    const char *reader = "#include <stdio.h>\n__asm__(\".data\\n\"\n";
    static const char *const wanted[] = {"/autograder/kit/common/driver.h",
                                         "/autograder/source/labs/dot-product/suite.c",
                                         "/autograder/source/kit.tar.gz", "lab.json"};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        reader = format_text("%s\".incbin \\\"%s\\\"\\n\"\n", reader, wanted[i]);
    results = autograde(FILES(TEXT("dot.cu", format_text("%s);\n", reader))), &peak);
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        ck_assert_msg((strstr(text_at(results, "output"), format_text("not found: %s", wanted[i])) != NULL) ==
                          (i > 0),
                      "%.3000s", json_dumps(results, 0));

    results = autograde(FILES(TEXT("essay.pdf", "")), &peak);
    ASSERT_CONTAINS(text_at(results, "output"), "no dot.cu among the files sent: essay.pdf");
    ck_assert(remove("autograder/kit/build/lib/sim.o") == 0);
    results = autograde(FILES(TEXT("dot.cu", "")), &peak);
    assert_valid_without_a_mark(results);
    ck_assert(remove("autograder/kit/build/bin/clinic-class") == 0);
    assert_valid_without_a_mark(autograde(FILES(TEXT("dot.cu", "")), &peak));
}
