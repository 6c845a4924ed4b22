/* clinic grade --slurm, against a real cluster of one node. The test starts it, in a network that has only a
 * loopback interface. */
#include "clinic/system/descendants.h"
#include "tests/class/classroom.h"
#include "tests/harness/test.h"

#include <arpa/inet.h>
#include <limits.h>
#include <net/if.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_TRIES = 600, NAP_MICROSECONDS = 200000 };

#define COMMAND(...) command_of((const char *const[]){__VA_ARGS__, NULL})

static Command command_of(const char *const *words) {
    Command command = {.output = format_text("%s.log", name_of(words[0]))};
    words_add(&command.words, words);
    return command;
}

/* The C library resolves no name for Slurm while 127.0.0.1 is the machine's only address. */
static void raise_loopback(void) {
    int control = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    struct ifreq up = {.ifr_name = "lo", .ifr_flags = IFF_UP}, alias = {.ifr_name = "lo:1"};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK + 1)};
    memcpy(&alias.ifr_addr, &address, sizeof address);
    ck_assert(ioctl(control, SIOCSIFFLAGS, &up) == 0 && ioctl(control, SIOCSIFADDR, &alias) == 0);
}

static void start_cluster(void) {
    const char *here = real_path(".");
    char host[HOST_NAME_MAX + 1] = "",
                              *settings = format_text("%s", kit_text("grader/tests/class/slurm.conf"));
    gethostname(host, HOST_NAME_MAX);
    host[strcspn(host, ".")] = '\0';
    while (strstr(settings, "@HERE@")) settings = (char *)replaced(settings, "@HERE@", here);
    setenv("SLURM_CONF", real_path(write_text("slurm.conf", replaced(settings, "@HOST@", host))), 1);
    ck_assert(make_folders("state") && make_folders("spool"));
    ck_assert_int_eq(chmod(write_text("key", "a key that only this test's daemons ever see"), 0600), 0);
    const Command daemons[] = {
        COMMAND("/usr/sbin/munged", "--foreground", "--force", "--key-file=key",
                format_text("--socket=%s/munge", here), format_text("--pid-file=%s/munge.pid", here),
                format_text("--seed-file=%s/seed", here)),
        COMMAND("/usr/sbin/slurmctld", "-D"), COMMAND("/usr/sbin/slurmd", "-D", "-N", "node")};
    for (size_t i = 0; i < COUNT_OF(daemons); i++) {
        process_start(&daemons[i]);
        for (int tries = 0; access("munge", F_OK) != 0 && tries < MOST_TRIES; tries++)
            usleep(NAP_MICROSECONDS);
    }
    for (int tries = 0; !strstr(command_outcome(COMMAND("sinfo", "-h", "-o", "%T.")).out, "idle."); tries++) {
        ck_assert_msg(tries < MOST_TRIES / 10, "Slurm did not start:\n%.1000s%.1000s%.1000s",
                      text_of("munged.log"), text_of("slurmctld.log"), text_of("slurmd.log"));
        sleep(1);
    }
}

TEST(a_job_array_gives_the_same_grades_and_outlives_the_command) {
    if (!is_file("/usr/sbin/slurmctld") || !is_file("/usr/sbin/slurmd")) SKIP("Slurm is not installed");
    if (geteuid() != 0 || unshare(CLONE_NEWNET) != 0)
        SKIP("only root can start a cluster in a network of its own");
    process_guard();
    raise_loopback();
    start_cluster();
    for (int i = 0; i < 4; i++) write_text(format_text("class/s%d/twice.c", i), twice_source(i + 1, ""));

    Command first =
        grade_command((const char *[]){"class", "--lab", twice_lab(), "--slurm", "--sbatch=--hold", NULL});
    first.output = "first.log";
    pid_t run = process_start(&first);
    for (int tries = 0; !is_file("out/store/slurm/array"); tries++) {
        ck_assert_msg(tries < MOST_TRIES, "%s", text_of("first.log"));
        usleep(NAP_MICROSECONDS);
    }
    kill(run, SIGKILL);
    process_wait(run);
    ck_assert_str_eq(stored_results(), "");
    ck_assert_int_eq(command_outcome(COMMAND("scontrol", "release", text_of("out/store/slurm/array"))).status,
                     0);

    Outcome second = GRADE_TWICE("class", "--slurm");
    ASSERT_STATUS(second, 0);
    ck_assert_ptr_null(strstr(second.out, "Submitted"));
    ck_assert_str_eq(marks_in("twice"), "s0=10 s1=30 s2=60 s3=100");
    ck_assert(is_file(format_text("out/store/slurm/%s_3.log", text_of("out/store/slurm/array"))));
    ASSERT_CONTAINS(GRADE_TWICE("class").out, "Checks to do: 0.");

    write_text("class/s0/twice.c", twice_source(0, ""));
    ASSERT_CONTAINS(GRADE_TWICE("class", "--slurm").out, "of 1 task.");
    ck_assert_str_eq(marks_in("twice"), "s0=0 s1=30 s2=60 s3=100");

    /* This cluster has no GPU to give. */
    Outcome on_gpu = GRADE_TWICE("class", "--slurm", "--backend", "gpu");
    ASSERT_STATUS(on_gpu, 2);
    ASSERT_CONTAINS(on_gpu.err, "gres");
    descendants_end();
}
