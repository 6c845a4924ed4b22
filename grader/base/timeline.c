#include "base/timeline.h"

#include "base/fields.h"
#include "base/text.h"

static const struct {
    const char *name, *words;
} bounds[BOUNDS] = {
    [BOUND_LAUNCH] = {"launch", "the cost of a launch: it has too little to do"},
    [BOUND_FEW_WARPS] = {"few-warps", "waiting, with too few warps to take turns: launch more threads"},
    [BOUND_LATENCY] = {"latency", "waiting for loads and barriers: let each thread start more loads at once"},
    [BOUND_BLOCKS] = {"blocks", "starting blocks: give each block more to do"},
    [BOUND_ISSUE] = {"instructions", "the rate of instructions"},
    [BOUND_DOUBLES] = {"doubles", "arithmetic on doubles"},
    [BOUND_SPECIALS] = {"special-functions", "divisions, roots, conversions and other special functions"},
    [BOUND_TENSORS] = {"tensor-cores", "the tensor cores"},
    [BOUND_L1] = {"l1", "shared memory and the L1 cache: their accesses, bank conflicts or atomics"},
    [BOUND_CONSTANTS] = {"constants", "constant memory, which serves a warp one address at a time"},
    [BOUND_LOCALS] = {"locals",
                      "stores to a thread's own array: with constant indices it stays in registers"},
    [BOUND_L2] = {"l2", "traffic to the L2 cache"},
    [BOUND_MEMORY] = {"memory", "the bandwidth of device memory"},
    [BOUND_ATOMICS] = {"atomics", "atomic operations that take turns"},
    [BOUND_BUS] = {"bus", "reaching host memory across the bus"},
    [BOUND_PEER] = {"peer", "reaching another GPU's memory"},
    [BOUND_MANAGED] = {"managed", "fetching managed memory at its first touch: prefetch it"}};

const char *bound_name(Bound bound) { return bounds[bound].name; }
const char *bound_words(Bound bound) { return bounds[bound].words; }

Bound bound_named(const char *name) {
    Bound bound = BOUNDS - 1;
    while (bound > 0 && !same_text(bounds[bound].name, name)) bound--;
    return bound;
}

const char *span_kind_name(SpanKind kind) {
    static const char *const names[SPAN_KINDS] = {"host", "wait", "mpi", "kernel", "copy", "nccl"};
    return names[kind];
}

json_t *span_to_json(const TimeSpan *span) {
    json_t *json = place_to_json(span->place);
    json_object_update_new(json, json_pack("{ss so si si sf sf si sb sf}", "kind", span_kind_name(span->kind),
                                           "name", json_lenient_string(span->name), "device", span->device,
                                           "stream", span->stream, "start", span->start, "end", span->end,
                                           "cause_rank", span->cause.rank, "cause_on_gpu", span->cause.on_gpu,
                                           "cause_at", span->cause.at));
    return json;
}

TimeSpan span_from_json(json_t *json) {
    SpanKind kind = SPAN_KINDS - 1;
    while (kind > 0 && !same_text(span_kind_name(kind), text_at(json, "kind"))) kind--;
    return (TimeSpan){
        kind,
        text_at(json, "name"),
        place_from_json(json),
        int_at(json, "device"),
        int_at(json, "stream"),
        number_at(json, "start"),
        number_at(json, "end"),
        {int_at(json, "cause_rank"), flag_at(json, "cause_on_gpu"), number_at(json, "cause_at")}};
}

json_t *elapsed_to_json(const Elapsed *elapsed) {
    return json_pack("{sf sf sf}", "total_ms", elapsed->total, "communication_ms", elapsed->communication,
                     "kernels_ms", elapsed->kernels);
}

Elapsed elapsed_from_json(const json_t *json) {
    return (Elapsed){number_at(json, "total_ms"), number_at(json, "communication_ms"),
                     number_at(json, "kernels_ms")};
}

Phrase time_phrase(double milliseconds) {
    const char *unit = milliseconds < 1 ? "us" : milliseconds < 1000 ? "ms" : "s";
    double number = milliseconds < 1      ? milliseconds * 1000
                    : milliseconds < 1000 ? milliseconds
                                          : milliseconds / 1000;
    return phrase("%.*f %s", number < 10 ? 2 : number < 100, number, unit);
}
