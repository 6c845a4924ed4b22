#include "rank/mpi/unset_values.h"

#include "rank/host/loan.h"
#include "rank/host/shadow.h"
#include "rank/host/unset.h"
#include "rank/host/unwritten.h"

#include <sys/mman.h>
#include <unistd.h>

/* Among more numbers than this, some would come near the pattern by chance. */
enum { FEW_VALUES = 64 };

static void report(const Call *call, const Buffer *buffer, const char *value, int64_t index,
                   Oddness oddness) {
    Finding finding = call_finding(call, KIND_UNINITIALIZED, "");
    finding_say(finding.message, "%s is given a value that was never set", call->name);
    HostObject object = buffer->device_allocation ? (HostObject){.name = "device memory"}
                                                  : shadow_object((uintptr_t)value, &finding);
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

static void describe_off_root(const Unwritten *unwritten, size_t offset, Finding *finding) {
    (void)offset;
    finding_say(finding->message, "the result of a reduction is used on a rank that does not have it");
    finding_say(finding->detail, "rank %d is not the root, and reads garbage here", world_rank);
    finding_relate(finding, site_place(&unwritten->copied_at), "this call gave the result to the root alone");
    finding_say(finding->idea, "MPI_Reduce leaves the other ranks' receive buffers as they were. "
                               "MPI_Allreduce gives the result to all.");
}

/* Off the root the pointer need not even be valid. Many right programs compute with the garbage and never use
 * that. */
void watch_result_off_root(const Call *call, const void *result, size_t size) {
    unsigned char resident = 0;
    uintptr_t page = (uintptr_t)getpagesize();
    Finding unused = {0};
    if (size < sizeof(int) || pointer_info(result).kind != MEMORY_PAGEABLE ||
        mincore((void *)((uintptr_t)result / page * page), 1, &resident) != 0 ||
        host_bytes_valid(result, size, &unused) < size)
        return;
    if (unset_run_from(result, size, 0, UNSET_LOCAL_WORD).size +
            unset_run_from(result, size, 0, UNSET_MEMORY_WORD).size <
        size)
        return;
    unset_fill((void *)result, size);
    unwritten_watch(&(Unwritten){.start = result,
                                 .size = size,
                                 .may_be_harmless = true,
                                 .copied_at = call->site,
                                 .describe = describe_off_root});
}
