/* The students' release, an install made from it, and `clinic init`: what they hold, and that they work. */
#include "tests/harness/test.h"

#include "clinic/course/course.h"
#include "clinic/course/starter.h"

#include <ftw.h>
#include <stdlib.h>
#include <unistd.h>

#define RUN_IN(folder, ...) run_in(folder, (const char *const[]){__VA_ARGS__, NULL})

static Outcome run_in(const char *folder, const char *const *words) {
    Command command = {.folder = folder};
    words_add(&command.words, words);
    WORDS_ADD(&command.environment, "MAKEFLAGS", "MAKELEVEL", "CLINIC_CACHE",
              format_text("XDG_CACHE_HOME=%s", real_path("cache")));
    return command_outcome(command);
}

static Outcome expect(int status, Outcome outcome) {
    ASSERT_STATUS(outcome, status);
    return outcome;
}

static void unpack_release(const char *labs, const char *hints) {
    const char *archive = format_text("%s/release.tar.gz", real_path("."));
    expect(0, RUN_IN(kit_path(""), "grader/tools/ship/release.sh", archive, labs, hints));
    expect(0, RUN_IN(".", "tar", "-xzf", archive));
}

static void append(const char *path, const char *text) {
    write_text(path, format_text("%s%s", read_file(path, NULL), text));
}

static Words texts_found;

static int collect_text(const char *path, const struct stat *status, int type) {
    (void)status;
    if (type == FTW_F) WORDS_ADD(&texts_found, format_text("%s\n%s", path, read_file(path, NULL)));
    return 0;
}

static const char *find_in_texts(const char *part) {
    for (size_t i = 0; i < texts_found.count; i++)
        if (strstr(texts_found.items[i], part)) return texts_found.items[i];
    return NULL;
}

/* A cure, with the line on either side of it, so that a lone `__syncthreads();` elsewhere does not count. */
static const char *cure_in_context(const Starter *starter, const Bug *bug) {
    const char *name = starter->files.items[bug->file].name;
    Words solution = file_lines(format_text("%s/%s", lab_solution(starter->folder), name));
    const char *text = "";
    for (int line = bug->cure.start - 1; line <= bug->cure.end; line++)
        if (line >= 0 && (size_t)line < solution.count)
            text = format_text("%s%s\n", text, solution.items[line]);
    return text;
}

TEST(a_release_gives_no_cure_away) {
    unpack_release("", "");
    ftw("kernel-clinic-student", collect_text, 8);
    static const char *const withheld[] = {
        "solutions",    "handouts/instructor",     "handouts/writing-a-lab.md",
        "grader/tests", "grader/tools/benchmarks", "grader/class"};
    for (size_t i = 0; i < COUNT_OF(withheld); i++)
        ck_assert_msg(access(format_text("kernel-clinic-student/%s", withheld[i]), F_OK) != 0, "%s",
                      withheld[i]);
    Words labs = course_labs(kit_path("labs"));
    for (size_t i = 0; i < labs.count; i++) {
        Starter starter = starter_open(labs.items[i]);
        for (size_t j = 0; j < starter.bugs.count; j++) {
            const char *leak = find_in_texts(cure_in_context(&starter, &starter.bugs.items[j]));
            ck_assert_msg(!leak, "%s's bug %zu is cured in %.80s", name_of(labs.items[i]), j + 1, leak);
            ck_assert_ptr_nonnull(find_in_texts("\"hints\""));
        }
        ck_assert(is_file(format_text("kernel-clinic-student/handouts/%s.md", name_of(labs.items[i]))));
    }
}

TEST(a_release_keeps_only_the_chosen_labs_and_hints) {
    unpack_release("ring,dot-product", "1");
    ck_assert_int_eq(chdir("kernel-clinic-student"), 0);
    ck_assert_str_eq(read_file("labs/course.txt", NULL), "ring\ndot-product\n");
    ck_assert(!is_folder("labs/heat") && !is_file("handouts/figures/heat.svg") &&
              is_file("handouts/figures/ring.svg"));
    ftw(".", collect_text, 8);
    ck_assert_ptr_null(find_in_texts("](heat.md"));
    ck_assert_ptr_null(strstr(read_file("handouts/README.md", NULL), "Part 3"));
    Starter starter = starter_open(kit_path("labs/dot-product"));
    for (size_t i = 0; i < starter.bugs.count; i++)
        for (int step = 0; step < HINT_STEPS; step++)
            ck_assert_int_eq(find_in_texts(starter.bugs.items[i].symptom.hints[step]) != NULL, step == 0);

    const char *archive = format_text("%s/bad.tar.gz", real_path("."));
    ASSERT_CONTAINS(expect(2, RUN_IN(kit_path(""), "grader/tools/ship/release.sh", archive, "rnig", "")).err,
                    "no lab \"rnig\"");
    ASSERT_CONTAINS(expect(2, RUN_IN(kit_path(""), "grader/tools/ship/release.sh", archive, "", "4")).err,
                    "from 0 to 3");
    ck_assert(!is_file(archive));
}

