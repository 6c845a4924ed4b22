#include "clinic/launch/launch.h"

#include "clinic/launch/hardware_files.h"
#include "clinic/launch/memcheck.h"
#include "clinic/launch/shortage.h"
#include "clinic/launch/supervisor.h"
#include "clinic/launch/watch.h"
#include "clinic/system/descendants.h"
#include "clinic/system/files.h"
#include "clinic/system/jail.h"
#include "clinic/system/paths.h"
#include "clinic/system/room.h"
#include "clinic/system/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static void write_settings(const RankLaunch *launch, const char *folder) {
    Settings settings = launch->settings;
    settings.system_folders = toolchain_system_folders();
    if (launch->backend == BACKEND_GPU)
        settings.time = (TimeModel){0};
    else if (settings.time.card.gigahertz == 0)
        read_hardware(NULL, NULL, &settings.time);
    if (settings.time.magnification)
        hardware_narrow(&settings.time.card, &settings.time.cluster, settings.time.magnification);
    if (!settings_write(&settings, folder)) heed_advice(temporary_folder_fails(strerror(errno)));
}

/* A copy that the supervisors inherit, above mpiexec's own descriptors as far as `ulimit -n` allows. */
static int hand_down(int descriptor) {
    long highest_start = sysconf(_SC_OPEN_MAX) - (long)(sizeof(SupervisorChannels) / sizeof(int));
    return fcntl(descriptor, F_DUPFD,
                 highest_start < SUPERVISOR_LOWEST_DESCRIPTOR ? (int)highest_start
                                                              : SUPERVISOR_LOWEST_DESCRIPTOR);
}

/* The read end stays ours; the write end is inherited through mpiexec. */
static int split_channel(const int ends[static 2], int *far_end) {
    *far_end = hand_down(ends[1]);
    if (*far_end < 0) fail("cannot hand a pipe to the ranks: %s", strerror(errno));
    close(ends[1]);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    return ends[0];
}

static int open_channel(int *far_end) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) fail("cannot make a pipe: %s", strerror(errno));
    return split_channel(ends, far_end);
}

/* A socket tells who wrote, by the id that we know it by. In a jail a supervisor has another for itself. */
static int open_news_channel(int *far_end) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0 ||
        setsockopt(ends[0], SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int)) != 0)
        fail("cannot make a socket: %s", strerror(errno));
    return split_channel(ends, far_end);
}

static int open_input(const RankLaunch *launch) {
    if (!launch->input || (launch->debugger.count && launch->settings.inspection.rank == 0))
        return launch->attached ? hand_down(STDIN_FILENO) : -1;
    int file = open(launch->input, O_RDONLY | O_CLOEXEC), input = file < 0 ? -1 : hand_down(file);
    if (input < 0) fail("cannot give %s to the program: %s", launch->input, strerror(errno));
    close(file);
    return input;
}

/* Returns the rank's end. Ranks that shared a pipe would mix their lines by the luck of timing. */
static int open_own_output(WatchedRank *rank) {
    int file = memfd_create("clinic-stdout", MFD_CLOEXEC), far_end = file < 0 ? -1 : hand_down(file);
    if (far_end < 0 || fcntl(file, F_SETFL, O_APPEND) != 0)
        fail("cannot make a file in memory: %s", strerror(errno));
    rank->printed = file;
    return far_end;
}

static Words take_own_outputs(Watch *watch, const RankLaunch *launch) {
    Words printed = {0};
    for (int rank = 0; rank < launch->ranks && watch->ranks[rank].printed; rank++) {
        int file = watch->ranks[rank].printed;
        if (lseek(file, 0, SEEK_END) > launch->limits.output_bytes) {
            if (watch->breach == BREACH_NONE) watch->breach = BREACH_OUTPUT;
            lseek(file, launch->limits.output_bytes, SEEK_SET);
        }
        WORDS_ADD(&printed, log_close(file));
        if (launch->attached) fputs(printed.items[rank], stdout);
    }
    return printed;
}

bool launch_has_memcheck(const RankLaunch *launch) {
    return launch->backend == BACKEND_GPU && !launch->skips_memcheck && memcheck_suits(&launch->settings) &&
           memcheck_tool();
}

