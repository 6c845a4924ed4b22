/* Trouble with the machine is named and costs no marks, and what need not be trouble is not. Every full disk
 * here is a small one of the test's own. */
#include "tests/harness/test.h"

#include "clinic/build/toolchain.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <unistd.h>

#define FILL "static char block[4096]; while (fwrite(block, sizeof block, 1, junk) == 1) {} fclose(junk);"

static const char *small_lab(void) { return kit_path("grader/tests/class/course/labs/twice"); }

static Outcome check_twice(const char *statement) {
    write_text("mine/twice.c", format_text("#include <mpi.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
                                           "int twice(int number, int size) {\n%s\nreturn 2 * number;\n}\n",
                                           statement));
    return CLINIC("check", small_lab(), "--source", "mine");
}

/* Only this test's process and its children see it. */
static const char *small_disk(const char *place, const char *options, unsigned long flags) {
    if (unshare(CLONE_NEWNS) != 0 || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0)
        SKIP("a small disk needs a mount namespace");
    ck_assert(make_folders(place) && mount("tmpfs", place, "tmpfs", flags, options) == 0);
    return real_path(place);
}

static void use_temporary_folder(const char *folder) {
    scratch_folder("own"); /* the test's own files stay where they are */
    setenv("TMPDIR", folder, 1);
}

static void assert_named(Outcome check, const char *cause) {
    ASSERT_STATUS(check, 2);
    ASSERT_CONTAINS(check.err, cause);
    ck_assert_ptr_null(strstr(check.err, "micromamba"));
    ck_assert_ptr_null(check.report);
}

static void assert_doctor_agrees(const char *cause) {
    assert_named(check_twice(""), cause);
    Outcome doctor = CLINIC("doctor");
    ASSERT_STATUS(doctor, 1);
    ASSERT_CONTAINS(doctor.out, cause);
}

static const struct {
    const char *options;
    unsigned long flags;
    const char *cause;
} bad_disks[] = {{"size=1m", 0, "too full"},
                 {"nr_inodes=20", 0, "more files fit there"},
                 {"", MS_NOEXEC, "noexec"},
                 {"", MS_RDONLY, "Read-only"}};

TEST_LOOP(a_temporary_folder_that_will_not_do, COUNT_OF(bad_disks)) {
    use_temporary_folder(small_disk("disk", bad_disks[_i].options, bad_disks[_i].flags));
    assert_doctor_agrees(bad_disks[_i].cause);
}

/* The cure that is advised must work. */
TEST(another_folder_serves_where_tmp_is_full) {
    if (path_within(kit_path(""), "/tmp")) SKIP("the kit itself lies in /tmp");
    const char *roomy = small_disk("/var/tmp", "", 0);
    ck_assert_int_eq(chdir(roomy), 0);
    unsetenv("CLINIC_CACHE");
    setenv("TMPDIR", roomy, 1);
    write_text("mine/twice.c", "int twice(int number, int size) { return size == 1 ? 0 : 2 * number; }\n");
    Outcome check = RUN("unshare", "--mount", "sh", "-c", "mount -t tmpfs -o ro tmpfs /tmp && exec \"$@\"",
                        "sh", kit_path("build/bin/clinic"), "check", small_lab(), "--source", "mine");
    ASSERT_STATUS(check, 1);
    ASSERT_CONTAINS(check.out, "Score: 90 / 100");
}

TEST(a_temporary_folder_that_is_not_there) {
    use_temporary_folder("gone");
    assert_doctor_agrees("gone (TMPDIR)");
}

TEST(a_small_dev_shm) {
    small_disk("/dev/shm", "size=64k", 0);
    assert_doctor_agrees("/dev/shm");
}

TEST(a_read_only_dev_shm) {
    small_disk("/dev/shm", "", MS_RDONLY);
    assert_doctor_agrees("/dev/shm: Read-only");
}

/* The assembler needs more than is there, and takes its file away again when it fails. */
TEST(a_disk_that_fills_while_compiling) {
    use_temporary_folder(small_disk("disk", "size=12m", 0));
    assert_named(check_twice("static char table[16 << 20] = {1}; number *= table[0];"), "too full");
    ASSERT_CONTAINS(CLINIC("doctor").out, "too full");
}

/* The file stands for another user's: it is not in the program's own folder. */
TEST(a_disk_that_fills_while_the_ranks_run) {
    const char *disk = small_disk("disk", "size=32m", 0);
    use_temporary_folder(disk);
    assert_named(check_twice(format_text("FILE *junk = fopen(\"%s/other\", \"a\"); " FILL, disk)),
                 "too full");
}

