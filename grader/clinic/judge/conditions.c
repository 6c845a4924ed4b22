#include "clinic/judge/conditions.h"

#include "base/text.h"
#include "clinic/build/card.h"

#include <inttypes.h>
#include <string.h>

const Lab *lab_without_conditions(const Lab *lab) {
    Lab *plain = allocate(1, sizeof *plain);
    *plain = *lab;
    memset(&plain->cases, 0, sizeof plain->cases);
    for (size_t i = 0; i < lab->cases.count; i++) {
        LabCase one = lab->cases.items[i];
        one.settings.conditions = (Conditions){0};
        if (!settings_equal(&one.settings, &lab->cases.items[i].settings))
            one.name = format_text("%s (without its conditions)", one.name);
        if (one.settings.own_devices && one.ranks > card_survey().devices) {
            one.ranks = card_survey().devices;
            one.sharing = SHARING_UNJUDGED; /* it was sized for more ranks */
        }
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
    if (conditions->reversed_warps)
        finding_relate(finding, (Place){0},
                       "in this case a block's warps run from the last to the first, as they may on a GPU");
    if (!conditions->placed_ranks || lab_case->settings.own_devices) return;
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
