/* The supervisor: see clinic/launch/supervisor.h. It is a program of its own because one starts for every
 * rank, and the command takes several times as long to load its libraries. */
#include "base/protocol.h"
#include "base/text.h"
#include "clinic/launch/supervisor.h"
#include "clinic/system/descendants.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void send_news(int channel, SupervisorNews news) {
    if (write(channel, &news, sizeof news) != sizeof news) exit(EXIT_TROUBLE);
}

static _Noreturn void become_rank(const SupervisorChannels *channels, const Words *command) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(channels->input >= 0 ? channels->input : open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(channels->output, STDOUT_FILENO);
    dup2(channels->errors, STDERR_FILENO);
    close(channels->input);
    close(channels->output);
    close(channels->errors);
    close(channels->news);
    execv(command->items[0], (char *const *)command->items);
    fprintf(stderr, "cannot start %s: %s\n", command->items[0], strerror(errno));
    _exit(EXIT_TROUBLE);
}

static void wake(int signal_number) { (void)signal_number; }

/* MPICH 5's mpiexec writes the machine's topology to /tmp, and removes it only if it is left to end by
 * itself. Our ranks do not read it. */
static void remove_topology_file(void) {
    const char *path = getenv("HWLOC_XMLFILE");
    if (path && starts_with(name_of(path), "hydra_hwloc_xmlfile_")) unlink(path);
    unsetenv("HWLOC_XMLFILE");
}

int main(void) {
    remove_topology_file();
    const char *folder = getenv(RUN_FOLDER_VARIABLE), *rank_text = getenv("PMI_RANK");
    if (!folder || !rank_text) fail("the supervisor is for the clinic's own use, under MPICH's mpiexec");
    int rank = (int)strtol(rank_text, NULL, 10);
    size_t size = 0;
    char *orders = read_file(supervisor_orders(folder, rank), &size);
    SupervisorChannels channels;
    if (!orders || size <= sizeof channels) fail("rank %d has no orders in %s", rank, folder);
    memcpy(&channels, orders, sizeof channels);
    Words command = {0};
    for (size_t at = sizeof channels; at < size; at += strlen(orders + at) + 1)
        LIST_ADD(command, orders + at);
    LIST_ADD(command, NULL);

    sigset_t child_ended, otherwise;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_ended, &otherwise);
    sigdelset(&otherwise, SIGCHLD);
    signal(SIGCHLD, wake);
    signal(SIGPIPE, SIG_IGN);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    atexit(descendants_end);
    setsid(); /* a signal to a rank's group must not reach mpiexec */

    SupervisorNews news = {.rank = rank};
    send_news(channels.news, news);
    pid_t child = fork();
    if (child < 0) fail("cannot start rank %d: %s", rank, strerror(errno));
    if (child == 0) become_rank(&channels, &command);

    /* The channel breaks when the command is gone, however it died. */
    struct pollfd broken = {.fd = channels.news};
    while (ppoll(&broken, 1, NULL, &otherwise) <= 0) {
        if (news.ended || waitpid(child, &news.status, WNOHANG) != child) continue;
        news.ended = true;
        send_news(channels.news, news);
    }
    return EXIT_TROUBLE;
}
