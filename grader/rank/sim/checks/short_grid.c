#include "rank/sim/checks/short_grid.h"

#include "rank/host/probe.h"
#include "rank/sim/checks/history.h"
#include "rank/sim/checks/wording.h"

#include <stdlib.h>
#include <string.h>

/* A stencil may well leave a boundary alone. */
enum { FEWEST_LEFT_OUT = 3 };

/* A launch with an argument that is a little more than its threads, and the first array of that length that
 * it writes. */
typedef struct ShortGrid {
    uint64_t threads, elements;
    Region *region;
    uint32_t end; /* of its stores */
} ShortGrid;

void short_grid_launch_begin(Launch *launch) {
    const LaunchPlan *plan = &launch->plan;
    uint64_t threads = (uint64_t)plan->grid.x * plan->block.x;
    if (threads != shape_size(plan->grid) * shape_size(plan->block)) return;
    for (uint32_t at = 0, count; at + sizeof count <= launch->parameters.size; at += sizeof count) {
        memcpy(&count, launch->parameters.bytes + at, sizeof count);
        if (count < threads + FEWEST_LEFT_OUT || count >= threads + plan->block.x) continue;
        launch->notes.short_grid = allocate(1, sizeof(ShortGrid));
        *launch->notes.short_grid = (ShortGrid){.threads = threads, .elements = count};
        return;
    }
}

void short_grid_note_store(const Access *access) {
    ShortGrid *grid = access->launch->notes.short_grid;
    if (!grid->region && access->region->size == grid->elements * access->size) grid->region = access->region;
    if (access->region == grid->region && access->highest + access->size > grid->end)
        grid->end = access->highest + access->size;
}

void short_grid_launch_end(Launch *launch) {
    ShortGrid *grid = launch->notes.short_grid;
    if (grid && grid->region && grid->end == grid->threads * (grid->region->size / grid->elements))
        region_history(grid->region)->shortfall =
            (Shortfall){launch->plan, grid->elements, grid->end, grid->region->version};
    free(grid);
}

void short_grid_check_download(RegionSpan from, uint32_t size) {
    const Region *region = from.region;
    if (!region->notes.history || from.offset + size != region->size) return;
    Shortfall *shortfall = &region_history(region)->shortfall;
    if (!shortfall->elements || shortfall->version != region->version ||
        first_unwritten_byte((RegionSpan){from.region, shortfall->end}, region->size - shortfall->end) >= 0)
        return;
    const LaunchPlan *plan = &shortfall->plan;
    Finding warning = {.place = site_place(&plan->site)};
    finding_say(warning.message, "the grid has fewer threads than the array has elements");
    finding_say(warning.detail, "%s of %s left the last %s of %s unchanged",
                counted(plan->grid.x, "block").text, counted(plan->block.x, "thread").text,
                counted(shortfall->elements - (uint64_t)plan->grid.x * plan->block.x, "element").text,
                name_region(region).text);
    finding_say(warning.idea, "Integer division rounds down. For n elements, a launch needs "
                              "(n + threads - 1) / threads blocks.");
    probe_warn(&warning);
    shortfall->elements = 0;
}
