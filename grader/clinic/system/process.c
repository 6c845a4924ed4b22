#include "clinic/system/process.h"

#include "clinic/system/descendants.h"
#include "clinic/system/files.h"
#include "clinic/system/pattern.h"
#include "clinic/system/room.h"
#include "clinic/system/scratch.h"
#include "clinic/system/trouble.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_LOG = 64 << 20 };

static volatile sig_atomic_t interrupt;

static bool redirect(int descriptor, const char *path, int flags) {
    int file = open(path, flags, 0666);
    return file >= 0 && (file == descriptor || (dup2(file, descriptor) >= 0 && close(file) == 0));
}

/* The program itself holds the writing end, unaware. */
static bool keep_input_open(void) {
    int ends[2];
    return pipe(ends) == 0 && dup2(ends[0], STDIN_FILENO) >= 0 && close(ends[0]) == 0;
}

/* In the child; returns only on failure. */
static void become(const Command *command) {
    const int writing = O_WRONLY | O_CREAT | O_TRUNC;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (size_t i = 0; i < command->environment.count; i++) {
        const char *setting = command->environment.items[i];
        if (strchr(setting, '='))
            putenv((char *)setting);
        else
            unsetenv(setting);
    }
    if (!redirect(STDIN_FILENO, command->input ? command->input : "/dev/null", O_RDONLY)) return;
    if (command->endless_input && !keep_input_open()) return;
    if (command->output && !redirect(STDOUT_FILENO, command->output, writing)) return;
    if (command->errors && !redirect(STDERR_FILENO, command->errors, writing)) return;
    if (command->log && !command->output && dup2(command->log, STDOUT_FILENO) < 0) return;
    if ((command->log || command->output) && !command->errors &&
        dup2(command->log ? command->log : STDOUT_FILENO, STDERR_FILENO) < 0)
        return;
    if (command->folder && chdir(command->folder) != 0) return;
    if (command->prepare) command->prepare(command->subject);
    Words words = {0};
    words_extend(&words, &command->words);
    LIST_ADD(words, NULL);
    execvp(words.items[0], (char *const *)words.items);
}

pid_t process_start(const Command *command) {
    int report[2], error = 0; /* closed by a successful exec, or else carrying its errno */
    process_heed_interrupt();
    pid_t child = pipe2(report, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0) fail("cannot start a process: %s", strerror(errno));
    if (child == 0) {
        become(command);
        error = errno;
        _exit(write(report[1], &error, sizeof error) < 0 ? EXIT_TROUBLE : EXIT_FAILURE);
    }
    close(report[1]);
    if (read(report[0], &error, sizeof error) > 0)
        fail("cannot start %s: %s", command->words.items[0], strerror(error));
    close(report[0]);
    return child;
}

int process_wait(pid_t process) {
    int status = 0;
    pid_t ended = 0;
    do process_heed_interrupt();
    while ((ended = waitpid(process, &status, 0)) < 0 && errno == EINTR);
    process_heed_interrupt();
    if (ended < 0) fail("cannot learn how a process ended: %s", strerror(errno));
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int process_run(const Command *command) { return process_wait(process_start(command)); }

/* The file is sparse, and sealed so that a program which prints without end cannot take all memory. */
int log_open(void) {
    int64_t size = file_size_limit() < LONGEST_LOG ? file_size_limit() : LONGEST_LOG;
    int made = memfd_create("clinic-log", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    int log = made < 0 ? -1 : fcntl(made, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (log < 0 || ftruncate(log, size) != 0 || fcntl(log, F_ADD_SEALS, F_SEAL_GROW) != 0)
        fail("cannot make a file in memory: %s", strerror(errno));
    close(made);
    return log;
}

char *log_close(int log) {
    off_t size = lseek(log, 0, SEEK_CUR);
    char *text = allocate((size_t)size + 1, 1);
    if (pread(log, text, (size_t)size, 0) < 0) fail("cannot read a file in memory: %s", strerror(errno));
    close(log);
    return text;
}

char *process_capture(Command command, int *status) {
    command.output = NULL;
    command.log = log_open();
    *status = process_run(&command);
    return log_close(command.log);
}

int count_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

char *find_program(const char *name) {
    const char *path = getenv("PATH");
    char *folders = format_text("%s", path ? path : ""), *rest = folders, *found = NULL;
    while (rest && !found) {
        char *candidate = format_text("%s/%s", strsep(&rest, ":"), name);
        if (is_file(candidate) && access(candidate, X_OK) == 0)
            found = candidate;
        else
            free(candidate);
    }
    free(folders);
    return found;
}

const char *shell_word(const char *word) {
    if (pattern_find("^[A-Za-z0-9_./+:=,@-]+$", word, NULL) && !strchr(word, '\n')) return word;
    const char *quoted = "'";
    for (const char *quote; (quote = strchr(word, '\'')); word = quote + 1)
        quoted = format_text("%s%.*s'\\''", quoted, (int)(quote - word), word);
    return format_text("%s%s'", quoted, word);
}

static void note_interrupt(int signal_number) { interrupt = signal_number; }

static void carry_on(int signal_number) { (void)signal_number; }

void process_guard(void) {
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    signal(SIGXFSZ, carry_on); /* so that a write past `ulimit -f` fails with a reason */
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        struct sigaction before;
        sigaction(interrupts[i], NULL, &before);
        if (interrupts[i] == SIGHUP && before.sa_handler == SIG_IGN) continue; /* under nohup */
        sigaction(interrupts[i], &(struct sigaction){.sa_handler = note_interrupt}, NULL);
    }
    atexit(descendants_end);
}

void process_heed_interrupt(void) {
    if (!interrupt) return;
    descendants_end();
    scratch_remove();
    signal(interrupt, SIG_DFL);
    raise(interrupt);
}
