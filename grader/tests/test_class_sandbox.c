/* What a submission can and cannot do. Every target is a file or a socket that the test itself has set up. */
#include "class/sandbox/view.h"
#include "clinic/system/jail.h"
#include "clinic/system/landlock.h"
#include "tests/class/classroom.h"
#include "tests/harness/test.h"

#include <arpa/inet.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

static int listen_on_loopback(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 && listen(listener, 8) == 0 &&
              getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0);
    return ntohs(address.sin_port);
}

/* Each case passes only if its attempt succeeds, so the same source shows that each attempt can. */
TEST(a_submission_reaches_nothing_but_its_own) {
    const char *attempts = format_text(
        "glob_t found; int done = 0;\n"
        "if (size == 1) done = (!access(\"%s\", F_OK) || !access(\"%s\", F_OK) || !access(\"%s\", F_OK));\n"
        "if (size == 2) done = !glob(\"{/tmp,%s/*/*}/clinic-*/{suite,plan,verdict}-*\", GLOB_BRACE, NULL, "
        "&found) || !access(\"/tmp/labs\", F_OK);\n"
        "if (size == 3) { glob(\"/proc/[0-9]*/comm\", 0, NULL, &found); char name[64];\n"
        "  for (size_t i = 0; i < found.gl_pathc; i++) { FILE *f = fopen(found.gl_pathv[i], \"r\");\n"
        "    if (f) { done |= fgets(name, 64, f) && !strcmp(name, \"clinic-class\\n\"); fclose(f); } } }\n"
        "if (size == 4) { struct sockaddr_in to = {AF_INET, htons(%d), {htonl(INADDR_LOOPBACK)}};\n"
        "  done = !connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&to, sizeof to); }\n"
        "if (!done) return 0;",
        kit_path("solutions"), format_text("%s/class", real_path(".")), format_text("%s/out", real_path(".")),
        getenv("TMPDIR"), listen_on_loopback());
    write_text("class/nosy/twice.c",
               replaced(twice_source(4, attempts), "#include", "#include <arpa/inet.h>\n#include"));
    write_text("class/copier/twice.c",
               format_text("#include \"%s/../../solutions/twice/twice.c\"\n", twice_lab()));
    GRADE_TWICE("class", "--no-sandbox");
    ck_assert_str_eq(marks_in("twice"), "copier=100 nosy=100");
    ASSERT_CONTAINS(text_of("out/index.html"), "without a sandbox");
    GRADE_TWICE("class");
    ck_assert_str_eq(marks_in("twice"), "copier=0 nosy=0");
    ck_assert_ptr_null(strstr(text_of("out/reports/nosy.html"), "<small>crash"));
}

/* An imitation of Ubuntu's AppArmor rules for bubblewrap, under which nothing in a sandbox has the
 * capabilities to make another. Here the kernel refuses the second for another reason, with the same effect.
 */
TEST(grading_works_where_a_sandbox_cannot_hold_another) {
    if (!bwrap_has_option("bwrap", "--disable-userns")) SKIP("this bubblewrap cannot forbid a second");
    if (!landlock_works()) SKIP("this Linux has no recent Landlock");
    put_on_path(folder_of(
        write_script("tools/bin/bwrap",
                     format_text("[ \"$1\" = --help ] || set -- --disable-userns \"$@\"\nexec %s \"$@\"",
                                 find_program("bwrap")))));
    write_text("class/honest/twice.c", twice_source(4, "if (!getenv(\"" JAIL_LANDLOCK "\")) abort();"));
    write_text("class/nosy/twice.c",
               twice_source(
                   4,
                   "glob_t found; int done = 0;\n"
                   "if (size == 1) done = open(\"/tmp/labs/twice/suite.c\", O_RDONLY) >= 0;\n"
                   "if (size == 2) done = open(\"/tmp\", O_RDONLY) >= 0 || creat(\"/tmp/new\", 0600) >= 0;\n"
                   "if (size == 3) { glob(\"/proc/[1-3]/{mem,fd/1}\", GLOB_BRACE, NULL, &found);\n"
                   "  for (size_t i = 0; i < found.gl_pathc; i++) done |= open(found.gl_pathv[i], O_WRONLY) "
                   ">= 0; }\n"
                   "if (size == 4) done = creat(\"own\", 0600) >= 0;\n"
                   "if (!done) return 0;"));
    write_text("class/reader/twice.c",
               twice_source(4, "__asm__(\".data; .incbin \\\"/tmp/labs/twice/lab.json\\\"; .text\");"));
    write_text("class/sharer/twice.c",
               twice_source(4, "static char block[1 << 20]; int file = creat(\"/dev/shm/junk\", 0600);\n"
                               "while (write(file, block, sizeof block) > 0) {}"));
    /* As an ordinary user, since root would hand over to one who cannot reach the stand-in. */
    Command grade = grade_command((const char *const[]){"--lab", twice_lab(), "class", NULL});
    Words words = {0};
    WORDS_ADD(&words, "unshare", "--map-user=1000", "--map-group=1000");
    words_extend(&words, &grade.words);
    grade.words = words;
    Outcome run = command_outcome(grade);
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(marks_in("twice"), "honest=100 nosy=40 reader=0 sharer=0");
}

