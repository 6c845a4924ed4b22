/* Starts programs from an argument vector, never through a shell, and sees to it that none outlives us. */
#ifndef CLINIC_SYSTEM_PROCESS_H
#define CLINIC_SYSTEM_PROCESS_H

#include "base/words.h"

#include <sys/types.h>

typedef struct {
    Words words;
    Words environment;  /* NAME=VALUE sets a variable, and NAME alone removes it */
    const char *folder; /* to run in, if not ours */
    const char *input;  /* a file for stdin, which is otherwise empty */
    bool endless_input; /* stdin gives nothing and never ends */
    const char *output; /* a file for stdout; NULL keeps ours */
    const char *errors; /* a file for stderr; NULL sends it where `output` goes */
    int log;            /* if not 0, from log_open: it takes whichever of the two has no file */
    void (*prepare)(const void *subject); /* if not NULL, the child calls it just before the program starts */
    const void *subject;
} Command;

/* A file in memory for what a program prints, so that it can be heard when the disk is full. */
int log_open(void);
char *log_close(int log); /* returns the text */

/* A program that cannot be started is a missing tool, and ends the process by fail(). */
pid_t process_start(const Command *command);
/* The exit status, or 128 plus the signal that ended it. */
int process_wait(pid_t process);
int process_run(const Command *command);
/* Runs a command and returns all that it printed. */
char *process_capture(Command command, int *status);

int count_cores(void);                /* that this process may use */
char *find_program(const char *name); /* on PATH, or NULL */
/* A word as a user would type it in a shell: quoted, if it needs that. */
const char *shell_word(const char *word);

/* From now on, orphans among our descendants become our children, and at exit or on an interrupt they are
 * all ended. */
void process_guard(void);
/* If an interrupt has come, cleans up and ends the process by that signal. */
void process_heed_interrupt(void);

#endif
