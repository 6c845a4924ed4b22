#include "judge/conditions.h"

#include "base/text.h"
#include "probe/failing_calls.h"

#include <string.h>

typedef enum { TAKES_NUMBER, TAKES_FLAG, TAKES_CALL, TAKES_NODES } SettingType;

/* All that a manifest may set. A real GPU has no conditions. */
static const struct {
    const char *key;
    SettingType type;
    json_int_t most;
    bool is_condition;
} settings[] = {
    {"device_memory", TAKES_NUMBER, INT64_MAX, true},
    {"devices", TAKES_NUMBER, 16, true},
    {"nodes", TAKES_NODES, 0, true},
    {"failing_call", TAKES_CALL, 0, true},
    {"failing_turn", TAKES_NUMBER, INT64_MAX, true},
    {"stall_steps", TAKES_NUMBER, INT64_MAX / 2, false},
    {"total_steps", TAKES_NUMBER, INT64_MAX / 2, false},
    {"profile", TAKES_FLAG, 0, false},
};

static const json_t *setting(const LabCase *lab_case, const char *key) {
    return json_object_get(lab_case->settings, key);
}

static json_int_t number(const LabCase *lab_case, const char *key) {
    return setting(lab_case, key) ? json_integer_value(setting(lab_case, key)) : 1;
}

static int node_of(const LabCase *lab_case, int rank) {
    return (int)json_integer_value(json_array_get(setting(lab_case, "nodes"), (size_t)rank));
}

static bool places_every_rank(const json_t *nodes, int ranks) {
    for (size_t rank = 0; rank < json_array_size(nodes); rank++) {
        const json_t *node = json_array_get(nodes, rank);
        if (!json_is_integer(node) || json_integer_value(node) < 0 || json_integer_value(node) >= ranks)
            return false;
    }
    return json_array_size(nodes) == (size_t)ranks;
}

static const char *failing_call_fault(const char *call) {
    const char *names = "";
    for (int i = 0; i < FAILING_CALLS; i++) {
        if (call && strcmp(call, failing_call_name(i)) == 0) return NULL;
        names = joined(names, ", ", failing_call_name(i));
    }
    return format_text("\"failing_call\" must be one of %s", names);
}

static const char *setting_fault(const LabCase *lab_case, const char *key, const json_t *value) {
    const char *keys = "";
    size_t row = 0;
    for (; row < COUNT_OF(settings) && strcmp(settings[row].key, key) != 0; row++)
        keys = joined(keys, ", ", settings[row].key);
    if (row == COUNT_OF(settings))
        return format_text("nothing reads the setting \"%s\". The settings are: %s", key, keys);
    switch (settings[row].type) {
    case TAKES_NUMBER:
        if (json_integer_value(value) < 1)
            return format_text("\"%s\" must be a whole number, at least 1, with no quotes or point", key);
        if (json_integer_value(value) <= settings[row].most) return NULL;
        return format_text("\"%s\" can be at most %lld", key, settings[row].most);
    case TAKES_FLAG:
        return json_is_boolean(value) ? NULL : format_text("\"%s\" must be true or false", key);
    case TAKES_CALL:
        return failing_call_fault(json_string_value(value));
    default:
        if (places_every_rank(value, lab_case->ranks)) return NULL;
        return format_text("\"nodes\" must list a node, from 0 to %d, for each rank", lab_case->ranks - 1);
    }
}

const char *conditions_fault(const LabCase *lab_case) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(lab_case->settings, key, value) {
        const char *fault = setting_fault(lab_case, key, value);
        if (fault) return fault;
    }
    bool lacks_call = setting(lab_case, "failing_turn") && !setting(lab_case, "failing_call");
    return lacks_call ? failing_call_fault(NULL) : NULL;
}

const Lab *lab_without_conditions(const Lab *lab) {
    Lab *plain = allocate(1, sizeof *plain);
    *plain = *lab;
    memset(&plain->cases, 0, sizeof plain->cases);
    for (size_t i = 0; i < lab->cases.count; i++) {
        LabCase one = lab->cases.items[i];
        one.settings = json_copy(one.settings);
        for (size_t row = 0; row < COUNT_OF(settings); row++)
            if (settings[row].is_condition) json_object_del(one.settings, settings[row].key);
        if (!json_equal(one.settings, lab->cases.items[i].settings))
            one.name = format_text("%s (without its conditions)", one.name);
        LIST_ADD(plain->cases, one);
    }
    return plain;
}

void conditions_relate(const LabCase *lab_case, Finding *finding) {
    if (setting(lab_case, "failing_call"))
        finding_relate(
            finding, (Place){0}, "this case makes call number %lld of %s, in any of its forms, fail",
            number(lab_case, "failing_turn"), json_string_value(setting(lab_case, "failing_call")));
    if (setting(lab_case, "device_memory"))
        finding_relate(finding, (Place){0}, "in this case a GPU has %lld bytes of memory",
                       number(lab_case, "device_memory"));
    if (number(lab_case, "devices") > 1)
        finding_relate(finding, (Place){0}, "in this case a node has %lld GPUs", number(lab_case, "devices"));
    if (!setting(lab_case, "nodes")) return;
    const char *nodes = "";
    for (int rank = 0; rank < lab_case->ranks; rank++)
        nodes = joined(nodes, ", ", format_text("%d", node_of(lab_case, rank)));
    finding_relate(finding, (Place){0}, "in this case the ranks, in order, are on the nodes %s", nodes);
}

static bool badly_used(Finding *finding, const char *how) {
    finding->kind = KIND_METHOD;
    finding_say(finding->message, "the answer is right, but %s", how);
    finding_say(finding->idea,
                "Each node numbers its own GPUs from 0. A job is only as fast as it can be when the "
                "ranks of each node deal those GPUs out among themselves.");
    return false;
}

static bool node_well_used(const Trace *trace, int index, const LabCase *lab_case, int node,
                           Finding *finding) {
    int devices = (int)number(lab_case, "devices"), ranks_here = 0;
    for (int rank = 0; rank < trace->ranks; rank++) ranks_here += node_of(lab_case, rank) == node;
    for (int device = 0; device < devices && ranks_here > 0; device++) {
        int user = -1;
        for (int rank = 0; rank < trace->ranks; rank++) {
            if (node_of(lab_case, rank) != node || !trace_used_device(trace, rank, index, device)) continue;
            if (user >= 0 && ranks_here <= devices) {
                finding_say(finding->detail, "ranks %d and %d both ran kernels on GPU %d of node %d", user,
                            rank, device, node);
                return badly_used(finding, "two ranks share a GPU when each could have its own");
            }
            user = rank;
        }
        if (user >= 0) continue;
        finding_say(finding->detail, "no kernel ran on GPU %d of node %d", device, node);
        return badly_used(finding, "a GPU was left idle");
    }
    return true;
}

bool devices_well_used(const Trace *trace, int index, const LabCase *lab_case, Finding *finding) {
    if (lab_case->kernel_bytes == 0 || number(lab_case, "devices") == 1) return true;
    for (int node = 0; node < trace->ranks; node++)
        if (!node_well_used(trace, index, lab_case, node, finding)) return false;
    return true;
}
