#include "base/finding.h"

#include "base/fields.h"
#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const kind_names[KIND_COUNT] = {
    [KIND_BUILD_ERROR] = "build-error",
    [KIND_OUT_OF_BOUNDS] = "out-of-bounds",
    [KIND_INVALID_POINTER] = "invalid-pointer",
    [KIND_UNINITIALIZED] = "uninitialized",
    [KIND_RACE] = "race",
    [KIND_DIVERGENT_SYNC] = "divergent-sync",
    [KIND_INVALID_LAUNCH] = "invalid-launch",
    [KIND_CUDA_ERROR] = "cuda-error",
    [KIND_UNDEFINED_BEHAVIOR] = "undefined-behavior",
    [KIND_LEAK] = "leak",
    [KIND_DEADLOCK] = "deadlock",
    [KIND_COLLECTIVE_MISMATCH] = "collective-mismatch",
    [KIND_TYPE_MISMATCH] = "type-mismatch",
    [KIND_UNRECEIVED_MESSAGE] = "unreceived-message",
    [KIND_BUFFER_IN_USE] = "buffer-in-use",
    [KIND_CRASH] = "crash",
    [KIND_TIMEOUT] = "timeout",
    [KIND_WRONG_ANSWER] = "wrong-answer",
    [KIND_METHOD] = "method",
    [KIND_OVER_BUDGET] = "over-budget",
    [KIND_MPI_ERROR] = "mpi-error",
    [KIND_CHECKS_OFF] = "checks-off",
    [KIND_COMPILER_WARNING] = "compiler-warning",
    [KIND_LIKELY_MISTAKE] = "likely-mistake",
};

const char *finding_kind_name(FindingKind kind) { return kind_names[kind]; }

bool finding_kind_named(const char *name, FindingKind *kind) {
    for (*kind = 0; *kind < KIND_COUNT; (*kind)++)
        if (strcmp(name, kind_names[*kind]) == 0) return true;
    return false;
}

bool place_same_line(Place a, Place b) {
    return a.line == b.line && (a.file && b.file ? strcmp(a.file, b.file) == 0 : a.file == b.file);
}

void finding_say(char field[static FINDING_TEXT], const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(field, FINDING_TEXT, format, arguments);
    va_end(arguments);
}

void finding_relate(Finding *finding, Place place, const char *format, ...) {
    if (finding->related_count == FINDING_MOST_RELATED) return;
    Related *related = &finding->related[finding->related_count++];
    related->place = place;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(related->note, FINDING_TEXT, format, arguments);
    va_end(arguments);
}

void finding_add_thread(Finding *finding, GpuThread thread) {
    if (finding->thread_count < FINDING_MOST_THREADS) finding->threads[finding->thread_count++] = thread;
}

void finding_copy_notes(Finding *finding, const Finding *from) {
    for (int i = 0; i < from->related_count; i++)
        finding_relate(finding, from->related[i].place, "%s", from->related[i].note);
}

bool findings_alike(const Finding *a, const Finding *b) {
    return a->kind == b->kind && place_same_line(a->place, b->place);
}

json_t *place_to_json(Place place) {
    return json_pack("{so? si si}", "file", place.file ? json_lenient_string(place.file) : NULL, "line",
                     place.line, "column", place.column);
}

json_t *gpu_threads_to_json(const GpuThread *threads, int count) {
    json_t *list = json_array();
    for (const GpuThread *one = threads; one < threads + count; one++)
        json_array_append_new(list,
                              json_pack("{si sI si si so* sb}", "launch", one->launch, "block",
                                        (json_int_t)one->block, "thread", one->thread, "line", one->line,
                                        "offset", one->offset == NO_OFFSET ? NULL : json_integer(one->offset),
                                        "writes", one->writes));
    return list;
}

int gpu_threads_from_json(const json_t *json, GpuThread threads[static FINDING_MOST_THREADS]) {
    int count = 0;
    for (const json_t *one; count < FINDING_MOST_THREADS && (one = json_array_get(json, (size_t)count));
         count++) {
        const json_t *offset = json_object_get(one, "offset");
        threads[count] = (GpuThread){int_at(one, "launch"),
                                     (int64_t)count_at(one, "block"),
                                     int_at(one, "thread"),
                                     int_at(one, "line"),
                                     offset ? json_integer_value(offset) : NO_OFFSET,
                                     flag_at(one, "writes")};
    }
    return count;
}

json_t *finding_to_json(const Finding *finding) {
    json_t *related = json_array();
    for (int i = 0; i < finding->related_count; i++) {
        json_t *item = place_to_json(finding->related[i].place);
        json_object_set_new(item, "note", json_lenient_string(finding->related[i].note));
        json_array_append_new(related, item);
    }
    json_t *json = json_pack("{ss}", "kind", kind_names[finding->kind]);
    json_object_update_new(json, place_to_json(finding->place));
    json_object_update_new(json, json_pack("{so so so so}", "message", json_lenient_string(finding->message),
                                           "detail", json_lenient_string(finding->detail), "idea",
                                           json_lenient_string(finding->idea), "related", related));
    if (finding->picture.kind != PICTURE_NONE)
        json_object_set_new(json, "picture", picture_to_json(&finding->picture));
    if (finding->thread_count)
        json_object_set_new(json, "threads", gpu_threads_to_json(finding->threads, finding->thread_count));
    return json;
}

Place place_from_json(const json_t *json) {
    return (Place){json_string_value(json_object_get(json, "file")), int_at(json, "line"),
                   int_at(json, "column")};
}

bool finding_from_json(json_t *json, Finding *finding) {
    const char *kind = NULL, *message = NULL, *detail = "", *idea = "";
    json_t *related = NULL;
    if (json_unpack(json, "{ss ss s?s s?s s?o}", "kind", &kind, "message", &message, "detail", &detail,
                    "idea", &idea, "related", &related) != 0)
        return false;
    *finding = (Finding){.place = place_from_json(json),
                         .picture = picture_from_json(json_object_get(json, "picture"))};
    finding->thread_count = gpu_threads_from_json(json_object_get(json, "threads"), finding->threads);
    finding_say(finding->message, "%s", message);
    finding_say(finding->detail, "%s", detail);
    finding_say(finding->idea, "%s", idea);
    for (size_t i = 0; i < json_array_size(related); i++) {
        const json_t *item = json_array_get(related, i);
        const char *note = json_string_value(json_object_get(item, "note"));
        finding_relate(finding, place_from_json(item), "%s", note ? note : "");
    }
    return finding_kind_named(kind, &finding->kind);
}
