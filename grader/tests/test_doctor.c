/* Each trouble of set-up, made on purpose in a copy of the kit: the doctor names it, and check does not blame
 * the student for it. */
#include "tests/harness/test.h"

#include "clinic/build/card.h"
#include "clinic/build/toolchain.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Returns the command of a kit whose record names another tool. */
static const char *kit_with(const char *key, const char *tool) {
    static const char *const shared[] = {"Makefile",  "common",     "grader",     "labs",
                                         "build/lib", "build/cuda", "build/mpich"};
    make_folders("kit/build/bin");
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        ck_assert_int_eq(symlink(kit_path(shared[i]), format_text("kit/%s", shared[i])), 0);
    ck_assert_int_eq(RUN("cp", kit_path("build/bin/clinic"), "kit/build/bin/").status, 0);
    json_t *record = json_load_file(kit_path("build/toolchain.json"), 0, NULL);
    json_object_set_new(record, key, json_string(tool));
    json_dump_file(record, "kit/build/toolchain.json", 0);
    return "kit/build/bin/clinic";
}

static void assert_diagnosed(const char *clinic, const char *trouble, const char *cure) {
    Outcome doctor = RUN(clinic, "doctor");
    ASSERT_STATUS(doctor, 1);
    ASSERT_CONTAINS(doctor.out, trouble);
    ASSERT_CONTAINS(doctor.out, cure);
    Outcome check = RUN(clinic, "check", "ring");
    ASSERT_STATUS(check, 2);
    ASSERT_CONTAINS(check.err, trouble);
    ASSERT_CONTAINS(check.err, cure);
    ck_assert_ptr_null(strstr(check.out, "Score"));
}

/* nvcc's own header does the refusing. */
static const char *future_gcc(const char *path) {
    return write_script(path, format_text("exec %s -U__GNUC__ -D__GNUC__=99 \"$@\"", toolchain()->cxx));
}

/* Starts the program twice, with nothing that would let MPICH join the two. */
static const char *foreign_mpiexec(const char *path) {
    return write_script(path, "[ \"$1\" = --version ] && echo 'mpiexec (OpenRTE) 4.1.4' && exit\n"
                              "while [ \"$1\" != -n ]; do shift; done\nshift 2\n\"$@\" && \"$@\"");
}

TEST(a_sound_machine_is_ready) {
    put_on_path(folder_of(write_script("bin/mpiexec", format_text("exec %s \"$@\"", toolchain()->mpiexec))));
    setenv("NVCC_CCBIN", toolchain()->cxx, 1);
    Outcome doctor = CLINIC("doctor");
    ASSERT_STATUS(doctor, 0);
    ASSERT_CONTAINS(doctor.out, "make watch");
}

TEST(a_gcc_that_is_too_new) {
    assert_diagnosed(kit_with("cxx", future_gcc("bin/g++")), "newer than nvcc accepts", "/kit setup");
}

TEST(a_tool_that_is_gone) {
    assert_diagnosed(kit_with("nvcc", "/gone/nvcc"), "/gone/nvcc is missing", "/kit setup");
}

TEST(flags_of_mpicc_handed_to_nvcc) {
    setenv("NVCC_APPEND_FLAGS", "-pthread -Wl,-z,relro", 1);
    assert_diagnosed(kit_path("build/bin/clinic"), "flags that it refuses",
                     "The cure: unset NVCC_APPEND_FLAGS\n");
}

TEST(an_mpiexec_from_another_mpi) {
    assert_diagnosed(kit_with("mpiexec", foreign_mpiexec("bin/mpiexec")), "every process is rank 0 of 1",
                     "/kit setup");
}

/* As where MPICH's library was built for another process manager than its own. */
TEST(a_library_that_does_not_hear_its_mpiexec) {
    const char *deaf = write_script("bin/deaf", "unset PMI_FD PMI_PORT\nexec \"$@\"");
    const char *mpiexec = write_script(
        "bin/mpiexec",
        format_text("[ \"$1\" = --version ] && exec %1$s --version\n"
                    "while [ \"$1\" != -n ]; do shift; done\nranks=$2\nshift 2\n"
                    "exec %1$s -launcher fork -hosts localhost -localhost 127.0.0.1 -n $ranks %2$s \"$@\"",
                    toolchain()->mpiexec, deaf));
    assert_diagnosed(kit_with("mpiexec", mpiexec), "do not go together", "/kit setup");
}

