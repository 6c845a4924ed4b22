#include "clinic/launch/watch.h"

#include "clinic/launch/supervisor.h"
#include "clinic/system/descendants.h"
#include "clinic/system/files.h"

#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    NO_RANK = -1,
    LOOK_MILLISECONDS = 40,
    RESTING_LOOKS = 2,
    SAMPLE_MILLISECONDS = 2,
    MOST_SAMPLE_WAITS = 25,
    INTERROGATION_MILLISECONDS = 10,
    INTERROGATION_LOOKS = 300,
    SETTLED_DROWSINESS = 4, /* after a death, a rank this often asleep is only waiting for the dead */
    GRACE_CPU_SECONDS = 2,  /* and one that never sleeps gets this long to reach its own finding */
};

static void breach(Watch *watch, Breach what, int rank) {
    if (watch->breach != BREACH_NONE) return;
    watch->breach = what;
    watch->culprit = rank;
}

static void keep(Watch *watch, const char *bytes, size_t size) {
    size_t have = strlen(watch->kept), room = sizeof watch->kept - 1 - size;
    if (have > room) {
        memmove(watch->kept, watch->kept + have - room, room);
        have = room;
    }
    for (size_t i = 0; i < size; i++) watch->kept[have + i] = (char)(bytes[i] ? bytes[i] : ' ');
    watch->kept[have + size] = '\0';
}

static bool relay(Watch *watch, const RankLaunch *launch, int channel, FILE *stream) {
    char bytes[KEPT_OUTPUT - 1];
    ssize_t size = read(channel, bytes, sizeof bytes);
    if (size <= 0) return false;
    watch->output_bytes += size;
    if (watch->output_bytes > launch->limits.output_bytes) {
        breach(watch, BREACH_OUTPUT, 0);
    } else if (launch->attached) {
        progress_hide(&watch->progress);
        if (isatty(fileno(stream))) watch->progress.is_mid_line = bytes[size - 1] != '\n';
        fwrite(bytes, 1, (size_t)size, stream);
        fflush(stream);
        watch->sleepy_looks = 0;
    } else {
        keep(watch, bytes, (size_t)size);
        if (launch->printed && stream == stdout) fwrite(bytes, 1, (size_t)size, launch->printed);
    }
    return true;
}

static bool left_a_case_open(const Watch *watch, int rank) {
    Trace trace = trace_read(watch->folder, rank + 1);
    bool open = trace_open_case(&trace, rank) != NO_CASE;
    trace_free(&trace);
    return open;
}

/* Returns the sender, or 0 if there is no news. */
static pid_t receive_news(int channel, SupervisorNews *news) {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct ucred))];
    struct msghdr message = {.msg_iov = &(struct iovec){news, sizeof *news},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    if (recvmsg(channel, &message, 0) != sizeof *news || !CMSG_FIRSTHDR(&message)) return 0;
    struct ucred sender;
    memcpy(&sender, CMSG_DATA((struct cmsghdr *)control), sizeof sender);
    return sender.pid;
}

static void read_news(Watch *watch, const RankLaunch *launch) {
    SupervisorNews news = {0};
    for (pid_t sender; (sender = receive_news(watch->news, &news));) {
        if (news.rank < 0 || news.rank >= launch->ranks) continue;
        WatchedRank *rank = &watch->ranks[news.rank];
        rank->supervisor = sender;
        rank->ended = news.ended;
        rank->status = news.status;
        if (!news.ended || watch->bereaved || (news.status == 0 && !left_a_case_open(watch, news.rank)))
            continue;
        watch->bereaved = true;
        for (int i = 0; i < launch->ranks; i++) {
            watch->ranks[i].cpu_mark = watch->ranks[i].cpu;
            watch->ranks[i].drowsiness = 0;
        }
    }
}

/* The log grows when a case begins or ends, and each case has an allowance of its own. */
static void renew_allowance(Watch *watch, int index) {
    WatchedRank *rank = &watch->ranks[index];
    char *path = rank_log_path(watch->folder, index);
    struct stat log;
    if (stat(path, &log) == 0 && log.st_size != rank->log_size) {
        rank->log_size = log.st_size;
        rank->cpu_mark = rank->cpu;
        rank->host_cpu = 0;
        watch->sleepy_looks = 0;
    }
    free(path);
}

/* For each process, the rank whose supervisor it descends from, or NO_RANK. A supervisor adopts its rank's
 * orphans, so no process can leave its rank's account. */
static int *find_owners(const Watch *watch, const RankLaunch *launch, const Descendants *processes) {
    int *owners = allocate(processes->count + 1, sizeof *owners);
    for (size_t i = 0; i < processes->count; i++) {
        owners[i] = NO_RANK;
        for (size_t j = 0; j < i; j++)
            if (processes->items[j].id == processes->items[i].parent) owners[i] = owners[j];
        for (int rank = 0; rank < launch->ranks; rank++)
            if (watch->ranks[rank].supervisor == processes->items[i].id) owners[i] = rank;
    }
    return owners;
}

