#include "clinic/launch/trace.h"

#include "base/text.h"
#include "clinic/system/files.h"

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
            if (event_from_json(json, &event))
                LIST_ADD(trace.logs[rank], (LogEntry){event, standing_of(&event)});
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
    LIST_ADD(trace->logs[rank], (LogEntry){event, standing});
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

void trace_findings(const Trace *trace, int index, Findings *findings) {
    RankLog all = interleave_findings(trace, index);
    bool explained = false;
    for (Standing standing = 0; standing <= STANDING_LAST_RESORT; standing++) {
        bool explained_before = explained;
        for (size_t i = 0; i < all.count; i++) {
            const Finding *finding = all.items[i].event.finding;
            if (all.items[i].standing != standing || (explained_before && finding->kind != KIND_LEAK))
                continue;
            findings_merge(findings, finding);
            explained = true;
        }
    }
    free(all.items);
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
