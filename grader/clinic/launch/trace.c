#include "clinic/launch/trace.h"

#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/pattern.h"

#include <stdlib.h>

enum { MOST_FINDINGS = 100 };

/* A rank's next event of one kind in one case, after `previous` or from the start; or NULL. */
static LogEntry *next_entry(const Trace *trace, int rank, RankEventKind kind, int index,
                            const LogEntry *previous) {
    const RankLog *log = &trace->logs[rank];
    for (size_t i = previous ? (size_t)(previous - log->items) + 1 : 0; i < log->count; i++) {
        const RankEvent *event = &log->items[i].event;
        if (event->kind == kind && (index == EVERY_CASE || event->case_index == index)) return &log->items[i];
    }
    return NULL;
}

#define FOR_ENTRIES(entry, trace, rank, kind, index)                                                         \
    for (LogEntry *entry = NULL; (entry = next_entry(trace, rank, kind, index, entry));)

static int ranks_with_event(const Trace *trace, RankEventKind kind, int index) {
    int count = 0;
    for (int rank = 0; rank < trace->ranks; rank++)
        count += next_entry(trace, rank, kind, index, NULL) != NULL;
    return count;
}

static Standing standing_of(const RankEvent *event) {
    if (event->kind != EVENT_FINDING) return STANDING_LAST_RESORT;
    FindingKind kind = event->finding->kind;
    /* A leak that stopped nothing explains no death, and may follow from one. */
    if (!event->fatal) return kind == KIND_LEAK ? STANDING_LAST_RESORT : STANDING_CAUSE;
    if (kind == KIND_CRASH) return STANDING_CRASH;
    if (kind == KIND_TIMEOUT) return STANDING_TIMEOUT;
    return kind == KIND_DEADLOCK ? STANDING_DEADLOCK : STANDING_CAUSE;
}

/* Whether the line does anything with the result of its call, and does not just begin with the call. */
static bool uses_result(Place place) {
    char *line = place.file ? file_line(place.file, place.line) : NULL;
    bool discards = !line || pattern_find("(^|[;{}]|else|^ *(if|for|while) *\\(.*\\)) "
                                          "*cuda(Set|Get[DP]|Device|Func|Host)[A-Za-z]* *\\([^;]*(;|$)",
                                          line, NULL);
    bool goes_on = line && pattern_find("\\) *[=!]=", line, NULL) && pattern_find("^ *cuda", line, NULL);
    free(line);
    return !discards || goes_on;
}

/* A refusal becomes a finding, which trace_findings drops if it is handled. */
static void add_event(RankLog *log, int rank, RankEvent event) {
    bool is_refusal = event.kind == EVENT_REFUSAL;
    if (event_has_finding(event.kind)) {
        Finding *finding = (Finding *)event.finding;
        finding->rank = rank;
        if (rank && finding->thread_count)
            finding_say(finding->detail, "on rank %d, %s", rank, format_text("%s", finding->detail));
    }
    for (size_t i = log->count; event.kind == EVENT_ERROR_FETCHED && i-- > 0;) {
        if (!log->items[i].is_refusal) continue;
        log->items[i].is_handled = true;
        break;
    }
    if (is_refusal) event.kind = EVENT_FINDING;
    LIST_ADD(*log, (LogEntry){event, standing_of(&event), is_refusal,
                              is_refusal && uses_result(event.finding->place)});
}

Trace trace_read(const char *folder, int ranks) {
    Trace trace = {.ranks = ranks,
                   .logs = allocate((size_t)ranks, sizeof(RankLog)),
                   .texts = json_array(),
                   .output = ""};
    for (int rank = 0; rank < ranks; rank++) {
        char *path = rank_log_path(folder, rank), *text = read_file(path, NULL), *rest = text;
        for (const char *line; (line = next_line(&rest));) {
            json_t *json = json_loads(line, 0, NULL);
            json_array_append_new(trace.texts, json);
            /* A rank that is killed in the middle of a line leaves one that does not parse. */
            RankEvent event;
            if (event_from_json(json, &event)) add_event(&trace.logs[rank], rank, event);
        }
        free(text);
        free(path);
    }
    return trace;
}

