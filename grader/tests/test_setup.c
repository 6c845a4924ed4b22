/* Set-up, among stand-ins for the tools of other machines. pip and apt are stand-ins too, so that no test
 * needs a network or changes this machine: .ci/machines fetches the real packages. */
#include "tests/harness/test.h"

#include "clinic/build/toolchain.h"

#include <stdlib.h>
#include <unistd.h>

#define SET_UP(...) RUN("env", "-u", "CUDA_HOME", "-u", "FETCH_CUDA", __VA_ARGS__)
#define SCRIPT kit_path("grader/tools/setup/setup.sh")

static const char *recorded(const char *key) {
    return text_at(json_load_file("build/toolchain.json", 0, NULL), key);
}

static void stand_in(const char *name, const char *script) {
    write_script(format_text("bin/%s", name), script);
}

static const char *passing_on_to(const char *program) { return format_text("exec '%s' \"$@\"", program); }

/* The tools that this kit was built with, wherever they lie; an apt that refuses; a pip with no network. */
static void begin_machine(void) {
    stand_in("nvcc", passing_on_to(toolchain()->nvcc));
    stand_in("mpiexec", passing_on_to(toolchain()->mpiexec));
    stand_in("apt-get", format_text("echo \"$@\" >>'%s/apt-log'; exit 1", real_path(".")));
    stand_in("sudo", "exit 1");
    stand_in("python3", "echo \"$@\" >>pip-log; [ \"$3\" = --version ]");
    put_on_path(folder_of(toolchain()->mpiexec));
    put_on_path("bin");
}

/* The pip that fetches nvcc brings this kit's own. */
static void let_pip_fetch_nvcc(void) {
    const char *fetched = write_script("fetched-nvcc", passing_on_to(toolchain()->nvcc));
    stand_in("python3", format_text("echo \"$@\" >>pip-log; [ \"$3\" = install ] || exit 0\n"
                                    "install -D '%s' build/cuda.partial/nvidia/cu13/bin/nvcc",
                                    fetched));
}

static Outcome set_up(int status) {
    Outcome setup = SET_UP(SCRIPT);
    ASSERT_STATUS(setup, status);
    return setup;
}

TEST(set_up_takes_sound_tools_and_fetches_nothing) {
    begin_machine();
    set_up(0);
    ck_assert_str_eq(recorded("nvcc"), "bin/nvcc");
    ck_assert_str_eq(recorded("mpiexec"), real_path("bin/mpiexec"));
    ck_assert(!is_file("pip-log") && !is_file("apt-log") && !is_folder("build/trials"));
}

TEST_LOOP(set_up_replaces_an_nvcc_that_is_old_or_fails, 2) {
    static const struct {
        const char *nvcc, *reason;
    } machines[] = {
        {"echo 'Cuda compilation tools, release 12.0, V12.0.140'", "it is version 12.0, and the kit needs"},
        {"[ \"$1\" = --version ] && echo 'Cuda compilation tools, release 13.0, V13.0.88' && exit\n"
         "echo 'mathcalls.h(206): error: exception specification is incompatible: rsqrt' >&2; exit 2",
         "it cannot compile an empty kernel (mathcalls.h(206): error:"},
    };
    begin_machine();
    let_pip_fetch_nvcc();
    stand_in("nvcc", machines[_i].nvcc);
    ASSERT_CONTAINS(set_up(0).err, machines[_i].reason);
    ck_assert_str_eq(recorded("nvcc"), "build/cuda/nvidia/cu13/bin/nvcc");
    set_up(0);
    ck_assert_int_eq(count_of(text_of("pip-log"), "cuda-toolkit"), 1);
}

TEST(set_up_refuses_an_mpich_whose_ranks_never_meet) {
    begin_machine();
    stand_in("mpiexec", passing_on_to(kit_path("grader/tests/lonely-mpiexec.sh")));
    Outcome setup = set_up(2);
    ASSERT_CONTAINS(setup.err, "it makes every process rank 0 of 1");
    ASSERT_CONTAINS(text_of("pip-log"), "mpich==");
    ASSERT_CONTAINS(setup.err, "pip could not fetch MPICH. Check the network");
    ck_assert(!is_file("build/toolchain.json"));
}

