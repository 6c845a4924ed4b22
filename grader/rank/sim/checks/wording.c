#include "rank/sim/checks/wording.h"

#include "base/phrase.h"
#include "base/text.h"
#include "rank/host/source_names.h"
#include "rank/queue/names.h"
#include "rank/sim/checks/checks.h"
#include "rank/sim/checks/history.h"

#include <inttypes.h>
#include <stdarg.h>

static void consider(const Instruction *instruction, Place *best, Owner *owner) {
    const PtxModule *module = instruction->function->module->ptx;
    for (const PtxLocation *at = instruction->ptx->location; at; at = at->inlined_at) {
        const char *file = ptx_file_path(module, at->file);
        if (!file || !at->line || file_owner(file) <= *owner) continue;
        *best = (Place){file, (int)at->line, (int)at->column};
        *owner = file_owner(file);
    }
}

Place place_of(const Instruction *instruction, const Frame *frame, const LaunchPlan *plan) {
    Place best = {0};
    Owner owner = OWNER_SYSTEM;
    if (instruction) consider(instruction, &best, &owner);
    for (; frame && frame->call; frame = frame->parent) consider(frame->call, &best, &owner);
    return best.file ? best : site_place(&plan->site);
}

Place place_of_path(const Path *path) { return place_of(path->next, path->frame, &path->warp->launch->plan); }

static Phrase name_position(Shape shape, uint64_t index) {
    Shape at = shape_position(shape, index);
    if (shape.z > 1) return phrase("(%u, %u, %u)", at.x, at.y, at.z);
    return shape.y > 1 ? phrase("(%u, %u)", at.x, at.y) : phrase("%u", at.x);
}

Phrase name_thread(const LaunchPlan *plan, uint64_t block, uint32_t thread) {
    return phrase("thread %s of block %s", name_position(plan->block, thread).text,
                  name_position(plan->grid, block).text);
}

Phrase name_lane(const Warp *warp, unsigned lane) {
    return name_thread(&warp->launch->plan, warp->block->index, warp->index * LANES + lane);
}

const char *name_space(const Region *region) {
    static const char *const names[] = {[PTX_GLOBAL] = "device memory",
                                        [PTX_CONSTANT] = "constant memory",
                                        [PTX_SHARED] = "shared memory",
                                        [PTX_LOCAL] = "local memory",
                                        [PTX_PARAMETER] = "local memory"};
    if (region->kind == MEMORY_DEVICE) return names[region->space];
    return region->kind == MEMORY_MANAGED ? "managed memory" : "pinned host memory";
}

const char *source_name(const Region *region) {
    if (region->variable) return plain_name(region->variable->name);
    if (!region->allocated_at) return "";
    RegionHistory *history = region_history(region);
    if (!history->is_named) history->name = name_allocated_at(region->allocated_at, &(Place){0});
    history->is_named = true;
    return history->name.text;
}

GpuThread gpu_thread(const Path *path, unsigned lane, int64_t offset) {
    const Warp *warp = path->warp;
    return (GpuThread){warp->launch->plan.number,
                       (int64_t)warp->block->index,
                       (int)(warp->index * LANES + lane),
                       place_of_path(path).line,
                       offset,
                       false};
}

void relate_caller(Finding *finding, const Path *path) {
    const PtxModule *module = path->next->function->module->ptx;
    for (const PtxLocation *at = path->next->ptx->location; at && finding->place.file; at = at->inlined_at) {
        const char *file = ptx_file_path(module, at->file);
        if (file_owner(file) != OWNER_STUDENT || same_text(file, finding->place.file)) continue;
        finding_relate(finding, (Place){file, (int)at->line, (int)at->column}, "called from here");
        return;
    }
}

Phrase name_region(const Region *region) {
    Phrase size = counted(region->size, "byte");
    if (*source_name(region)) return phrase("'%s' (%s)", source_name(region), size.text);
    if (region->space == PTX_SHARED) return phrase("the extern __shared__ array (%s)", size.text);
    if (region->space == PTX_LOCAL) return phrase("its local arrays (%s)", size.text);
    if (region->space == PTX_PARAMETER) return phrase("the function's arguments (%s)", size.text);
    return phrase("an allocation of %s", size.text);
}

Phrase name_element(const Region *region, int64_t offset, uint32_t size) {
    if (offset == 0 && size == region->size && region->variable)
        return phrase("'%s'", plain_name(region->variable->name));
    if (offset % size) return phrase("byte %" PRId64 " of %s", offset, name_region(region).text);
    return phrase("element %" PRId64 " of %s", offset / size, name_region(region).text);
}

void relate_region(Finding *finding, const Region *region) {
    relate_allocation(finding, region_allocation(region));
}