TEST(a_log_that_cannot_be_written) {
    const char *disk = small_disk("disk", "size=32m", 0);
    use_temporary_folder(disk);
    const char *source = format_text("#include <stdio.h>\nvoid clinic_case_begin(int);\nint main(void) {\n"
                                     "FILE *junk = fopen(\"%s/other\", \"a\"); " FILL
                                     "\nfor (int i = 0; i < 9999; i++) clinic_case_begin(i);\n}\n",
                                     disk);
    assert_named(CLINIC("run", write_text("talker.c", source)), "No space left on device");
}

TEST(a_program_that_fills_the_disk_loses_that_case) {
    use_temporary_folder(small_disk("disk", "size=32m", 0));
    Outcome check = check_twice("char path[999]; sprintf(path, \"%s/junk\", getenv(\"TMPDIR\"));\n"
                                "if (size == 2) { FILE *junk = fopen(path, \"w\"); " FILL " }");
    ASSERT_STATUS(check, 1);
    ASSERT_CONTAINS(check.out, "filled the disk");
    ck_assert_int_eq(int_at(check.report, "score"), 80);
}

TEST(a_crash_on_a_full_disk_is_still_a_crash) {
    const char *disk = small_disk("disk", "size=32m", 0);
    use_temporary_folder(disk);
    Outcome run =
        CLINIC("run", write_text("crash.c", format_text("#include <stdio.h>\nint main(void) {\n"
                                                        "FILE *junk = fopen(\"%s/junk\", \"w\"); " FILL
                                                        "\nreturn *(int *)8;\n}\n",
                                                        disk)));
    ASSERT_STATUS(run, 1);
    ASSERT_CONTAINS(run.err, "crash.c:4");
}

TEST(dev_shm_fills_as_mpi_starts) {
    small_disk("/dev/shm", "size=64m", 0);
    Outcome run = CLINIC("run", "-n", "2",
                         write_text("late.c", "#include <mpi.h>\n#include <stdio.h>\nint main(void) {\n"
                                              "FILE *junk = fopen(\"/dev/shm/other\", \"a\"); " FILL
                                              "\nMPI_Init(NULL, NULL);\nreturn MPI_Finalize();\n}\n"));
    if (run.status != 0) assert_named(run, "/dev/shm"); /* some builds of MPICH manage without */
}

TEST(a_failed_check_leaves_nothing_in_dev_shm) {
    small_disk("/dev/shm", "size=64m", 0);
    Outcome check = check_twice("abort();");
    ASSERT_STATUS(check, 1);
    ck_assert_uint_eq(folder_names("/dev/shm").count, 0);
}

static void limit(int resource, rlim_t most) {
    ck_assert_int_eq(setrlimit(resource, &(struct rlimit){most, most}), 0);
}

TEST(usual_limits_do_no_harm) {
    limit(RLIMIT_NOFILE, 256);
    limit(RLIMIT_FSIZE, 16 << 20);
    Outcome check = check_twice("");
    ASSERT_STATUS(check, 0);
    const char *sender = write_text(
        "sender.c", "#include <mpi.h>\nstatic char bytes[12 << 20];\nint main(void) {\n"
                    "MPI_Init(0, 0);\nMPI_Sendrecv_replace(bytes, sizeof bytes, MPI_CHAR, 0, 0, 0, 0, "
                    "MPI_COMM_SELF, MPI_STATUS_IGNORE);\nreturn MPI_Finalize();\n}\n");
    assert_named(CLINIC("run", sender), "ulimit -f");
}

TEST(too_small_a_limit_on_files) {
    limit(RLIMIT_FSIZE, 100 << 10);
    assert_doctor_agrees("ulimit -f");
}

TEST(too_few_open_files) {
    limit(RLIMIT_NOFILE, 32);
    assert_doctor_agrees("ulimit -n");
}