TEST_LOOP(set_up_takes_another_gcc_where_the_usual_one_will_not_do, 3) {
    const struct {
        const char *cxx, *reason;
    } machines[] = {
        {"set -- -U__GNUC__ -D__GNUC__=99 \"$@\"", "is newer than"},
        {"[ \"$1\" = -dumpversion ] && echo 8 && exit", "g++ is of another version"},
        {"case \"$*\" in *-fsanitize*) echo 'ld: cannot find -lasan'; exit 1; esac", "cannot find -lasan"},
    };
    begin_machine();
    stand_in("g++", format_text("%s\n%s", machines[_i].cxx, passing_on_to(toolchain()->cxx)));
    stand_in("gcc-11", passing_on_to(toolchain()->cc));
    stand_in("g++-11", passing_on_to(toolchain()->cxx));
    ASSERT_CONTAINS(set_up(0).err, machines[_i].reason);
    ASSERT_CONTAINS(recorded("cc"), "gcc-1");
    ASSERT_CONTAINS(recorded("cxx"), "g++-1");
}

TEST(set_up_blames_no_tool_for_flags_in_the_environment) {
    begin_machine();
    setenv("NVCC_APPEND_FLAGS", "-pthread", 1);
    set_up(0);
    ck_assert_str_eq(recorded("nvcc"), "bin/nvcc");
}

TEST_LOOP(set_up_blames_no_tool_for_a_shortage, 5) {
    static const struct {
        const char *shortage;
        int status;
        const char *cause;
    } machines[] = {
        {"ulimit -f 100", 2, "take `ulimit -f` out"},
        {"ulimit -S -n 16", 2, "ulimit -S -n hard"},
        {"export TMPDIR=gone", 2, "gone (TMPDIR)"},
        {"ulimit -d 2000000", 0, ""},
        {"unshare --mount true || exit 77\n"
         "exec unshare --mount sh -c 'mount -t tmpfs -o size=64k tmpfs /dev/shm && exec \"$0\"' \"$1\"",
         0, "/dev/shm is full"},
    };
    begin_machine();
    Outcome setup =
        SET_UP(write_script("short", format_text("%s\nexec \"$1\"", machines[_i].shortage)), SCRIPT);
    if (setup.status == 77) SKIP("a small disk needs a mount namespace");
    ASSERT_STATUS(setup, machines[_i].status);
    ASSERT_CONTAINS(setup.err, machines[_i].cause);
    ck_assert(!strstr(setup.err, "cannot use") && !is_file("pip-log") && !is_file("apt-log"));
}

TEST(set_up_sends_a_mac_to_the_dev_container) {
    begin_machine();
    stand_in("uname", "echo Darwin");
    ASSERT_CONTAINS(set_up(2).err, "devcontainer up");
}

TEST(set_up_asks_no_password_of_a_user_who_may_not_install) {
    begin_machine();
    stand_in("id", "[ \"$1\" = -u ] && echo 1000 || echo students");
    stand_in("sudo", "[ \"$1\" = -n ] || touch password-asked; exit 1");
    Outcome setup = SET_UP(SCRIPT, "no-such-program:its-package");
    ASSERT_STATUS(setup, 2);
    ASSERT_CONTAINS(setup.err, "Ask an administrator to run: apt-get install its-package");
    ck_assert(!is_file("password-asked"));
}

static void begin_machine_with_condas_gcc(void) {
    begin_machine();
    stand_in("gcc", format_text("[ \"$1\" = -dumpmachine ] && echo x86_64-conda-linux-gnu && exit\n%s",
                                passing_on_to(toolchain()->cc)));
}

TEST(set_up_unpacks_a_small_library_that_it_cannot_install) {
    if (!find_program("dpkg-deb")) SKIP("needs dpkg-deb");
    begin_machine_with_condas_gcc();
    write_text("package/DEBIAN/control", "Package: libtiny-dev\nVersion: 1\nArchitecture: all\n");
    write_text("package/usr/include/tiny.h", "int tiny(void);\n");
    write_text("package/usr/lib/any-linux-gnu/libtiny.a", "the archive");
    ck_assert_int_eq(RUN("chmod", "755", "package/DEBIAN").status, 0);
    stand_in("apt-get",
             format_text("[ \"$2\" = download ] && dpkg-deb --build '%s' .", real_path("package")));
    Outcome setup = SET_UP(SCRIPT, "tiny.h:libtiny-dev");
    ASSERT_STATUS(setup, 0);
    ck_assert_str_eq(text_of("build/unpacked/lib/libtiny.a"), "the archive");
    ck_assert_str_eq(SET_UP(SCRIPT, "tiny.h:libtiny-dev").err, "");
}

TEST(set_up_installs_no_library_that_condas_gcc_would_not_see) {
    begin_machine_with_condas_gcc();
    Outcome setup = SET_UP("WITHOUT_ROOT=Build it.", SCRIPT, "tiny.h:libtiny-dev");
    ASSERT_STATUS(setup, 2);
    ASSERT_CONTAINS(setup.err, "libtiny-dev");
    ASSERT_CONTAINS(setup.err, "Build it.");
    ck_assert_int_eq(count_of(text_of("apt-log"), "install"), 0);
}
