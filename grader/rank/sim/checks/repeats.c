#include "rank/sim/checks/repeats.h"

#include "rank/host/probe.h"
#include "rank/sim/checks/wording.h"

#include <stdlib.h>

/* A few results may well be stored by every thread. */
enum { FEWEST_ELEMENTS = 8 };

/* What the launch's first warp to make such a store went on to store in that array. */
typedef struct Repeats {
    const Region *region;
    const Warp *warp;
    uint64_t block;
    Place place;
    uint32_t first, furthest, elements;
    bool by_whole_warp, by_another_warp;
} Repeats;

void repeats_note_store(const Access *access) {
    const Warp *warp = access->path->warp;
    Repeats *repeats = access->launch->notes.repeats;
    if (!repeats) {
        repeats = access->launch->notes.repeats = allocate(1, sizeof *repeats);
        *repeats = (Repeats){access->region,
                             warp,
                             warp->block->index,
                             place_of_path(access->path),
                             access->lowest,
                             access->lowest,
                             1,
                             access->lanes == warp->present,
                             false};
    }
    if (access->region != repeats->region) return;
    if (warp != repeats->warp || warp->block->index != repeats->block) {
        repeats->by_another_warp |= access->lowest == repeats->first;
    } else if (access->lowest > repeats->furthest) {
        repeats->furthest = access->lowest;
        repeats->elements++;
    }
}

void repeats_launch_end(Launch *launch) {
    Repeats *repeats = launch->notes.repeats;
    uint64_t threads = shape_size(launch->plan.grid) * shape_size(launch->plan.block);
    bool one_warp = shape_size(launch->plan.grid) == 1 && threads <= LANES;
    if (repeats && repeats->elements >= FEWEST_ELEMENTS && repeats->by_whole_warp && threads > 1 &&
        (one_warp || repeats->by_another_warp)) {
        Finding warning = {.place = repeats->place};
        finding_say(warning.message, "every thread does the whole job");
        finding_say(warning.detail, "each thread wrote the same %s of %s",
                    counted(repeats->elements, "element").text, name_region(repeats->region).text);
        finding_relate(&warning, site_place(&launch->plan.site), "launched here, with %s",
                       counted(threads, "thread").text);
        finding_say(warning.idea, "Every thread runs the whole kernel. To share the work, each must choose "
                                  "its own elements, by its threadIdx and blockIdx.");
        probe_warn(&warning);
    }
    free(repeats);
}
