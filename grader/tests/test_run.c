/* clinic run as a user meets it: inputs of every shape, the cache, the limits and the clean-up. */
#include "clinic/system/descendants.h"
#include "tests/harness/test.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define WITH_RANK(body)                                                                                      \
    "#include <mpi.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n"                       \
    "int main(int argc, char **argv) {\n"                                                                    \
    "int rank; MPI_Init(&argc, &argv); MPI_Comm_rank(MPI_COMM_WORLD, &rank);\n" body "\nMPI_Finalize(); }\n"

static void assert_only_finding(const Outcome *run, const char *kind) {
    ASSERT_STATUS(*run, 1);
    ck_assert_msg(json_array_size(outcome_findings(run)) == 1, "%s", run->err);
    ck_assert_str_eq(text_at(outcome_first_finding(run), "kind"), kind);
}

TEST(passes_arguments_and_output_through) {
    write_text("echo.c", "#include <stdio.h>\nint main(int n, char **word) {\n"
                         "for (int i = 1; i < n; i++) printf(\"[%s]\", word[i]);\nfputs(WHO, stderr); }");
    Outcome run = CLINIC("run", "-D", "WHO=\"me\"", "echo.c", "--", "a b", ":", "", "-n");
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(run.out, "[a b][:][][-n]");
    ck_assert_str_eq(run.err, "me");
    ck_assert_int_eq(int_at(run.report, "format"), 1);
    ck_assert_str_eq(text_at(run.report, "backend"), "sim");
}

TEST(gives_stdin_to_rank_zero_alone) {
    write_text("read.c", WITH_RANK("int x; if (scanf(\"%d\", &x) == 1) printf(\"%d read %d\\n\", rank, x);"));
    Outcome run =
        clinic_outcome((const char *[]){"run", "-n", "3", "read.c", NULL}, write_text("in", "42 43 44"));
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(run.out, "0 read 42\n");
}

TEST(takes_old_style_c_with_crlf_and_a_byte_order_mark) {
    Outcome run =
        CLINIC("run", write_text("old.c", "\xEF\xBB\xBFmain() {\r\n puts(\"old\");\r\n return 0; }\r\n"));
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(run.out, "old\n");
}

TEST(links_c_with_cpp_from_a_path_with_spaces) {
    write_text("my work/the headers/six.h", "enum { SIX = 6 };");
    write_text("my work/a b.c", "#include <six.h>\nint allocate(void) { return SIX; }");
    write_text("my work/c d.cpp",
               "#include <iostream>\nextern \"C\" int allocate();\nint main() { std::cout << allocate(); }");
    Outcome run = CLINIC("run", "-I", "my work/the headers", "my work/a b.c", "my work/c d.cpp");
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(run.out, "6");
}

TEST(the_cache_follows_included_files) {
    setenv("CLINIC_CACHE", scratch_folder("cache"), 1);
    write_text("a b/main.c", "#include <stdio.h>\n#include \"the word.h\"\nint main(void) { puts(WORD); }");
    const char *const words[] = {"one", "two", "one"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        write_text("a b/the word.h", format_text("#define WORD \"%s\"\n", words[i]));
        ck_assert_str_eq(CLINIC("run", "a b/main.c").out, format_text("%s\n", words[i]));
    }
    Command list = {0};
    WORDS_ADD(&list.words, "find", getenv("CLINIC_CACHE"), "-name", "*.o", "-printf", "x");
    ck_assert_str_eq(command_outcome(list).out, "xx");
}

static const struct {
    const char *file, *text, *says;
} unbuildable[] = {
    {"typo.c", "int main(void) {\n    return count;\n}\n", "undeclared"},
    {"typo.cu", "__global__ void k(int *a) {\n    a[0] = count;\n}\nint main() {}\n", "is undefined"},
    {"include.cu", "\n#include <nothing_here.h>\nint main() {}\n", "nothing_here.h"},
    {"link.c", "int cudaOfMyOwn(void);\nint main(void) { return cudaOfMyOwn(); }\n", "undefined reference"},
    {"sort.cpp", "#include <algorithm>\nstruct S {} s[2]; int main() { std::sort(s, s + 2); }\n",
     "operator<"},
};

TEST_LOOP(shows_the_compilers_error_at_its_line, COUNT_OF(unbuildable)) {
    Outcome run = CLINIC("run", write_text(unbuildable[_i].file, unbuildable[_i].text));
    assert_only_finding(&run, "build-error");
    ck_assert_str_eq(text_at(outcome_first_finding(&run), "file"), unbuildable[_i].file);
    ck_assert_int_eq(int_at(outcome_first_finding(&run), "line"), 2);
    ASSERT_CONTAINS(run.err, unbuildable[_i].says);
}

TEST(a_missing_nvidia_function_is_not_the_programs_fault) {
    Outcome run = CLINIC(
        "run", write_text("fft.c", "int cufftDestroy(int);\nint main(void) { return cufftDestroy(0); }"));
    ASSERT_STATUS(run, 2);
    ASSERT_CONTAINS(run.err, "cufftDestroy, which is for the cuFFT library");
}

