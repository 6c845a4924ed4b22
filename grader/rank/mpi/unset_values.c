#include "rank/mpi/unset_values.h"

#include "rank/host/shadow.h"
#include "rank/host/unset.h"
#include "rank/host/unwritten.h"

/* Among more numbers than this, some would come near the pattern by chance. */
enum { FEW_VALUES = 64 };

static void report(const Call *call, const Buffer *buffer, const char *value, int64_t index,
                   Oddness oddness) {
    Finding finding = call_finding(call, KIND_UNINITIALIZED, "");
    finding_say(finding.message, "%s is given a value that was never set", call->name);
    HostObject object = shadow_object((uintptr_t)value, &finding);
    const char *name = object.name[0] ? object.name : "its send buffer";
    if (buffer->count == 1)
        finding_say(finding.detail, "on rank %d, %s holds garbage", world_rank, name);
    else
        finding_say(finding.detail, "on rank %d, element %d of what is sent from %s holds garbage",
                    world_rank, (int)index, name);
    unwritten_relate(value, &finding);
    report_unset(&finding, oddness);
}

void check_reduced_values(const Call *call, const Buffer *buffer, bool sums) {
    const Basic *basic = buffer->layout->blocks.count ? buffer->layout->blocks.items[0].basic : NULL;
    if (!basic || buffer->layout->opaque || buffer->layout->blocks.items[0].offset ||
        basic->family > FAMILY_FLOATING)
        return;
    bool floating = basic->family == FAMILY_FLOATING,
         may_be_computed = buffer->count <= FEW_VALUES && (sums || !floating);
    for (int64_t i = 0; i < buffer->count; i++) {
        const char *value = (const char *)buffer->base + i * buffer->layout->extent;
        Oddness oddness = value_oddness(value, (size_t)basic->size, floating, may_be_computed);
        if (oddness == VALUE_ORDINARY) continue;
        report(call, buffer, value, i, oddness);
        return;
    }
}