static void start_ranks(const RankLaunch *launch, const Room *room, int log, Watch *watch) {
    SupervisorChannels far = {.input = open_input(launch)};
    int handed_down[MOST_RANKS] = {0};
    int terminal = launch->debugger.count ? hand_down(STDOUT_FILENO) : -1;
    watch->news = open_news_channel(&far.news);
    watch->output = open_channel(&far.output);
    watch->errors = open_channel(&far.errors);
    for (int rank = 0; rank < launch->ranks; rank++) {
        bool is_debugged = launch->debugger.count && rank == launch->settings.inspection.rank;
        SupervisorChannels own = far;
        Words words =
            !is_debugged && launch_has_memcheck(launch) ? memcheck_words(watch->folder, rank) : (Words){0};
        if (launch->debugger.count && !launch->input ? !is_debugged : rank != 0) own.input = -1;
        if (launch->parts_output && !launch->debugger.count)
            own.output = handed_down[rank] = open_own_output(&watch->ranks[rank]);
        if (is_debugged) {
            own.output = own.errors = terminal;
            if (launch->input && rank != 0) own.input = handed_down[rank] = hand_down(STDIN_FILENO);
            words_extend(&words, &launch->debugger);
        }
        words_extend(&words, &launch->command);
        supervisor_instruct(watch->folder, rank, &own, &words);
    }

    Command command = toolchain_mpiexec(launch->ranks);
    command.log = log;
    command.folder = launch->folder;
    WORDS_ADD(&command.words, kit_path("build/lib/supervisor"));
    /* The probe sets the sanitizers' options itself, and ASan must be the first library loaded. */
    WORDS_ADD(&command.environment, "ASAN_OPTIONS", "UBSAN_OPTIONS", "LSAN_OPTIONS", "LD_PRELOAD");
    /* Ranks start sooner without UCX's network drivers, and with few of its buffers ready. */
    WORDS_ADD(&command.environment, "UCX_MODULES=none", "UCX_MM_RX_BUFS_GROW=32");
    WORDS_ADD(&command.environment, format_text(RUN_FOLDER_VARIABLE "=%s", watch->folder));
    if (!launch->attached) WORDS_ADD(&command.environment, format_text("TMPDIR=%s", room->temporary));
    Jail jail = {.temporary = room->temporary, .shared_memory = room->shared_memory};
    WORDS_ADD(&jail.readable, folder_of(launch->command.items[0]));
    WORDS_ADD(&jail.writable, watch->folder, launch->exchange);
    jail_enclose(&command, &jail);
    watch->mpiexec = process_start(&command);
    close(far.news);
    close(far.output);
    close(far.errors);
    if (far.input >= 0) close(far.input);
    if (terminal >= 0) close(terminal);
    for (int rank = 0; rank < launch->ranks; rank++)
        if (handed_down[rank] > 0) close(handed_down[rank]);
}

static const char *signal_meaning(int signal_number) {
    switch (signal_number) {
    case SIGSEGV:
    case SIGBUS:
        return "it touched memory that is not its own";
    case SIGFPE:
        return "it divided an integer by zero";
    case SIGABRT:
        return "it called abort, or an assertion failed";
    default:
        return strsignal(signal_number);
    }
}

/* A rank that died without a word gets a finding from us. */
static void explain_end(Trace *trace, int rank, int status) {
    Finding finding = {.kind = KIND_CRASH};
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL && jail_is_wanted())
        fail("rank %d was killed from outside, as happens when the machine runs out of memory", rank);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ && file_size_limit() < INT64_MAX)
        heed_advice(file_size_is_limited());
    if (WIFSIGNALED(status)) {
        finding_say(finding.message, "rank %d was killed by signal %d: %s", rank, WTERMSIG(status),
                    signal_meaning(WTERMSIG(status)));
    } else if (trace_open_case(trace, rank) != NO_CASE) {
        finding_say(finding.message, "rank %d exited, with status %d, before it gave an answer", rank,
                    WEXITSTATUS(status));
        finding_say(finding.idea, "Your function must return to the driver, which hands in the answer.");
    } else if (WEXITSTATUS(status) != 0) {
        finding_say(finding.message, "rank %d exited with status %d", rank, WEXITSTATUS(status));
        finding_say(finding.idea, "Any status but 0, from main or from exit, says that the program failed.");
    } else {
        return;
    }
    bool told_to_stop = WIFEXITED(status) && WEXITSTATUS(status) == RANK_STOPPED_STATUS;
    trace_add(trace, rank, &finding, told_to_stop ? STANDING_LAST_RESORT : STANDING_DEATH);
}