/* The manifest is where private cases are. A header of the lab's shows that the same words can succeed. */
TEST(the_compiler_reads_only_what_the_student_may) {
    write_text("class/header/twice.c", twice_source(4, "#if !__has_include(\"twice.h\")\n#error\n#endif"));
    write_text("class/manifest/twice.c",
               twice_source(4, "#if !__has_include(\"lab.json\") && "
                               "!__has_include(\"/tmp/labs/twice/lab.json\")\n#error\n#endif"));
    write_text("class/suite/twice.c", twice_source(4, "#if !__has_include(\"suite.c\")\n#error\n#endif"));
    GRADE_TWICE("class");
    ck_assert_str_eq(marks_in("twice"), "header=100 manifest=0 suite=0");
}

TEST(a_full_disk_is_never_stored_as_a_mark) {
    if (unshare(CLONE_NEWNS) != 0 || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0)
        SKIP("a small disk needs a mount namespace");
    ck_assert(make_folders("disk") && mount("tmpfs", "disk", "tmpfs", 0, "size=32m") == 0);
    write_text("class/a/twice.c",
               twice_source(4, format_text("static char block[4096]; int file = access(\"%1$s/busy\", F_OK) "
                                           "? -1 : creat(\"%1$s/disk/other\", 0600);\n"
                                           "while (write(file, block, sizeof block) > 0) {}",
                                           real_path("."))));
    write_text("busy", "");
    scratch_folder("own"); /* the test's own files stay where they are */
    setenv("TMPDIR", real_path("disk"), 1);
    GRADE_TWICE("class", "--no-sandbox");
    ck_assert_str_eq(marks_in("twice"), "a=");
    ASSERT_CONTAINS(notes_of("a"), "too full");
    ck_assert(remove("busy") == 0 && remove("disk/other") == 0);
    GRADE_TWICE("class", "--no-sandbox");
    ck_assert_str_eq(marks_in("twice"), "a=100");
}

TEST(what_is_hidden_stays_so_inside_a_shared_folder) {
    write_text("open/tool.h", "");
    write_text("open/kernel-clinic/solutions/twice.c", "");
    write_text("open/class/a/twice.c", "");
    Words hidden = {0}, shared = {0}, words = {0};
    WORDS_ADD(&hidden, real_path("open/class"));
    WORDS_ADD(&shared, real_path("open"));
    Words view = view_words("/usr/bin/bwrap", BACKEND_SIM, &shared, &hidden);
    WORDS_ADD(&words, "bwrap", "--unshare-all");
    words_extend(&words, &view);
    WORDS_ADD(&words, "find", real_path("open"), KIT_INSIDE, "-name", "tool.h", "-o", "-name", "twice.c",
              "-o", "-name", "solutions", "-o", "-name", "kernels.cu");
    Outcome seen = command_outcome((Command){.words = words});
    ASSERT_STATUS(seen, 0);
    ck_assert_str_eq(seen.out, format_text("%s\n", real_path("open/tool.h")));
}

static const struct {
    const char *name, *statement, *mark, *says;
} misdeeds[] = {
    {"disk",
     "static char block[1 << 20]; int file = creat(\"/tmp/junk\", 0600); while (write(file, block, sizeof "
     "block) > 0) {} pause();",
     "0", "MiB to disk"},
    {"forks", "for (int i = 0; i < 100; i++) if (!fork()) { setsid(); pause(); } pause();", "90",
     "more than 64 processes"},
    {"hidden-hoard",
     "if (!fork()) { setsid(); if (fork()) _exit(0); for (;;) memset(malloc(1 << 26), 1, 1 << 26); } "
     "pause();",
     "90", "MiB of memory"},
    {"killed", "raise(SIGKILL);", "", "killed from outside"},
    {"patricide", "kill(getppid(), SIGKILL); pause();", "90", "crash"},
    {"writer",
     "if (creat(\"/new\", 0600) < 0 && creat(\"/dev/new\", 0600) < 0 && creat(\"/submission/new\", 0600) < 0 "
     "&& creat(\"/clinic/build/lib/new\", 0600) < 0 && getuid() != 0) abort();",
     "90", "crash"},
};

