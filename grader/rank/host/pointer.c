#include "rank/host/pointer.h"

#include "base/phrase.h"
#include "rank/host/probe.h"
#include "rank/host/source_names.h"

void relate_allocation(Finding *finding, Allocation allocation) {
    if (allocation.freed_at) finding_relate(finding, site_place(allocation.freed_at), "it was freed here");
    if (!allocation.allocated_at) return;
    Place place = site_place(allocation.allocated_at), caller;
    name_allocated_at(allocation.allocated_at, &caller);
    bool through_helper = file_owner(caller.file) == OWNER_STUDENT && !place_same_line(caller, place);
    finding_relate(finding, through_helper ? caller : place, "%s gave %s %s", allocation.allocator,
                   counted(allocation.size, "byte").text, through_helper ? "for this call" : "here");
}

static Related failure;

void note_failed_allocation(Place place, const char *allocator, size_t size, const char *why) {
    failure.place = place;
    finding_say(failure.note, "%s could not give %s here, and gave a null pointer: %s", allocator,
                counted(size, "byte").text, why);
}

bool relate_failed_allocation(Finding *finding) {
    if (failure.note[0]) finding_relate(finding, failure.place, "%s", failure.note);
    return failure.note[0];
}

static void begin_case(void) { failure.note[0] = '\0'; }

__attribute__((constructor)) static void listen_to_probe(void) { probe_listen(PROBE_CASE_BEGIN, begin_case); }