static void explain_breach(Trace *trace, const Watch *watch, const Limits *limits) {
    Loop loop = trace->stuck_in;
    Finding finding = {.kind = KIND_TIMEOUT, .place = loop.place};
    int rank = watch->culprit;
    if (loop.last_line > loop.place.line)
        finding_say(finding.detail, "rank %d was going round lines %d to %d when it was stopped", rank,
                    loop.place.line, loop.last_line);
    else if (loop.place.file)
        finding_say(finding.detail, "rank %d was here when it was stopped", rank);
    switch (watch->breach) {
    case BREACH_NONE:
    case BREACH_DEADLINE:
        return;
    case BREACH_HOST_CPU:
        finding_say(finding.message, "host code was still running at its limit of CPU time");
        finding_say(finding.idea, "Look for a loop whose condition never becomes false, or one that does far "
                                  "more than the job needs.");
        break;
    case BREACH_CPU:
        finding_say(finding.message, "rank %d was still running after %d seconds of CPU time", rank,
                    limits->seconds);
        finding_say(finding.idea, "Look for a loop whose condition never becomes false.");
        break;
    case BREACH_SLEEP:
        finding_say(finding.message, "the program hung: every rank slept or waited, up to the time limit");
        finding_say(finding.idea,
                    "A rank is waiting for something that never comes: input, a timer or a message.");
        break;
    case BREACH_OUTPUT:
        finding_say(finding.message, "the program was stopped after printing %d MiB",
                    (int)(limits->output_bytes >> 20));
        finding_say(finding.idea,
                    "Look for a print in a loop that never ends, or one that every thread runs.");
        break;
    case BREACH_MEMORY:
        finding.kind = KIND_CRASH;
        finding_say(finding.message, "rank %d was stopped for using more than %d MiB of memory", rank,
                    (int)(limits->memory_bytes >> 20));
        finding_say(finding.idea, "Look for an allocation in a loop, or one whose size is wrong.");
        break;
    case BREACH_PROCESSES:
        finding.kind = KIND_CRASH;
        finding_say(finding.message, "rank %d was stopped for starting more than %d processes", rank,
                    limits->processes);
        finding_say(finding.idea, "Look for a fork in a loop. MPI has already started every rank.");
        break;
    case BREACH_ABORT:
        finding.kind = KIND_CRASH;
        finding_say(finding.message,
                    "the program was ended by MPI_Abort, or by an error inside MPI (status %d)",
                    watch->mpiexec_status);
        break;
    }
    trace_add(trace, rank, &finding, STANDING_DEATH);
}

static void refuse_unsupported(const Trace *trace) {
    const RankEvent *event = trace_first(trace, EVENT_MACHINE_TROUBLE);
    if (event) {
        heed_advice(room_complaint(event->what));
        fail_machine("%s, which is no fault of your program", event->what);
    }
    event = trace_first(trace, EVENT_UNSUPPORTED);
    if (!event) return;
    Place place = event->place;
    fail("%snot supported: %s. That is a limit of the kit, not a fault in your program",
         place.file ? format_text("%s:%d: ", name_of(place.file), place.line) : "", event->what);
}

static int common_status(const Watch *watch, int ranks) {
    int status = watch->ranks[0].status;
    for (int rank = 0; rank < ranks; rank++)
        if (!watch->ranks[rank].ended || watch->ranks[rank].status != status) return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/* What the ranks say once we have interfered is not part of their story, so the trace is taken first. */
static Trace end_stuck_launch(const Watch *watch, const RankLaunch *launch) {
    Trace trace = trace_read(watch->folder, launch->ranks);
    Watch aftermath = *watch;
    trace.stuck_in = watch_interrogate(&aftermath, launch);
    descendants_end();
    trace.ran_out_of_time = true;
    return trace;
}

Trace launch_program(const RankLaunch *launch) {
    Watch watch = {.folder = scratch_folder("launch")};
    Room room = room_prepare(watch.folder, launch->ranks);
    int log = log_open();
    write_settings(launch, watch.folder);
    watch.progress = progress_open(watch.folder, launch);
    watch_prepare(&watch, launch);
    start_ranks(launch, &room, log, &watch);
    watch_ranks(&watch, launch);

    Trace trace;
    if (watch.breach == BREACH_CPU || watch.breach == BREACH_HOST_CPU || watch.breach == BREACH_SLEEP) {
        trace = end_stuck_launch(&watch, launch);
    } else {
        descendants_end();
        trace = trace_read(watch.folder, launch->ranks);
    }
    watch_close(&watch, launch);
    trace.printed = take_own_outputs(&watch, launch);
    trace.output =
        *watch.kept || !trace.printed.count ? format_text("%s", watch.kept) : trace.printed.items[0];
    trace.was_called_off = watch.breach == BREACH_DEADLINE;
    trace.host_seconds = watch.most_host_seconds;
    trace.sleep_seconds = watch.most_sleep_seconds;

    trace.status = common_status(&watch, launch->ranks);

    const char *mpiexec_said = log_close(log);
    bool started = trace.was_called_off;
    for (int rank = 0; rank < launch->ranks; rank++) started |= watch.ranks[rank].supervisor != 0;
    if (!started) {
        heed_advice(room_complaint(mpiexec_said));
        fail_machine("%s could not start the program:\n%s%s", toolchain()->mpiexec, mpiexec_said,
                     trace.output);
    }
    if (room_clear(&room, &trace) || launch->debugger.count) return trace;
    if (launch->backend == BACKEND_GPU) memcheck_read(&trace, watch.folder, &launch->settings.student_files);
    for (int rank = 0; rank < launch->ranks; rank++)
        if (watch.ranks[rank].ended && !(launch->any_status && WIFEXITED(watch.ranks[rank].status) &&
                                         WEXITSTATUS(watch.ranks[rank].status) != RANK_STOPPED_STATUS))
            explain_end(&trace, rank, watch.ranks[rank].status);
    explain_breach(&trace, &watch, &launch->limits);
    refuse_shortage(&room, &trace, watch.breach == BREACH_ABORT);
    refuse_unsupported(&trace);
    return trace;
}
