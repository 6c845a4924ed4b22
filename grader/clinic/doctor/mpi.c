/* Exams of MPI: that two processes which mpiexec starts find each other. */
#include "clinic/doctor/exam.h"

#include "clinic/build/toolchain.h"
#include "clinic/system/paths.h"

#include <string.h>

static const char roll_call[] = "#include <mpi.h>\n"
                                "#include <stdio.h>\n"
                                "int main(void) {\n"
                                "    int size = 0;\n"
                                "    MPI_Init(NULL, NULL);\n"
                                "    MPI_Comm_size(MPI_COMM_WORLD, &size);\n"
                                "    printf(\"one of %d\\n\", size);\n"
                                "    return MPI_Finalize();\n"
                                "}\n";

static bool is_mpich_launcher(const char *mpiexec) {
    Command ask = {0};
    const char *said = NULL;
    WORDS_ADD(&ask.words, mpiexec, "--version");
    return trial_run(ask, &said) && strstr(said, "HYDRA");
}

ExamResult examine_mpi(void) {
    const Toolchain *tools = toolchain();
    const char *source = trial_file("roll-call.c", roll_call), *said = NULL;
    const char *program = format_text("%s/roll-call", folder_of(source));
    Command build = {0};
    WORDS_ADD(&build.words, tools->cc, source, "-o", program);
    for (size_t i = 0; i < tools->mpi_includes.count; i++)
        WORDS_ADD(&build.words, "-I", tools->mpi_includes.items[i]);
    words_extend(&build.words, &tools->mpi_libs);
    if (!trial_run(build, &said))
        return (ExamResult){format_text("an MPI program does not build: %s", trial_complaint(said)),
                            toolchain_setup_command()};

    Command run = toolchain_mpiexec(2);
    WORDS_ADD(&run.words, program);
    if (trial_run(run, &said) && strstr(said, "one of 2"))
        return (ExamResult){"mpiexec starts ranks that find each other", NULL};
    const char *trouble = strstr(said, "one of 1")
                              ? "every process is rank 0 of 1"
                              : format_text("two ranks do not start (%s)", trial_complaint(said));
    if (!is_mpich_launcher(tools->mpiexec))
        return (ExamResult){format_text("%s, because %s belongs to another MPI", trouble, tools->mpiexec),
                            toolchain_setup_command()};
    return (ExamResult){format_text("%s: %s and the MPI library do not go together", trouble, tools->mpiexec),
                        toolchain_setup_command()};
}

ExamResult examine_plain_mpiexec(void) {
    const char *mpiexec = find_program("mpiexec");
    if (!mpiexec || is_mpich_launcher(mpiexec)) return (ExamResult){0};
    return (ExamResult){
        "the mpiexec on PATH belongs to another MPI. The labs use MPICH's, but a program that you start "
        "by hand would have every process as rank 0 of 1",
        format_text("alias mpiexec=%s", shell_word(toolchain()->mpiexec))};
}
