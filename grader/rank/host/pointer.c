#include "rank/host/pointer.h"

#include "base/phrase.h"

void relate_allocation(Finding *finding, Allocation allocation) {
    if (allocation.freed_at) finding_relate(finding, site_place(allocation.freed_at), "it was freed here");
    if (allocation.allocated_at)
        finding_relate(finding, site_place(allocation.allocated_at), "%s gave %s here", allocation.allocator,
                       counted(allocation.size, "byte").text);
}

bool relate_if_on_device(const void *pointer, Finding *finding) {
    PointerInfo info = pointer_info(pointer);
    if (info.kind == MEMORY_DEVICE) relate_allocation(finding, info.allocation);
    return info.kind == MEMORY_DEVICE;
}
