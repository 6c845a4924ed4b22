#include "rank/sim/runtime/arguments.h"

#include "rank/host/probe.h"
#include "rank/sim/checks/wording.h"

bool locate_argument(const char *argument, const void *pointer, size_t size, RegionSpan *span) {
    PointerInfo info = pointer_info(pointer);
    size_t offset = (uintptr_t)pointer - info.allocation.start,
           room = offset < info.allocation.size ? info.allocation.size - offset : 0;
    Region *region = memory_find((uintptr_t)pointer, current_device());
    *span = (RegionSpan){size ? region : NULL, (uint32_t)offset};
    if (!size || (info.is_live && size <= room)) return true;
    Finding finding = {.kind = KIND_INVALID_POINTER, .place = site_caller()};
    if (info.kind == MEMORY_PAGEABLE) {
        finding_say(finding.message,
                    pointer ? "%s is given host memory for %s" : "%s is given a null pointer for %s",
                    runtime_call(), argument);
        finding_say(
            finding.idea,
            "The library does its work on the GPU, so its arrays must be where a kernel could use them.");
        if (!pointer) relate_failed_allocation(&finding);
    } else if (!region || region->freed) {
        finding_say(finding.message, "%s is given memory that was freed for %s", runtime_call(), argument);
        finding_say(finding.idea, "Freeing memory ends its life for every copy of the pointer.");
    } else {
        finding.kind = KIND_OUT_OF_BOUNDS;
        finding_say(finding.message, "%s goes past the end of %s", runtime_call(), argument);
        finding_say(finding.detail, "its sizes need %s there, and %s has %s from that point",
                    counted(size, "byte").text, name_region(region).text, with_commas(room).text);
        finding_say(finding.idea, "The library cannot see how large an array is. It trusts its arguments, "
                                  "which count elements and not bytes.");
    }
    relate_allocation(&finding, info.allocation);
    probe_report(&finding);
    return false;
}

void refuse_freed(const Work *work, const Region *region) {
    if (!region || !region->freed) return;
    Finding finding = {.kind = KIND_INVALID_POINTER, .place = site_place(&work->site)};
    finding_say(finding.message, "%s uses memory that was freed before it ran", work->name);
    finding_say(finding.idea,
                "Queued work and graphs keep only the pointer. The memory must last until they have run.");
    relate_region(&finding, region);
    probe_fatal(&finding);
}

uint8_t *use_span(const Work *work, RegionSpan span, size_t size, bool writes) {
    if (!size) return NULL;
    refuse_freed(work, span.region);
    checks_use(work, span, (uint32_t)size, writes);
    uint8_t *bytes = span.region->bytes + span.offset;
    if (span.region->kind != MEMORY_DEVICE)
        stream_lend(work->ticket, &(LoanTerms){bytes, size, writes, BORROWER_GPU, work->name, work->site});
    return bytes;
}