/* On a loaded machine a thread may be ready to run and yet get no CPU time. */
static bool has_ready_thread(pid_t process) {
    char text[256];
    snprintf(text, sizeof text, "/proc/%d/task/*/stat", (int)process);
    glob_t threads = {0};
    glob(text, GLOB_NOSORT, NULL, &threads);
    bool ready = false;
    for (size_t i = 0; i < threads.gl_pathc && !ready; i++) {
        FILE *file = fopen(threads.gl_pathv[i], "re");
        if (!file) continue;
        const char *state = fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
        ready = state && strncmp(state, ") R", strlen(") R")) == 0;
        fclose(file);
    }
    globfree(&threads);
    return ready;
}

/* Returns whether the rank is at work. */
static bool look_at_rank(Watch *watch, const RankLaunch *launch, int index, const Descendants *processes,
                         const int *owners, bool on_host) {
    WatchedRank *rank = &watch->ranks[index];
    double cpu = 0;
    int64_t resident = 0;
    int count = 0;
    bool awake = false;
    for (size_t i = 0; i < processes->count; i++) {
        const Descendant *process = &processes->items[i];
        if (owners[i] != index) continue;
        count += process->id != rank->supervisor;
        cpu += process->cpu_seconds;
        resident += process->resident_bytes;
        awake |= process->awake;
        rank->innermost = process->id;
    }
    awake |= cpu - rank->cpu > LOOK_MILLISECONDS / 2000.0; /* its other threads may be the busy ones */
    if (on_host) rank->host_cpu += cpu - rank->cpu;
    rank->cpu = cpu;
    if (!awake)
        rank->drowsiness++;
    else if (rank->drowsiness > 0)
        rank->drowsiness--;

    if (launch->limits.processes && count > launch->limits.processes) breach(watch, BREACH_PROCESSES, index);
    if (rank->printed && lseek(rank->printed, 0, SEEK_END) > launch->limits.output_bytes)
        breach(watch, BREACH_OUTPUT, index);
    if (resident > launch->limits.memory_bytes) breach(watch, BREACH_MEMORY, index);
    if (watch->bereaved) return awake;
    renew_allowance(watch, index);
    if (watch->sleepy_looks < RESTING_LOOKS) rank->cpu_at_rest = cpu;
    /* A simulator that keeps its own time stops by itself, and says how far the kernel got. It gets a second
     * to do so. */
    int grace = launch->settings.seconds ? 1 : 0;
    if (rank->cpu - rank->cpu_mark > launch->limits.seconds + grace) breach(watch, BREACH_CPU, index);
    return awake;
}

/* Ranks that wait in MPI wake up to poll, so the one that holds them up has used the least CPU time. */
static int deepest_sleeper(const Watch *watch, const RankLaunch *launch) {
    int deepest = 0;
    for (int i = 1; i < launch->ranks; i++) {
        const WatchedRank *rank = &watch->ranks[i], *best = &watch->ranks[deepest];
        if (!rank->ended && (best->ended || rank->cpu - rank->cpu_at_rest < best->cpu - best->cpu_at_rest))
            deepest = i;
    }
    return deepest;
}

static char *host_time_path(const Watch *watch) { return format_text("%s/" HOST_TIME_FILE, watch->folder); }

void watch_prepare(const Watch *watch, const RankLaunch *launch) {
    if (launch->limits.host_seconds <= 0) return;
    write_file(host_time_path(watch), (char[MOST_RANKS]){0}, (size_t)launch->ranks);
    chmod(host_time_path(watch), 0666); /* the ranks may be another user's */
}

/* While any rank simulates a kernel, the others may be polling for it, so nobody's time counts. */
static bool all_on_host(const Watch *watch, const RankLaunch *launch) {
    size_t size = 0;
    char *path = host_time_path(watch), *flags = read_file(path, &size);
    bool all = size == (size_t)launch->ranks && !watch->bereaved;
    for (int i = 0; all && i < launch->ranks; i++) all = flags[i] || watch->ranks[i].ended;
    free(flags);
    free(path);
    return all;
}

/* The ranks share this limit, so that many that spin on few cores reach it as soon as one does. */
static void check_host_time(Watch *watch, const RankLaunch *launch) {
    double spent = 0;
    int busiest = 0;
    for (int i = 0; i < launch->ranks; i++) {
        spent += watch->ranks[i].host_cpu;
        if (watch->ranks[i].host_cpu > watch->ranks[busiest].host_cpu) busiest = i;
    }
    if (spent > watch->most_host_seconds) watch->most_host_seconds = spent;
    if (spent > launch->limits.host_seconds) breach(watch, BREACH_HOST_CPU, busiest);
}