static void work_in_a_lab(const char *lab) {
    const char *file = format_text("%s/dot.cu", lab);
    ASSERT_CONTAINS(expect(2, RUN_IN(lab, "make", "check")).out, "dot.cu:23:9: error");
    ASSERT_CONTAINS(expect(0, RUN_IN(lab, "make", "hint")).out, "Hint 1 of");
    write_text(file, kit_text("solutions/dot-product/dot.cu"));
    const char *suite = format_text("%s/suite.c", lab), *given = read_file(suite, NULL);
    append(suite, "#error mine\n");
    ASSERT_CONTAINS(expect(0, RUN_IN(lab, "make", "submit")).out, "suite.c is not graded");
    write_text(suite, given);
    ASSERT_CONTAINS(expect(0, RUN_IN(lab, "make", "reset")).out, "saved/1");
    ck_assert_str_eq(read_file(file, NULL), read_file(kit_path("labs/dot-product/dot.cu"), NULL));
}

/* One test, since each step needs the build that the one before it made. */
TEST(a_release_works_survives_the_next_and_installs) {
    const char *kit = "kernel-clinic-student", *work = "kernel-clinic-student/labs/dot-product/dot.cu";
    unpack_release("dot-product", "");
    write_text("kernel-clinic-student/grader/clinic/cli/dropped.c", "int main(void) { return 0; }\n");
    append("kernel-clinic-student/.package", "0 0 ./grader/clinic/cli/dropped.c\n");
    expect(0, RUN_IN(kit, "make", "build/toolchain.mk"));
    write_text(work, "my work");

    unpack_release("ring dot-product", "");
    expect(0, RUN_IN(kit, "make", "CFLAGS=-O0 -g0"));
    ck_assert_str_eq(read_file(work, NULL), "my work");
    ck_assert(is_file("kernel-clinic-student/labs/ring/ring.cu"));
    write_text(work, kit_text("labs/dot-product/dot.cu"));
    ASSERT_CONTAINS(text_of("kernel-clinic-student/build/compile_commands.json"), real_path(work));
    ck_assert(is_file("kernel-clinic-student/.vscode/tasks.json"));
    work_in_a_lab("kernel-clinic-student/labs/dot-product");
    write_text(work, kit_text("solutions/dot-product/tuned/dot.cu"));
    ASSERT_CONTAINS(expect(0, RUN_IN(folder_of(work), "make", "tune")).out, "100 / 100");

    write_text(work, "more of my work");
    const char *prefix = format_text("%s/my prefix", real_path(".")),
               *clinic = format_text("%s/bin/clinic", prefix);
    expect(0, RUN_IN(kit, "make", "install", format_text("PREFIX=%s", prefix)));
    remove_tree(kit);
    write_text("installed", "");
    ASSERT_CONTAINS(expect(0, RUN_IN(".", clinic, "--version")).out, "clinic 1.");
    expect(0, RUN_IN(".", clinic, "init", "my course"));
    ASSERT_CONTAINS(text_of("my course/build/compile_commands.json"), "my course/labs/dot-product/dot.cu");
    work_in_a_lab("my course/labs/dot-product");
    ck_assert_str_eq(RUN_IN(".", "find", prefix, "-newer", "installed").out, "");
    ASSERT_CONTAINS(read_file(format_text("%s/share/man/man1/clinic.1", prefix), NULL), ".B clinic doctor");
    const char *complete =
                   "source \"$0\"; COMP_WORDS=(clinic \"$2\"); COMP_CWORD=$3; _clinic \"$1\" \"$4\" \"$2\"; "
                   "echo \"${COMPREPLY[*]}\"",
               *script = format_text("%s/share/bash-completion/completions/clinic", prefix);
    ck_assert_str_eq(RUN_IN(".", "bash", "-c", complete, script, clinic, "do", "1", "do").out, "doctor\n");
    ck_assert_str_eq(RUN_IN(".", "bash", "-c", complete, script, clinic, "check", "2", "d").out,
                     "dot-product\n");
    ck_assert_str_eq(RUN_IN(".", "bash", "-c", complete, script, clinic, "check", "2", "--so").out,
                     "--source\n");
}

