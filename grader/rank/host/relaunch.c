/* A program that `clinic exec` built may be started without mpiexec, as a test script does. It then hands
 * itself to the stand-in for mpiexec, so that it has a supervisor, limits and a log like any other. */
#include "base/memory.h"
#include "base/protocol.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

extern const char clinic_built_by_exec __attribute__((weak));

/* glibc gives a constructor main's arguments. */
__attribute__((constructor(101))) static void relaunch(int count, char **arguments) {
    if (!&clinic_built_by_exec || getenv(RUN_FOLDER_VARIABLE)) return;
    char *launcher = getenv(EXEC_LAUNCHER_VARIABLE), **words = allocate((size_t)count + 3, sizeof *words);
    words[0] = launcher;
    words[1] = "--";
    words[2] = realpath("/proc/self/exe", NULL);
    for (int i = 1; i < count; i++) words[2 + i] = arguments[i];
    if (launcher) execv(launcher, words);
    fprintf(stderr, "%s was built by `clinic exec`, and runs only under it: clinic exec -- %s\n",
            arguments[0], arguments[0]);
    _exit(2);
}