TEST(a_limit_on_address_space) {
    const char *clinic = write_script(
        "limited", format_text("ulimit -S -v 16000000\nexec '%s' \"$@\"", kit_path("build/bin/clinic")));
    assert_diagnosed(clinic, "limit on address space", "ulimit -S -v unlimited");
    Outcome run = RUN(clinic, "run", write_text("empty.c", "int main(void) { return 0; }\n"));
    ASSERT_STATUS(run, 2);
    ASSERT_CONTAINS(run.err, "ulimit -S -v unlimited");
    ck_assert_ptr_null(strstr(run.err, "ERROR"));
}

TEST(a_hard_limit_on_data) {
    const char *clinic = write_script(
        "limited", format_text("ulimit -d 16000000\nexec '%s' \"$@\"", kit_path("build/bin/clinic")));
    assert_diagnosed(clinic, "limit on a program's data", "take `ulimit -d` out");
}

TEST(tools_on_path_that_only_a_learner_would_meet) {
    foreign_mpiexec("bin/mpiexec");
    future_gcc("bin/gcc");
    write_script("bin/nvcc",
                 format_text("exec '%s' -ccbin '%s' \"$@\"", toolchain()->nvcc, real_path("bin/gcc")));
    put_on_path("bin");
    Outcome doctor = CLINIC("doctor");
    ASSERT_STATUS(doctor, 1);
    ASSERT_CONTAINS(doctor.out, format_text("alias mpiexec=%s\n", toolchain()->mpiexec));
    ASSERT_CONTAINS(doctor.out, format_text("export NVCC_CCBIN=%s\n", toolchain()->cxx));
}

TEST(a_driver_older_than_nvcc) {
    write_text("driver.c", "#include <string.h>\n"
                           "int cuInit(void) { return 0; }\n"
                           "int cuDeviceGet(void) { return 0; }\n"
                           "int cuDriverGetVersion(int *version) { *version = 11040; return 0; }\n"
                           "int cuDeviceGetCount(int *count) { *count = 1; return 0; }\n"
                           "int cuDeviceGetName(char *name) { strcpy(name, \"Mock card\"); return 0; }\n"
                           "int cuDeviceGetAttribute(int *value) { *value = 8; return 0; }\n");
    ck_assert_int_eq(RUN(toolchain()->cc, "-shared", "-fPIC", "driver.c", "-o", "libcuda.so.1").status, 0);
    setenv("LD_LIBRARY_PATH", real_path("."), 1);
    Outcome doctor = CLINIC("doctor"), check = CLINIC("check", "ring", "--backend", "gpu");
    ASSERT_STATUS(doctor, 1);
    ASSERT_CONTAINS(doctor.out, "up to CUDA 11.4 only");
    ASSERT_STATUS(check, 2);
    ASSERT_CONTAINS(check.err, "up to CUDA 11.4 only");
}

TEST(advice_on_cards_and_drivers) {
    static const struct {
        Card card;
        const char *cure;
    } cases[] = {
        {{.architecture = 90, .driver_version = 13000, .toolkit_version = 13050}, NULL},
        {{.architecture = 70, .driver_version = 13000, .toolkit_version = 12090}, NULL},
        {{.toolkit_version = 13000}, NULL},
        {{.architecture = 90, .driver_version = 12040, .toolkit_version = 13000}, "environment.yml"},
        {{.architecture = 70, .driver_version = 13000, .toolkit_version = 13000}, "environment.yml"},
        {{.architecture = 80, .driver_version = 11080, .toolkit_version = 12090}, "nvidia-driver"},
        {{.wsl_driver_hidden = true, .toolkit_version = 13000}, "LD_LIBRARY_PATH=/usr/lib/wsl/lib"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *cure = card_advice(&cases[i].card).cure;
        ck_assert_msg(cases[i].cure ? cure && strstr(cure, cases[i].cure) : !cure, "case %zu: %s", i, cure);
    }
}

/* Words that look like the machine's, in a student's own mistake. */
TEST(a_students_error_stays_the_students) {
    Outcome run =
        CLINIC("run", write_text("mine.cu", "int main(void) { puts(\"No space left on device\") }\n"));
    ASSERT_STATUS(run, 1);
    ASSERT_CONTAINS(run.err, "[build-error]");
}
