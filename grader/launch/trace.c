#include "launch/trace.h"

#include "base/fields.h"
#include "base/text.h"
#include "system/files.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FINDINGS = 100 };

static bool is_event(const json_t *event, const char *name) {
    return same_text(text_at(event, "event"), name);
}

static int case_of(const json_t *event) { return int_at(event, "case"); }

/* A rank's events of one name in one case, as a new array. */
static json_t *select_events(const Trace *trace, int rank, const char *name, int index) {
    const json_t *log = json_array_get(trace->logs, (size_t)rank);
    json_t *chosen = json_array();
    for (size_t i = 0; i < json_array_size(log); i++) {
        json_t *event = json_array_get(log, i);
        if (is_event(event, name) && (index == EVERY_CASE || case_of(event) == index))
            json_array_append(chosen, event);
    }
    return chosen;
}

static int ranks_with_event(const Trace *trace, const char *name, int index) {
    int count = 0;
    for (int rank = 0; rank < trace->ranks; rank++) {
        json_t *events = select_events(trace, rank, name, index);
        count += json_array_size(events) > 0;
        json_decref(events);
    }
    return count;
}

char *trace_log_path(const char *folder, int rank) { return format_text("%s/rank-%d.jsonl", folder, rank); }

Trace trace_read(const char *folder, int ranks) {
    Trace trace = {.ranks = ranks, .logs = json_array(), .output = ""};
    for (int rank = 0; rank < ranks; rank++) {
        char *path = trace_log_path(folder, rank), *text = read_file(path, NULL), *rest = text;
        json_t *log = json_array();
        /* A rank killed in the middle of a line leaves one that does not parse, and is not appended. */
        for (const char *line; (line = next_line(&rest));)
            json_array_append_new(log, json_loads(line, 0, NULL));
        json_array_append_new(trace.logs, log);
        free(text);
        free(path);
    }
    return trace;
}

int trace_open_case(const Trace *trace, int rank) {
    const json_t *log = json_array_get(trace->logs, (size_t)rank);
    int open = NO_CASE;
    for (size_t i = 0; i < json_array_size(log); i++) {
        const json_t *event = json_array_get(log, i);
        if (is_event(event, "case-begin")) open = case_of(event);
        if (is_event(event, "case-end")) open = NO_CASE;
    }
    return open;
}

void trace_add(Trace *trace, int rank, const Finding *finding, Standing standing) {
    json_t *event = finding_to_json(finding);
    json_object_update_new(event, json_pack("{ss si si}", "event", "finding", "case",
                                            trace_open_case(trace, rank), "standing", (int)standing));
    json_array_append_new(json_array_get(trace->logs, (size_t)rank), event);
}

bool trace_case_begun(const Trace *trace, int index) {
    return ranks_with_event(trace, "case-begin", index) > 0;
}

bool trace_case_ended(const Trace *trace, int index) {
    return ranks_with_event(trace, "case-end", index) == trace->ranks;
}

bool trace_spent_budget(const Trace *trace) {
    return ranks_with_event(trace, "budget-spent", EVERY_CASE) > 0;
}

bool trace_used_device(const Trace *trace, int rank, int index, int device) {
    json_t *events = select_events(trace, rank, "device-used", index);
    bool used = false;
    for (size_t i = 0; i < json_array_size(events); i++)
        used |= json_integer_value(json_object_get(json_array_get(events, i), "device")) == device;
    json_decref(events);
    return used;
}

bool trace_stuck_in(const Trace *trace, int rank, Loop *loop) {
    json_t *findings = select_events(trace, rank, "finding", EVERY_CASE);
    json_t *loops = select_events(trace, rank, "loop", EVERY_CASE), *sampled = json_array_get(loops, 0);
    Finding last = {0};
    bool crashed = finding_from_json(json_array_get(findings, json_array_size(findings) - 1), &last) &&
                   last.kind == KIND_CRASH;
    if (crashed) *loop = (Loop){last.place, last.place.line};
    if (sampled)
        *loop = (Loop){{text_at(sampled, "file"), int_at(sampled, "line"), 0}, int_at(sampled, "last_line")};
    json_decref(loops);
    json_decref(findings);
    return crashed || sampled;
}

