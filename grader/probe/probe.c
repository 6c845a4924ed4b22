#include "probe/probe.h"

#include "base/fields.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    FindingKind kind;
    Place place;
} Reported;

typedef void (*Listener)(void);

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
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

static FILE *open_log(void) {
    if (!probe_run_folder()) return stderr;
    char *path = format_text("%s/rank-%d.jsonl", probe_run_folder(), probe_rank());
    FILE *log = fopen(path, "ae");
    if (!log) {
        perror(path);
        _exit(2);
    }
    free(path);
    return log;
}

void probe_event(const char *event, json_t *fields) {
    static FILE *log;
    pthread_mutex_lock(&lock);
    if (!log) log = open_log();
    json_t *line = json_pack("{ss si}", "event", event, "case", current_case);
    if (fields) json_object_update_new(line, fields);
    json_dumpf(line, log, JSON_COMPACT);
    fputc('\n', log);
    fflush(log);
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