static const struct {
    const char *body, *kind, *says;
} stopped[] = {
    {"MPI_Finalize(); return rank == 1 ? 3 : 0;", "crash", "rank 1 exited with status 3"},
    {"if (rank == 1) kill(getpid(), 9); MPI_Barrier(MPI_COMM_WORLD);", "crash", "rank 1 was killed"},
    {"if (rank == 1) MPI_Abort(MPI_COMM_WORLD, 5); MPI_Barrier(MPI_COMM_WORLD);", "crash", "MPI_Abort"},
    {"while (rank == 1) {} MPI_Barrier(MPI_COMM_WORLD);", "timeout", "CPU time"},
    {"if (rank == 1) pause(); MPI_Barrier(MPI_COMM_WORLD);", "timeout", "hung"},
    {"while (rank == 1) printf(\"%99999d\", 0);", "timeout", "printing"},
    {"while (rank == 1) memset(malloc(1 << 24), 1, 1 << 24);", "crash", "MiB of memory"},
};

TEST_LOOP(a_rank_that_dies_or_never_ends_gets_one_plain_reason, COUNT_OF(stopped)) {
    write_text("stop.c", format_text("#include <string.h>\n" WITH_RANK("%s"), stopped[_i].body));
    bool waits_for_the_limit = strstr("CPU time, hung", stopped[_i].says);
    Outcome run = CLINIC("run", "-n", "2", "--time-limit", waits_for_the_limit ? "2" : "60", "--memory-limit",
                         "400", "stop.c");
    assert_only_finding(&run, stopped[_i].kind);
    ASSERT_CONTAINS(run.err, stopped[_i].says);
    ck_assert_ptr_null(strstr(run.out, "BAD TERMINATION"));
}

static const int interrupts[] = {SIGINT, SIGTERM, SIGKILL};

TEST_LOOP(no_process_outlives_an_interrupt, COUNT_OF(interrupts)) {
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* whatever the command leaves behind becomes ours */
    const char *ready = format_text("ready-%d", _i);
    write_text("spin.c", WITH_RANK("if (rank == 0) fclose(fopen(argv[1], \"w\")); for (;;) pause();"));
    Command command = {.output = "log"};
    WORDS_ADD(&command.words, kit_path("build/bin/clinic"), "run", "-n", "3", "spin.c", "--", ready);
    pid_t clinic = process_start(&command);
    while (!is_file(ready)) {
        ck_assert_msg(waitpid(clinic, NULL, WNOHANG) == 0, "%s", read_file("log", NULL));
        usleep(10000);
    }
    ck_assert_uint_gt(descendants_list().count, 3);
    kill(clinic, interrupts[_i]);
    ck_assert_int_eq(process_wait(clinic), 128 + interrupts[_i]);
    /* Killed outright, the command cannot wait for them: the supervisors end the ranks, or this hangs. */
    while (interrupts[_i] == SIGKILL && wait(NULL) > 0) continue;
    ck_assert_uint_eq(descendants_list().count, 0);
}

static const struct {
    const char *arguments[6], *says;
} misuses[] = {
    {{"run"}, "needs a source file"},
    {{"run", "absent.c"}, "cannot read absent.c"},
    {{"run", "notes.txt"}, "not a .c, .cpp or .cu file"},
    {{"run", "-n", "0", "a.c"}, "from 1 to 64"},
    {{"run", "-n"}, "-n needs a value"},
    {{"run", "--tune", "a.c"}, "no option --tune"},
    {{"run", "--backend", "tpu", "a.c"}, "sim or gpu"},
    {{"heal"}, "no command"},
};

TEST_LOOP(wrong_usage_names_the_cause, COUNT_OF(misuses)) {
    Outcome run = clinic_outcome(misuses[_i].arguments, NULL);
    ASSERT_STATUS(run, 2);
    ASSERT_CONTAINS(run.err, misuses[_i].says);
}

TEST(with_no_gpu_that_back_end_says_so_in_one_line) {
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    Outcome run = CLINIC("run", "--backend", "gpu", write_text("empty.c", "int main(void) {}"));
    ASSERT_STATUS(run, 2);
    ASSERT_CONTAINS(run.err, "no NVIDIA GPU");
    ck_assert_str_eq(strchr(run.err, '\n'), "\n");
}

TEST(a_call_with_wrong_arguments_shows_the_right_ones) {
    Outcome run = CLINIC(
        "run",
        write_text("calls.cu",
                   "#include <mpi.h>\n"
                   "__global__ void add(int *sum) { atomicAdd(*sum, 1); }\n"
                   "void all(int *x) { MPI_Allreduce(x, x, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD); }\n"
                   "void clear(int *x) { cudaMemset(x, 4); }\n"));
    ASSERT_STATUS(run, 1);
    ASSERT_CONTAINS(run.err, "the argument types are: (int, int)");
    ASSERT_CONTAINS(run.err, "atomicAdd(int *address, int val)");
    ASSERT_CONTAINS(run.err, "MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype "
                             "datatype, MPI_Op op, MPI_Comm comm)");
    ASSERT_CONTAINS(run.err, "cudaMemset(void *devPtr, int value, size_t count)");
}
