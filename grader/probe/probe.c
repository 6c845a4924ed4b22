#include "probe/probe.h"

#include "base/fields.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LOG_RESERVE = 32 << 10 };

typedef struct {
    FindingKind kind;
    Place place;
} Reported;

typedef void (*Listener)(void);

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static FILE *log_file;
static int current_case = -1;
static LIST(Reported) reported;
static LIST(Listener) listeners[PROBE_MOMENTS];

int probe_rank(void) {
    const char *rank = getenv("PMI_RANK");
    return rank ? (int)strtol(rank, NULL, 10) : 0;
}

const char *probe_run_folder(void) { return getenv("CLINIC_RUN_DIR"); }

json_t *probe_setting(const char *name) {
    static json_t *settings;
    pthread_mutex_lock(&lock);
    if (!settings && probe_run_folder()) {
        char *path = format_text("%s/settings.json", probe_run_folder());
        settings = json_load_file(path, 0, NULL);
        free(path);
    }
    pthread_mutex_unlock(&lock);
    return json_object_get(settings, name);
}

int64_t probe_number_setting(const char *name, int64_t otherwise) {
    const json_t *value = probe_setting(name);
    return json_is_integer(value) ? json_integer_value(value) : otherwise;
}

static _Noreturn void give_up_log(void) {
    const char *reason = strerror(errno);
    int notice = open(format_text("%s/" PROBE_NOTICE, probe_run_folder()), O_WRONLY);
    if (write(notice, reason, strnlen(reason, PROBE_NOTICE_BYTES - 1)) < 0) fprintf(stderr, "%s\n", reason);
    _exit(PROBE_STOPPED_STATUS);
}

/* Space is set aside early, so that a program which fills the disk can still be told what else it did. */
__attribute__((constructor)) static void open_log(void) {
    if (log_file || !probe_run_folder()) return;
    char *path = format_text("%s/rank-%d.jsonl", probe_run_folder(), probe_rank());
    log_file = fopen(path, "ae");
    if (!log_file) give_up_log();
    fallocate(fileno(log_file), FALLOC_FL_KEEP_SIZE, 0, LOG_RESERVE);
    free(path);
}

void probe_event(const char *event, json_t *fields) {
    pthread_mutex_lock(&lock);
    open_log();
    FILE *log = log_file ? log_file : stderr;
    json_t *line = json_pack("{ss si}", "event", event, "case", current_case);
    if (fields) json_object_update_new(line, fields);
    bool written = json_dumpf(line, log, JSON_COMPACT) == 0 && fputc('\n', log) != EOF && fflush(log) == 0;
    if (!written && log_file && errno != EBADF)
        give_up_log(); /* a file that it closed is the program's doing */
    json_decref(line);
    pthread_mutex_unlock(&lock);
}

static void write_finding(const Finding *finding, bool fatal) {
    json_t *fields = finding_to_json(finding);
    json_object_set_new(fields, "fatal", json_boolean(fatal));
    probe_event("finding", fields);
}

void probe_report(const Finding *finding) {
    pthread_mutex_lock(&lock);
    bool seen = false;
    for (size_t i = 0; i < reported.count && !seen; i++)
        seen = reported.items[i].kind == finding->kind &&
               place_same_line(reported.items[i].place, finding->place);
    if (!seen) {
        LIST_ADD(reported, (Reported){finding->kind, finding->place});
        write_finding(finding, false);
    }
    pthread_mutex_unlock(&lock);
}

void probe_listen(ProbeMoment moment, void (*listener)(void)) { LIST_ADD(listeners[moment], listener); }

static void announce(ProbeMoment moment) {
    for (size_t i = 0; i < listeners[moment].count; i++) listeners[moment].items[i]();
}

static _Noreturn void stop(void) {
    static bool stopping;
    fflush(NULL);
    if (!stopping) {
        stopping = true;
        announce(PROBE_STOPPING);
        fflush(NULL);
    }
    _exit(PROBE_STOPPED_STATUS);
}

void probe_fatal(const Finding *finding) {
    write_finding(finding, true);
    stop();
}

void probe_unsupported(Place place, const char *format, ...) {
    char what[FINDING_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    probe_event("unsupported",
                json_pack("{so so? si}", "what", json_lenient_string(what), "file",
                          place.file ? json_lenient_string(place.file) : NULL, "line", place.line));
    stop();
}

void probe_machine_trouble(const char *what) {
    probe_event("unsupported", json_pack("{ss sb}", "what", what, "machine", true));
    stop();
}

void clinic_machine_trouble(const char *what) { probe_machine_trouble(what); }

void clinic_case_begin(int index) {
    current_case = index;
    reported.count = 0;
    probe_event("case-begin", NULL);
    announce(PROBE_CASE_BEGIN);
}

void clinic_case_end(void) {
    announce(PROBE_CASE_END);
    probe_event("case-end", NULL);
    current_case = -1;
}
