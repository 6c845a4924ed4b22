#include "rank/host/pointer.h"

#include "base/phrase.h"

void relate_allocation(Finding *finding, Allocation allocation) {
    if (allocation.freed_at) finding_relate(finding, site_place(allocation.freed_at), "it was freed here");
    if (allocation.allocated_at)
        finding_relate(finding, site_place(allocation.allocated_at), "%s gave %s here", allocation.allocator,
                       counted(allocation.size, "byte").text);
}