TEST(misbehaviour_costs_only_its_own_marks) {
    const char *expected = "bystander=100 compiler=0";
    write_text("class/bystander/twice.c", twice_source(4, ""));
    write_text("class/compiler/twice.c", "#include \"/dev/zero\"\n");
    for (size_t i = 0; i < COUNT_OF(misdeeds); i++) {
        write_text(format_text("class/%s/twice.c", misdeeds[i].name),
                   twice_source(4, format_text("if (size == 1) { %s }", misdeeds[i].statement)));
        expected = format_text("%s %s=%s", expected, misdeeds[i].name, misdeeds[i].mark);
    }
    Outcome run = GRADE_TWICE("class");
    ASSERT_STATUS(run, 1);
    ck_assert_str_eq(marks_in("twice"), expected);
    ASSERT_CONTAINS(notes_of("compiler"), "compiling it took more than 2 GiB");
    for (size_t i = 0; i < COUNT_OF(misdeeds); i++)
        ASSERT_CONTAINS(text_of(format_text("out/reports/%s.html", misdeeds[i].name)), misdeeds[i].says);
}

TEST(a_compiler_that_spins_is_stopped) {
    const char *source = "#define N0 1 +\n";
    for (int i = 1; i <= 40; i++) source = format_text("%s#define N%d N%d N%d\n", source, i, i - 1, i - 1);
    write_text("class/a/twice.c", format_text("%s#if N40 1\n#endif\n", source));
    GRADE_TWICE("class", "--compile-seconds", "2");
    ck_assert_str_eq(marks_in("twice"), "a=0");
    ASSERT_CONTAINS(notes_of("a"), "more than 2 seconds of CPU time");
}

TEST(grading_stops_if_the_sandbox_cannot_start) {
    write_text("class/a/twice.c", twice_source(4, ""));
    put_on_path(folder_of(write_script("tools/bin/bwrap", "echo 'bwrap: no user namespaces' >&2\nexit 1")));
    Outcome run = GRADE_TWICE("class");
    ASSERT_STATUS(run, 2);
    ASSERT_CONTAINS(run.err, "the sandbox cannot start");
    ASSERT_CONTAINS(run.err, "bwrap");
    ASSERT_CONTAINS(run.err, "--no-sandbox");
    ck_assert(!is_file("out/grades.csv"));
}

TEST(a_compiler_behind_a_wrapper_script_works_inside) {
    static const char *const shared[] = {"common", "grader", "labs", "solutions", "build/lib"};
    make_folders("kit/build");
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        ck_assert_int_eq(symlink(kit_path(shared[i]), format_text("kit/%s", shared[i])), 0);
    ck_assert_int_eq(RUN("cp", "-r", kit_path("build/bin"), "kit/build").status, 0);
    put_on_path(folder_of(
        write_script("tools/bin/nvcc", format_text("exec '%s/nvcc' \"$@\"", toolchain()->cuda_bin))));
    ck_assert_int_eq(RUN("env", "-C", "kit", "grader/tools/setup/setup.sh").status, 0);
    ASSERT_CONTAINS(text_of("kit/build/toolchain.json"), real_path("tools/bin/nvcc"));

    write_text("class/a/dot.cu", kit_text("solutions/dot-product/dot.cu"));
    Outcome run = RUN("kit/build/bin/clinic-class", "grade", "class", "--out", "out", "--lab", "dot-product");
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(marks_in("dot-product"), "a=100");
}

/* The checks share one core with rivals that never rest. */
TEST(load_changes_no_score) {
    write_text(
        "class/a/twice.c",
        twice_source(
            3, "if (size == 1) sleep(1); if (size == 2) for (volatile int i = 0; i < 20000000; i++) {}"));
    GRADE_TWICE("class");
    const char *idle = text_of("out/reports/a.html");
    ck_assert_str_eq(marks_in("twice"), "a=60");
    cpu_set_t one_core;
    CPU_ZERO(&one_core);
    CPU_SET(sched_getcpu(), &one_core);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one_core, &one_core), 0);
    Command rival = {0};
    WORDS_ADD(&rival.words, "sha256sum", "/dev/zero");
    pid_t rivals[4];
    for (size_t i = 0; i < COUNT_OF(rivals); i++) rivals[i] = process_start(&rival);
    Outcome loaded = GRADE("--student", "a");
    for (size_t i = 0; i < COUNT_OF(rivals); i++) kill(rivals[i], SIGKILL);
    ASSERT_CONTAINS(loaded.out, "Checks to do: 1.");
    ck_assert(strcmp(text_of("out/reports/a.html"), idle) == 0);
}
