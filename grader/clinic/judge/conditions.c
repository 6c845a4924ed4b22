#include "clinic/judge/conditions.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>

typedef enum { TAKES_NUMBER, TAKES_FLAG, TAKES_CALL, TAKES_NODES } SettingType;

/* All that a manifest may set. */
static const struct {
    const char *key;
    SettingType type;
    size_t offset; /* of a number or a flag */
    json_int_t most;
} known_settings[] = {
    {"device_memory", TAKES_NUMBER, offsetof(Settings, conditions.device_memory), INT64_MAX},
    {"devices", TAKES_NUMBER, offsetof(Settings, conditions.devices), 16},
    {"nodes", TAKES_NODES, 0, 0},
    {"failing_call", TAKES_CALL, 0, 0},
    {"failing_turn", TAKES_NUMBER, offsetof(Settings, conditions.failing_turn), INT64_MAX},
    {"stall_steps", TAKES_NUMBER, offsetof(Settings, stall_steps), INT64_MAX / 2},
    {"total_steps", TAKES_NUMBER, offsetof(Settings, total_steps), INT64_MAX / 2},
    {"profile", TAKES_FLAG, offsetof(Settings, profile), 0},
};

static const char *read_nodes(const json_t *nodes, int ranks, Conditions *conditions) {
    bool fit = json_array_size(nodes) == (size_t)ranks;
    for (int rank = 0; fit && rank < ranks; rank++) {
        const json_t *node = json_array_get(nodes, (size_t)rank);
        fit = json_is_integer(node) && json_integer_value(node) >= 0 && json_integer_value(node) < ranks;
        conditions->nodes[rank] = (int)json_integer_value(node);
    }
    conditions->placed_ranks = ranks;
    return fit ? NULL : format_text("\"nodes\" must list a node, from 0 to %d, for each rank", ranks - 1);
}

static const char *read_failing_call(const char *name, Conditions *conditions) {
    const char *names = "";
    for (FailingCall call = FAILING_NONE + 1; call < FAILING_CALLS; call++) {
        if (same_text(name, failing_call_name(call))) conditions->failing_call = call;
        names = joined(names, ", ", failing_call_name(call));
    }
    return conditions->failing_call ? NULL : format_text("\"failing_call\" must be one of %s", names);
}

static const char *read_setting(const char *key, const json_t *value, LabCase *lab_case) {
    const char *keys = "";
    size_t row = 0;
    for (; row < COUNT_OF(known_settings) && strcmp(known_settings[row].key, key) != 0; row++)
        keys = joined(keys, ", ", known_settings[row].key);
    if (row == COUNT_OF(known_settings))
        return format_text("nothing reads the setting \"%s\". The settings are: %s", key, keys);
    void *field = (char *)&lab_case->settings + known_settings[row].offset;
    switch (known_settings[row].type) {
    case TAKES_NUMBER:
        *(int64_t *)field = json_integer_value(value);
        if (json_integer_value(value) < 1)
            return format_text("\"%s\" must be a whole number, at least 1, with no quotes or point", key);
        if (json_integer_value(value) <= known_settings[row].most) return NULL;
        return format_text("\"%s\" can be at most %lld", key, known_settings[row].most);
    case TAKES_FLAG:
        *(bool *)field = json_is_true(value);
        return json_is_boolean(value) ? NULL : format_text("\"%s\" must be true or false", key);
    case TAKES_CALL:
        return read_failing_call(json_string_value(value), &lab_case->settings.conditions);
    default:
        return read_nodes(value, lab_case->ranks, &lab_case->settings.conditions);
    }
}

const char *read_case_settings(json_t *settings, LabCase *lab_case) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(settings, key, value) {
        const char *fault = read_setting(key, value, lab_case);
        if (fault) return fault;
    }
    Conditions *conditions = &lab_case->settings.conditions;
    return conditions->failing_turn ? read_failing_call(NULL, conditions) : NULL;
}

const Lab *lab_without_conditions(const Lab *lab) {
    Lab *plain = allocate(1, sizeof *plain);
    *plain = *lab;
    memset(&plain->cases, 0, sizeof plain->cases);
    for (size_t i = 0; i < lab->cases.count; i++) {
        LabCase one = lab->cases.items[i];
        one.settings.conditions = (Conditions){0};
        if (!settings_equal(&one.settings, &lab->cases.items[i].settings))
            one.name = format_text("%s (without its conditions)", one.name);
        LIST_ADD(plain->cases, one);
    }
    return plain;
}

void conditions_relate(const LabCase *lab_case, Finding *finding) {
    const Conditions *conditions = &lab_case->settings.conditions;
    if (conditions->failing_call)
        finding_relate(finding, (Place){0},
                       "this case makes call number %" PRId64 " of %s, in any of its forms, fail",
                       conditions_failing_turn(conditions), failing_call_name(conditions->failing_call));
    if (conditions->device_memory)
        finding_relate(finding, (Place){0}, "in this case a GPU has %" PRId64 " bytes of memory",
                       conditions->device_memory);
    if (conditions->devices > 1)
        finding_relate(finding, (Place){0}, "in this case a node has %d GPUs",
                       conditions_devices(conditions));
    if (!conditions->placed_ranks) return;
    const char *nodes = "";
    for (int rank = 0; rank < conditions->placed_ranks; rank++)
        nodes = joined(nodes, ", ", format_text("%d", conditions->nodes[rank]));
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
    const Conditions *conditions = &lab_case->settings.conditions;
    int devices = conditions_devices(conditions), ranks_here = 0;
    for (int rank = 0; rank < trace->ranks; rank++) ranks_here += conditions->nodes[rank] == node;
    for (int device = 0; device < devices && ranks_here > 0; device++) {
        int user = -1;
        for (int rank = 0; rank < trace->ranks; rank++) {
            if (conditions->nodes[rank] != node || !trace_used_device(trace, rank, index, device)) continue;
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
    if (lab_case->kernel_bytes == 0 || lab_case->settings.conditions.devices <= 1) return true;
    for (int node = 0; node < trace->ranks; node++)
        if (!node_well_used(trace, index, lab_case, node, finding)) return false;
    return true;
}
