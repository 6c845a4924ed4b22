/* clinic exec: somebody's own build and tests, with every check on. */
#include "clinic/cli/commands.h"
#include "clinic/exec/session.h"
#include "clinic/report/json.h"
#include "clinic/report/terminal.h"
#include "clinic/system/process.h"
#include "clinic/system/scratch.h"
#include "clinic/system/trouble.h"

#include <fcntl.h>
#include <unistd.h>

static void take_input(const void *descriptor) { dup2(*(const int *)descriptor, STDIN_FILENO); }

static int command_exec(const Options *options) {
    if (options->operands.count || !options->arguments.count)
        fail("exec takes a command after --, as in: clinic exec -- make test");
    toolchain();
    const char *folder = scratch_folder("exec");
    int input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    Command command = {.words = options->arguments, .prepare = take_input, .subject = &input};
    command.environment = session_begin(folder, (ExecOptions){options->devices, options->time_limit,
                                                              options->memory_limit, options->plain_mpi});
    int status = process_run(&command);

    ExecResults results = session_results(folder);
    if (results.findings.count || results.warnings.count) fputc('\n', stderr);
    print_program_findings(stderr, &results.findings, &results.warnings);
    if (options->json)
        report_write_json(options->json,
                          report_json(BACKEND_SIM, &results.findings, &results.warnings, &results.kernels));
    return results.findings.count ? EXIT_FINDINGS : status;
}

const Subcommand exec_subcommand = {
    "exec", OPTION_DEVICES | OPTION_JSON | OPTION_MPI | OPTION_TIME_LIMIT | OPTION_MEMORY_LIMIT, command_exec,
    "clinic exec [--devices N] [--json FILE] [--mpi plain|cuda-aware] -- COMMAND...\n"
    "    Runs a command, such as make or ctest, with stand-ins for nvcc, gcc, mpicc, mpicxx, mpiexec and "
    "mpirun.\n"
    "    What it builds runs on the simulator with every check on, and the findings are printed at the end.\n"
    "    Start from a clean build. --time-limit and --memory-limit are as for run.\n"};