/* With every frame in given code, the line must be the driver's, and not one of the checkers' own. */
TEST(a_kit_that_has_moved_never_blames_its_own_code) {
    make_folders("moved/build");
    expect(0, RUN_IN(kit_path(""), "cp", "-r", "common", "grader", real_path("moved")));
    expect(0,
           RUN_IN(kit_path("build"), "cp", "-r", "bin", "lib", "toolchain.json", real_path("moved/build")));
    ck_assert_int_eq(symlink(kit_path("build/cuda"), "moved/build/cuda"), 0);
    ck_assert_int_eq(symlink(kit_path("build/mpich"), "moved/build/mpich"), 0);
    write_text("given.h", "static void early(void) { MPI_Barrier(MPI_COMM_WORLD); }\n"
                          "int main(void) { early(); }\n");
    write_text("mine.c", "#include <mpi.h>\n#include \"given.h\"\n");
    ASSERT_CONTAINS(expect(1, RUN_IN(".", "moved/build/bin/clinic", "run", "mine.c")).err, "given.h:1:");
}

TEST(init_lays_out_every_file_of_every_lab) {
    expect(0, CLINIC("init", "course"));
    Words labs = course_labs(kit_path("labs"));
    for (size_t i = 0; i < labs.count; i++) {
        const char *laid = format_text("course/labs/%s", name_of(labs.items[i]));
        Outcome compared =
            RUN_IN(".", "diff", "-rq", "-x", "saved", "-x", ".hints-*", "-x", ".score.json", "-x",
                   ".starter.json", "-x", "*.html", "-x", "*.zip", "-x", "*.svg", labs.items[i], laid);
        ck_assert_str_eq(compared.out, "");
    }
}

TEST(init_again_renews_what_is_untouched_and_keeps_every_edit) {
    const char *work = "course/labs/ring/ring.cu", *driver = "course/labs/ring/driver.c";
    write_text("course/README.md", "my own notes");
    ASSERT_CONTAINS(expect(0, CLINIC("init", "course", "ring", "--hints", "0")).out, "  README.md\n");
    write_text(work, "my work");
    append(driver, "/* mine */\n");
    ck_assert_int_eq(remove("course/labs/ring/suite.c"), 0);
    for (int round = 0; round < 2; round++) {
        expect(0, CLINIC("init", "course"));
        ck_assert_str_eq(read_file(work, NULL), "my work");
        ck_assert_str_eq(read_file("course/README.md", NULL), "my own notes");
        ASSERT_CONTAINS(read_file(driver, NULL), "/* mine */");
        ck_assert(is_file("course/labs/ring/suite.c") && is_file("course/labs/heat/heat.cu"));
        ck_assert_str_eq(read_file("course/labs/ring/lab.json", NULL),
                         read_file(kit_path("labs/ring/lab.json"), NULL));
        write_text("course/.layout.json", "{ damaged");
    }
}

TEST(a_wrong_target_or_folder_leads_to_the_right_one) {
    expect(0, CLINIC("init", "course", "ring"));
    ASSERT_CONTAINS(expect(2, RUN_IN("course/labs/ring", "make", "chekc")).out, "make check [SEED=N]");
    ASSERT_CONTAINS(expect(2, RUN_IN("course", "make", "hint")).out, "cd labs/ring && make hint");
    ASSERT_CONTAINS(expect(0, RUN_IN("course", "make", "check")).out, "Cured: 0 of 1.");
    ASSERT_CONTAINS(expect(0, RUN_IN("course/labs", "make", "check")).out, "Cured: 0 of 1.");
}

TEST(a_labs_name_means_the_students_own_copy) {
    expect(0, CLINIC("init", "course", "ring"));
    write_text("course/labs/ring/ring.cu", "my work");
    ASSERT_CONTAINS(expect(0, RUN_IN("course/handouts", kit_path("build/bin/clinic"), "reset", "ring")).out,
                    "is kept in");
    ck_assert_str_eq(read_file("course/labs/ring/saved/1/ring.cu", NULL), "my work");
}

TEST(every_command_has_help) {
    char *usage = format_text("%s", expect(0, CLINIC("--help")).out);
    int forms = 0;
    for (const char *line; (line = next_line(&usage));) {
        if (!starts_with(line, "clinic ")) continue;
        const char *name = line + strlen("clinic ");
        name = format_text("%.*s", (int)strcspn(name, " "), name);
        ASSERT_CONTAINS(expect(0, CLINIC(name, "--help")).out, format_text("clinic %s", name));
        forms++;
    }
    ck_assert_int_ge(forms, 15);
}