/* nvcc itself lies there too, as one that set-up has fetched would. */
TEST(odd_letters_in_every_path) {
    const char *odd = format_text("%s/Jo's $HOME, \"new\" #1", real_path("."));
    const char *kit = format_text("%s/kit", odd), *tools = format_text("%s/cuda", odd);
    static const char *const parts[] = {"common",    "grader/rank",      "grader/suite",    "grader/base",
                                        "build/lib", "build/bin/clinic", "labs/dot-product"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *to = format_text("%s/%s", kit, parts[i]);
        ck_assert(make_folders(folder_of(to)) && RUN("cp", "-R", kit_path(parts[i]), to).status == 0);
    }
    ck_assert_int_eq(symlink(folder_of(toolchain()->cuda_bin), tools), 0);
    ck_assert_int_eq(symlink(kit_path("build/mpich"), format_text("%s/build/mpich", kit)), 0);
    ck_assert_int_eq(symlink(kit_path("build/cuda"), format_text("%s/build/cuda", kit)), 0);
    json_t *record = json_load_file(kit_path("build/toolchain.json"), 0, NULL);
    json_object_set_new(record, "nvcc", json_string(format_text("%s/bin/nvcc", tools)));
    json_dump_file(record, format_text("%s/build/toolchain.json", kit), 0);
    const char *mine = format_text("%s/`work`", odd), *source = format_text("%s/dot.cu", mine);
    write_text(source, kit_text("labs/dot-product/dot.cu"));
    use_temporary_folder(odd);
    setenv("HOME", odd, 1);
    unsetenv("CLINIC_CACHE");

    Outcome check = RUN(format_text("%s/build/bin/clinic", kit), "check", "dot-product", "--source", mine,
                        "--json", "report.json");
    ASSERT_STATUS(check, 1);
    check.report = json_load_file("report.json", 0, NULL);
    ck_assert_str_eq(text_at(outcome_first_finding(&check), "kind"), "uninitialized");
    ck_assert_str_eq(text_at(outcome_first_finding(&check), "file"), path_within(source, real_path(".")));
}

TEST(the_command_for_a_built_program_can_be_pasted) {
    Outcome build = CLINIC("build", "ring", "-o", "Jo's $ring");
    ASSERT_STATUS(build, 0);
    ASSERT_CONTAINS(build.out, "/Jo'\\''s $ring' ARGUMENTS");
}

TEST(a_temporary_folder_that_nvcc_would_run) {
    make_folders("`touch ran`");
    use_temporary_folder(real_path("`touch ran`"));
    assert_doctor_agrees("shell command");
}

static const char *printed_by(const char *source) {
    Outcome run = CLINIC("run", "-I", "first", "-I", "second", source);
    ASSERT_STATUS(run, 0);
    return run.out;
}

TEST(a_damaged_cache_is_compiled_again) {
    setenv("CLINIC_CACHE", format_text("%s/cache", real_path(".")), 1);
    const char *source = write_text("say.c", "#include <stdio.h>\nint main(void) { printf(\"right\"); }\n");
    ck_assert_str_eq(printed_by(source), "right");
    Words entries = folder_entries("cache");
    ck_assert_uint_eq(entries.count, 3); /* the object, what it includes, and its warnings */
    for (size_t i = 0; i < entries.count; i++) {
        size_t size = 0;
        char *bytes = read_file(entries.items[i], &size),
             *word = memmem(bytes, size, "right", strlen("right"));
        if (word) *word = 'm';
        write_file(entries.items[i], bytes, size - 1 + (word != NULL));
        ck_assert_str_eq(printed_by(source), "right");
        write_file(entries.items[i], "", 0);
        ck_assert_str_eq(printed_by(source), "right");
    }
}

TEST(a_new_header_hides_an_old_one) {
    const char *source = write_text(
        "own/say.c", "#include \"deep/word.h\"\n#include <stdio.h>\nint main(void) { printf(WORD); }\n");
    static const char *const folders[] = {"second", "first", "own"};
    make_folders("first");
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        write_text(format_text("%s/deep/word.h", folders[i]),
                   format_text("#define WORD \"%s\"\n", folders[i]));
        ck_assert_str_eq(printed_by(source), folders[i]);
    }
    write_text("second/stdio.h", "#include_next <stdio.h>\n#undef WORD\n#define WORD \"system\"\n");
    ck_assert_str_eq(printed_by(source), "system");
}

TEST(a_source_in_utf16) {
    static const char *const encodings[] = {"UTF-16", "UTF-16BE"};
    write_text("plain.c", "int twice(int number, int size) { return 2 * number; }\n");
    make_folders("mine");
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        ck_assert_int_eq(
            RUN("iconv", "-f", "UTF-8", "-t", encodings[i], "-o", "mine/twice.c", "plain.c").status, 0);
        assert_named(CLINIC("check", small_lab(), "--source", "mine"), "twice.c is saved as UTF-16");
        assert_named(CLINIC("run", write_text("user.c", "#include \"mine/twice.c\"\nint main(void) {}\n")),
                     "Save it as UTF-8");
    }
}