void trace_free(const Trace *trace) {
    for (RankLog *log = trace->logs; log < trace->logs + trace->ranks; log++) {
        for (size_t i = 0; i < log->count; i++) event_free(&log->items[i].event);
        free(log->items);
    }
    free(trace->logs);
    json_decref(trace->texts);
}

int trace_open_case(const Trace *trace, int rank) {
    const RankLog *log = &trace->logs[rank];
    int open = NO_CASE;
    for (size_t i = 0; i < log->count; i++) {
        if (log->items[i].event.kind == EVENT_CASE_BEGIN) open = log->items[i].event.case_index;
        if (log->items[i].event.kind == EVENT_CASE_END) open = NO_CASE;
    }
    return open;
}

static const Finding *copy_of(const Finding *finding) {
    Finding *copy = allocate(1, sizeof *copy);
    *copy = *finding;
    return copy;
}

void trace_add(Trace *trace, int rank, const Finding *finding, Standing standing) {
    RankEvent event = {EVENT_FINDING, trace_open_case(trace, rank), .finding = copy_of(finding)};
    ((Finding *)event.finding)->rank = rank;
    LIST_ADD(trace->logs[rank], (LogEntry){.event = event, .standing = standing});
}

bool trace_replace_fatal(Trace *trace, int rank, const Finding *cause) {
    LogEntry *last = NULL;
    FOR_ENTRIES(entry, trace, rank, EVENT_FINDING, EVERY_CASE) {
        if (entry->event.fatal) last = entry;
    }
    if (!last) return false;
    event_free(&last->event);
    last->event.finding = copy_of(cause);
    last->standing = standing_of(&last->event);
    return true;
}

void trace_as_case(Trace *trace, int index) {
    for (RankLog *log = trace->logs; log < trace->logs + trace->ranks; log++) {
        for (size_t i = 0; i < log->count; i++) log->items[i].event.case_index = index;
        if (trace->status != 0) continue;
        LIST_ADD(*log, (LogEntry){.event = {.kind = EVENT_CASE_BEGIN, .case_index = index}});
        LIST_ADD(*log, (LogEntry){.event = {.kind = EVENT_CASE_END, .case_index = index}});
    }
}

bool trace_case_begun(const Trace *trace, int index) {
    return ranks_with_event(trace, EVENT_CASE_BEGIN, index) > 0;
}

bool trace_case_ended(const Trace *trace, int index) {
    return ranks_with_event(trace, EVENT_CASE_END, index) == trace->ranks;
}

bool trace_spent_budget(const Trace *trace) {
    return ranks_with_event(trace, EVENT_BUDGET_SPENT, EVERY_CASE) > 0;
}

bool trace_used_device(const Trace *trace, int rank, int index, int device) {
    FOR_ENTRIES(entry, trace, rank, EVENT_DEVICE_USED, index) {
        if (entry->event.device == device) return true;
    }
    return false;
}

bool trace_stuck_in(const Trace *trace, int rank, Loop *loop) {
    const LogEntry *sampled = next_entry(trace, rank, EVENT_LOOP, EVERY_CASE, NULL);
    const Finding *last = NULL;
    FOR_ENTRIES(entry, trace, rank, EVENT_FINDING, EVERY_CASE) last = entry->event.finding;
    bool crashed = last && last->kind == KIND_CRASH;
    if (crashed) *loop = (Loop){last->place, last->place.line};
    if (sampled) *loop = sampled->event.loop;
    return crashed || sampled;
}

const RankEvent *trace_first(const Trace *trace, RankEventKind kind) {
    const LogEntry *first = NULL;
    for (int rank = 0; rank < trace->ranks && !first; rank++)
        first = next_entry(trace, rank, kind, EVERY_CASE, NULL);
    return first ? &first->event : NULL;
}

