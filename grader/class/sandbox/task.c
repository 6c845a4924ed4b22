#include "class/sandbox/task.h"

#include "base/fields.h"
#include "base/text.h"

static const char *const ending_names[] = {
    [ENDED_IN_FAULT] = "not graded", [ENDED_STOPPED] = "stopped", [ENDED_GRADED] = "graded"};

static const char *text_or_null(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

const char *order_to_text(const Order *order) {
    const Task *task = &order->task;
    return json_dumps(json_pack("{si ss* ss* ss* sb si ss sI si sb}", "task", (int)task->kind, "lab",
                                task->lab, "source", task->source, "cache", task->cache, "tune", task->tune,
                                "stop_after", task->stop_after, "backend", backend_name(order->backend),
                                "seed", (json_int_t)order->seed, "compile_seconds", order->compile_seconds,
                                "own_disk", order->has_own_disk),
                      0);
}

Order order_from_text(const char *text) {
    const json_t *json = json_loads(text, 0, NULL);
    return (Order){.task = {.kind = (TaskKind)int_at(json, "task"),
                            .lab = text_at(json, "lab"),
                            .source = text_at(json, "source"),
                            .cache = text_at(json, "cache"),
                            .tune = flag_at(json, "tune"),
                            .stop_after = int_at(json, "stop_after")},
                   .backend = backend_named(text_at(json, "backend")),
                   .seed = (uint32_t)count_at(json, "seed"),
                   .compile_seconds = int_at(json, "compile_seconds"),
                   .has_own_disk = flag_at(json, "own_disk")};
}

const char *ending_name(EndingKind kind) { return ending_names[kind]; }

json_t *ending_to_json(const Ending *ending) {
    return json_pack("{ss ss* sO* ss*}", "outcome", ending_name(ending->kind), "why", ending->why, "report",
                     ending->report, "page", ending->page);
}

Ending ending_from_json(json_t *json) {
    Ending ending = {.why = text_or_null(json, "why"),
                     .report = json_object_get(json, "report"),
                     .page = text_or_null(json, "page")};
    for (EndingKind kind = 0; kind < COUNT_OF(ending_names); kind++)
        if (same_text(text_at(json, "outcome"), ending_names[kind])) ending.kind = kind;
    return ending;
}