static void look(Watch *watch, const RankLaunch *launch) {
    Descendants processes = descendants_list();
    int *owners = find_owners(watch, launch, &processes);
    bool awake = false, on_host = all_on_host(watch, launch);
    for (int i = 0; i < launch->ranks; i++)
        if (watch->ranks[i].supervisor && !watch->ranks[i].ended)
            awake |= look_at_rank(watch, launch, i, &processes, owners, on_host);
    if (on_host) check_host_time(watch, launch);
    for (size_t i = 0; i < processes.count && !awake; i++) {
        if (owners[i] == NO_RANK)
            awake = processes.items[i].awake; /* the ranks may be waiting for mpiexec */
        else if (!watch->ranks[owners[i]].ended)
            awake = has_ready_thread(processes.items[i].id);
    }
    free(owners);
    free(processes.items);

    /* A person at the keyboard may take as long as they like. */
    if (!awake && !(launch->attached && isatty(STDIN_FILENO))) watch->sleepy_looks++;
    double slept = watch->sleepy_looks * LOOK_MILLISECONDS / 1000.0;
    if (slept > watch->most_sleep_seconds) watch->most_sleep_seconds = slept;
    if (slept > limits_sleep_seconds(&launch->limits))
        breach(watch, BREACH_SLEEP, deepest_sleeper(watch, launch));
    if (is_past(launch->limits.stop_at)) breach(watch, BREACH_DEADLINE, 0);
}

static bool is_over(const Watch *watch, const RankLaunch *launch) {
    if (launch->debugger.count) return watch->ranks[launch->settings.inspection.rank].ended;
    for (int i = 0; i < launch->ranks; i++) {
        const WatchedRank *rank = &watch->ranks[i];
        bool settled =
            rank->drowsiness >= SETTLED_DROWSINESS || rank->cpu - rank->cpu_mark > GRACE_CPU_SECONDS;
        if (!rank->ended && !(watch->bereaved && settled)) return false;
    }
    return true;
}

void watch_ranks(Watch *watch, const RankLaunch *launch) {
    struct pollfd channels[] = {
        {watch->news, POLLIN, 0}, {watch->output, POLLIN, 0}, {watch->errors, POLLIN, 0}};
    double last_look = seconds_now();
    while (watch->breach == BREACH_NONE && !is_over(watch, launch)) {
        poll(channels, COUNT_OF(channels), LOOK_MILLISECONDS);
        process_heed_interrupt();
        relay(watch, launch, watch->output, stdout);
        relay(watch, launch, watch->errors, stderr);
        read_news(watch, launch);
        if (!launch->debugger.count && seconds_now() - last_look >= LOOK_MILLISECONDS / 1000.0) {
            look(watch, launch);
            progress_update(&watch->progress);
            last_look = seconds_now();
        }
        int status = 0;
        if (waitpid(watch->mpiexec, &status, WNOHANG) == watch->mpiexec) {
            read_news(watch, launch);
            watch->mpiexec_status = WEXITSTATUS(status);
            breach(watch, BREACH_ABORT, 0);
        }
    }
}

static double cpu_seconds_of(pid_t process) {
    clockid_t clock = 0;
    struct timespec used = {0};
    if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

/* On a busy machine the rank may not run between two signals, and then both would see the same place. */
static void sample_stack(pid_t process) {
    double before = cpu_seconds_of(process);
    tgkill(process, process, SAMPLE_SIGNAL);
    for (int waits = 0; waits < MOST_SAMPLE_WAITS; waits++) {
        poll(NULL, 0, SAMPLE_MILLISECONDS);
        if (cpu_seconds_of(process) != before) return;
    }
}

/* Signals go to the main thread by name. One sent to the process may be taken by a thread of MPI's. */
Loop watch_interrogate(Watch *watch, const RankLaunch *launch) {
    const WatchedRank *culprit = &watch->ranks[watch->culprit];
    Loop loop = {0};
    if (culprit->ended || !culprit->innermost) return loop;
    for (int i = 0; i < MOST_SAMPLES && watch->breach == BREACH_HOST_CPU; i++)
        sample_stack(culprit->innermost);
    if (tgkill(culprit->innermost, culprit->innermost, SIGABRT) != 0) return loop;
    for (int looks = 0; looks < INTERROGATION_LOOKS; looks++) {
        poll(&(struct pollfd){watch->news, POLLIN, 0}, 1, INTERROGATION_MILLISECONDS);
        process_heed_interrupt();
        read_news(watch, launch);
        Trace trace = trace_read(watch->folder, launch->ranks);
        if (trace_stuck_in(&trace, watch->culprit, &loop) || culprit->ended) break;
        trace_free(&trace);
    }
    return loop;
}

void watch_close(Watch *watch, const RankLaunch *launch) {
    while (relay(watch, launch, watch->output, stdout) || relay(watch, launch, watch->errors, stderr))
        continue;
    progress_hide(&watch->progress);
    close(watch->news);
    close(watch->output);
    close(watch->errors);
}