bool findings_have_kind(const Findings *findings, FindingKind kind) {
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].kind == kind) return true;
    return false;
}

void findings_merge(Findings *findings, const Finding *finding) {
    for (size_t i = 0; i < findings->count; i++)
        if (findings_alike(&findings->items[i], finding)) return;
    if (findings->count < MOST_FINDINGS) LIST_ADD(*findings, *finding);
}

/* Every rank's first finding, then every rank's second: no clock is shared, but each rank's order is real. */
static RankLog interleave_findings(const Trace *trace, int index) {
    RankLog all = {0};
    const LogEntry *latest[MOST_RANKS] = {0};
    for (size_t turn = 0; turn < MOST_FINDINGS; turn++) {
        for (int rank = 0; rank < trace->ranks; rank++) {
            if (turn > 0 && !latest[rank]) continue;
            latest[rank] = next_entry(trace, rank, EVENT_FINDING, index, latest[rank]);
            if (latest[rank]) LIST_ADD(all, *latest[rank]);
        }
    }
    return all;
}

/* A program that stops after a refusal has not gone on without what it asked for. */
static bool gave_up(const RankLog *findings) {
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].event.finding->kind == KIND_CRASH) return true;
    return false;
}

/* A race changes values, but does not stop a program, so it is no reason to leave out a hang. */
static bool is_told_anyway(const Trace *trace, const LogEntry *entry, bool only_races) {
    FindingKind kind = entry->event.finding->kind;
    bool is_hang =
        kind == KIND_DEADLOCK || (entry->standing == STANDING_TIMEOUT && !trace_spent_budget(trace));
    return kind == KIND_LEAK || (only_races && is_hang);
}

void trace_findings(const Trace *trace, int index, Findings *findings) {
    RankLog all = interleave_findings(trace, index);
    bool explained = false, only_races = true, survived = !gave_up(&all);
    for (Standing standing = 0; standing <= STANDING_LAST_RESORT; standing++) {
        bool explained_before = explained, only_races_before = only_races;
        for (const LogEntry *entry = all.items; entry < all.items + all.count; entry++) {
            if (entry->standing != standing || (entry->is_handled && survived)) continue;
            if (explained_before && !is_told_anyway(trace, entry, only_races_before)) continue;
            findings_merge(findings, entry->event.finding);
            explained = true;
            only_races &= entry->event.finding->kind == KIND_RACE;
        }
    }
    free(all.items);
}

void trace_collect(const Trace *trace, RankEventKind kind, int index, Findings *findings) {
    for (int rank = 0; rank < trace->ranks; rank++)
        FOR_ENTRIES(entry, trace, rank, kind, index) findings_merge(findings, entry->event.finding);
}

RankEvents trace_events(const Trace *trace, int rank, RankEventKind kind, int index) {
    RankEvents events = {0};
    FOR_ENTRIES(entry, trace, rank, kind, index) LIST_ADD(events, entry->event);
    return events;
}

void trace_add_rank_kernels(const Trace *trace, int rank, int index, Kernels *kernels) {
    FOR_ENTRIES(entry, trace, rank, EVENT_KERNEL, index) LIST_ADD(*kernels, entry->event.kernel);
}

void trace_sum_kernels(const Trace *trace, int index, Kernels *kernels) {
    for (int rank = 0; rank < trace->ranks; rank++)
        FOR_ENTRIES(entry, trace, rank, EVENT_KERNEL, index) kernels_add(kernels, &entry->event.kernel);
}

Profile trace_profile(const Trace *trace, int index) {
    Profile sum = {0};
    for (int rank = 0; rank < trace->ranks; rank++)
        FOR_ENTRIES(entry, trace, rank, EVENT_PROFILE, index) profile_add(&sum, &entry->event.profile);
    return sum;
}
