/* clinic prove: the self-check of a lab, on every core. */
#include "clinic/cli/commands.h"
#include "clinic/course/proofs.h"
#include "clinic/judge/lab.h"
#include "clinic/report/terminal.h"
#include "clinic/system/process.h"
#include "clinic/system/trouble.h"

#include "base/text.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

typedef struct {
    pid_t process;
    int log;
} Proving;

static Proving start_proof(const Proof *proof) {
    fflush(stdout);
    Proving proving = {.log = log_open()};
    proving.process = fork();
    if (proving.process < 0) fail("cannot start a process: %s", strerror(errno));
    if (proving.process > 0) return proving;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    process_guard();
    dup2(proving.log, STDOUT_FILENO);
    dup2(proving.log, STDERR_FILENO);
    exit(proof->holds(proof) ? EXIT_SUCCESS : EXIT_FINDINGS);
}

static int finish_proof(const Proof *proof, Proving proving) {
    int status = process_wait(proving.process);
    printf("  %s%s%s  %s\n", style(stdout, status ? STYLE_BAD : STYLE_GOOD), status ? "FAIL" : "pass",
           style(stdout, STYLE_PLAIN), proof->name);
    char *said = log_close(proving.log);
    for (const char *line; (line = next_line(&said));) printf("        %s\n", line);
    return status;
}

static int command_prove(const Options *options) {
    Proofs proofs = lab_proofs(lab_find_folder(options_lab(options, "prove")));
    Proving *provings = allocate(proofs.count, sizeof *provings);
    size_t started = 0, failed = 0;
    for (size_t i = 0; i < proofs.count; i++) {
        for (; started < proofs.count && started < i + (size_t)count_cores(); started++)
            provings[started] = start_proof(&proofs.items[started]);
        int status = finish_proof(&proofs.items[i], provings[i]);
        if (status > EXIT_FINDINGS) fail("the lab cannot be proved until that is mended");
        failed += status != 0;
    }
    printf("\n%zu passed, %zu failed\n", proofs.count - failed, failed);
    free(provings);
    return failed ? EXIT_FINDINGS : EXIT_SUCCESS;
}

const Subcommand prove_subcommand = {"prove", NO_OPTIONS, command_prove,
                                     "clinic prove LAB\n"
                                     "    For a lab's author: shows that the solution passes, the starter "
                                     "fails, and each bug does as it is said to.\n"};
