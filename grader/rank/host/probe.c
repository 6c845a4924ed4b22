#include "rank/host/probe.h"

#include "base/memory.h"
#include "rank/host/debugger.h"
#include "rank/host/site.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LOG_RESERVE = 32 << 10, MOST_CHOICES = 256 };

typedef struct {
    RankEventKind event;
    FindingKind kind;
    Place place;
} Reported;

typedef void (*Listener)(void);

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static FILE *log_file;
static int current_case = NO_CASE, choices;
static LIST(Reported) reported;
static LIST(Listener) listeners[PROBE_MOMENTS];
static void (*steps_listener)(uint64_t steps);

int probe_rank(void) {
    const char *rank = getenv("PMI_RANK");
    return rank ? (int)strtol(rank, NULL, 10) : 0;
}

const char *probe_run_folder(void) { return getenv(RUN_FOLDER_VARIABLE); }

const Settings *probe_settings(void) {
    static Settings settings;
    static bool read;
    pthread_mutex_lock(&lock);
    if (!read && probe_run_folder()) settings = settings_read(probe_run_folder());
    read = true;
    pthread_mutex_unlock(&lock);
    return &settings;
}

static _Noreturn void give_up_log(void) {
    const char *reason = strerror(errno);
    int notice = open(format_text("%s/" NOTICE_FILE, probe_run_folder()), O_WRONLY);
    if (write(notice, reason, strnlen(reason, NOTICE_BYTES - 1)) < 0) fprintf(stderr, "%s\n", reason);
    _exit(RANK_STOPPED_STATUS);
}

/* Space is set aside early, so that a program which fills the disk can still be told what else it did. */
__attribute__((constructor)) static void open_log(void) {
    if (log_file || !probe_run_folder()) return;
    char *path = rank_log_path(probe_run_folder(), probe_rank());
    log_file = fopen(path, "ae");
    if (!log_file) give_up_log();
    fallocate(fileno(log_file), FALLOC_FL_KEEP_SIZE, 0, LOG_RESERVE);
    free(path);
}

void probe_event(RankEvent event) {
    pthread_mutex_lock(&lock);
    open_log();
    FILE *log = log_file ? log_file : stderr;
    event.case_index = current_case;
    json_t *line = event_to_json(&event);
    bool written = json_dumpf(line, log, JSON_COMPACT) == 0 && fputc('\n', log) != EOF && fflush(log) == 0;
    if (!written && log_file && errno != EBADF)
        give_up_log(); /* a file that it closed is the program's doing */
    json_decref(line);
    pthread_mutex_unlock(&lock);
}

void probe_report_as(RankEventKind kind, const Finding *finding) {
    pthread_mutex_lock(&lock);
    bool seen = false;
    for (const Reported *old = reported.items; old < reported.items + reported.count && !seen; old++)
        seen =
            old->event == kind && old->kind == finding->kind && place_same_line(old->place, finding->place);
    if (!seen) {
        LIST_ADD(reported, (Reported){kind, finding->kind, finding->place});
        probe_event((RankEvent){.kind = kind, .finding = finding});
    }
    pthread_mutex_unlock(&lock);
    if (!seen && kind != EVENT_WARNING) debugger_stop();
}

void probe_report(const Finding *finding) { probe_report_as(EVENT_FINDING, finding); }

void probe_warn(Finding *warning) {
    warning->kind = KIND_LIKELY_MISTAKE;
    if (file_owner(warning->place.file) == OWNER_STUDENT) probe_report_as(EVENT_WARNING, warning);
}

void probe_choice(OrderChoice choice) {
    if (choices++ < MOST_CHOICES) probe_event((RankEvent){.kind = EVENT_CHOICE, .choice = choice});
}

bool probe_in_case(void) { return current_case != NO_CASE; }

void probe_listen(ProbeMoment moment, void (*listener)(void)) { LIST_ADD(listeners[moment], listener); }

static void announce(ProbeMoment moment) {
    for (size_t i = 0; i < listeners[moment].count; i++) listeners[moment].items[i]();
}

void probe_listen_to_steps(void (*listener)(uint64_t steps)) { steps_listener = listener; }

void probe_announce_steps(uint64_t steps) {
    if (steps_listener) steps_listener(steps);
}

static _Noreturn void stop(void) {
    static bool stopping;
    fflush(NULL);
    if (!stopping) {
        stopping = true;
        announce(PROBE_STOPPING);
        fflush(NULL);
    }
    _exit(RANK_STOPPED_STATUS);
}

void probe_fatal(const Finding *finding) {
    probe_event((RankEvent){.kind = EVENT_FINDING, .finding = finding, .fatal = true});
    debugger_stop();
    stop();
}

void probe_unsupported(Place place, const char *format, ...) {
    char what[FINDING_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    probe_event((RankEvent){.kind = EVENT_UNSUPPORTED, .what = what, .place = place});
    stop();
}

void probe_machine_trouble(const char *what) {
    probe_event((RankEvent){.kind = EVENT_MACHINE_TROUBLE, .what = what});
    stop();
}

void clinic_machine_trouble(const char *what) { probe_machine_trouble(what); }

void clinic_case_begin(int index) {
    current_case = index;
    reported.count = 0;
    choices = 0;
    probe_event((RankEvent){.kind = EVENT_CASE_BEGIN});
    announce(PROBE_CASE_BEGIN);
}

void clinic_case_end(void) {
    announce(PROBE_CASE_END);
    probe_event((RankEvent){.kind = EVENT_CASE_END});
    current_case = NO_CASE;
}