const json_t *trace_unsupported(const Trace *trace) {
    const json_t *first = NULL;
    for (int rank = 0; rank < trace->ranks && !first; rank++) {
        json_t *events = select_events(trace, rank, "unsupported", EVERY_CASE);
        first = json_array_get(events, 0);
        json_decref(events);
    }
    return first;
}

static Standing standing_of(const json_t *event, FindingKind kind) {
    const json_t *given = json_object_get(event, "standing");
    if (given) return (Standing)json_integer_value(given);
    /* A leak that stopped nothing explains no death, and may follow from one. */
    if (!flag_at(event, "fatal")) return kind == KIND_LEAK ? STANDING_LAST_RESORT : STANDING_CAUSE;
    if (kind == KIND_CRASH) return STANDING_CRASH;
    if (kind == KIND_TIMEOUT) return STANDING_TIMEOUT;
    return kind == KIND_DEADLOCK ? STANDING_DEADLOCK : STANDING_CAUSE;
}

void findings_merge(Findings *findings, const Finding *finding) {
    for (size_t i = 0; i < findings->count; i++)
        if (findings_alike(&findings->items[i], finding)) return;
    if (findings->count < MOST_FINDINGS) LIST_ADD(*findings, *finding);
}

/* Every rank's first finding, then every rank's second: no clock is shared, but each rank's order is real. */
static json_t *interleave_findings(const Trace *trace, int index) {
    json_t *by_rank = json_array(), *all = json_array();
    for (int rank = 0; rank < trace->ranks; rank++)
        json_array_append_new(by_rank, select_events(trace, rank, "finding", index));
    for (size_t turn = 0; turn < MOST_FINDINGS; turn++)
        for (size_t rank = 0; rank < json_array_size(by_rank); rank++)
            json_array_append(all, json_array_get(json_array_get(by_rank, rank), turn));
    json_decref(by_rank);
    return all;
}

void trace_findings(const Trace *trace, int index, Findings *findings) {
    json_t *events = interleave_findings(trace, index);
    bool explained = false;
    for (Standing standing = 0; standing <= STANDING_LAST_RESORT; standing++) {
        bool explained_before = explained;
        for (size_t i = 0; i < json_array_size(events); i++) {
            json_t *event = json_array_get(events, i);
            Finding finding = {0};
            if (!finding_from_json(event, &finding) || standing_of(event, finding.kind) != standing) continue;
            if (explained_before && finding.kind != KIND_LEAK) continue;
            findings_merge(findings, &finding);
            explained = true;
        }
    }
    json_decref(events);
}

json_t *trace_kernel_events(const Trace *trace, int rank, int index) {
    return select_events(trace, rank, "kernel", index);
}

json_t *trace_costs(const Trace *trace, int index) {
    json_t *all = json_array();
    for (int rank = 0; rank < trace->ranks; rank++) {
        json_t *events = select_events(trace, rank, "costs", index);
        json_array_extend(all, events);
        json_decref(events);
    }
    return all;
}

/* Counts add up, but a launch's size does not. */
static void add_numbers(json_t *sum, json_t *more) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(more, key, value) {
        json_t *have = json_object_get(sum, key);
        json_int_t a = json_integer_value(have), b = json_integer_value(value);
        if (!have)
            json_object_set_new(sum, key, json_deep_copy(value));
        else if (json_is_object(have))
            add_numbers(have, value);
        else if (ends_with(key, "threads"))
            json_integer_set(have, a > b ? a : b);
        else
            json_integer_set(have, a + b);
    }
}

static json_t *kernel_named(json_t *kernels, json_t *name) {
    for (size_t i = 0; i < json_array_size(kernels); i++)
        if (json_equal(json_object_get(json_array_get(kernels, i), "name"), name))
            return json_array_get(kernels, i);
    json_t *kernel = json_object();
    json_array_append_new(kernels, kernel);
    return kernel;
}

void trace_sum_kernels(const Trace *trace, int index, json_t *kernels) {
    for (int rank = 0; rank < trace->ranks; rank++) {
        json_t *events = trace_kernel_events(trace, rank, index);
        for (size_t i = 0; i < json_array_size(events); i++) {
            json_t *event = json_array_get(events, i);
            json_t *kernel = kernel_named(kernels, json_object_get(event, "name"));
            add_numbers(kernel, event);
            json_object_del(kernel, "event");
            json_object_del(kernel, "case");
        }
        json_decref(events);
    }
}
