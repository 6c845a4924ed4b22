#include "rank/sim/checks/footprint.h"

#include "rank/host/loan.h"
#include "rank/sim/checks/byte_states.h"
#include "rank/sim/checks/checkers.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Hashing must stay far cheaper than simulating. */
enum {
    HASHED_BYTES_PER_STEP = 256,
    FEWEST_STEPS = 2000,
    MOST_KEPT_BYTES = 512 << 20,
    MOST_FOOTPRINTS = 4096
};

typedef struct {
    Region *region;
    uint64_t hash_before;
    uint32_t starts[2], ends[2]; /* of what was read, and of what was written */
    uint64_t stored_bytes;
    uint8_t *after; /* the written part, unless the launch left it as it was */
} Touched;

typedef struct Footprint {
    uint64_t sightings, steps, hashed_bytes;
    bool is_complete, is_spoiled;
    LIST(Touched) touched;
    KernelCosts costs_before, costs_after;
    KernelTime time;
} Footprint;

typedef struct ContentHash {
    uint64_t version, hash;
} ContentHash;

static Map footprints; /* by the hash of a launch's configuration and arguments */
static size_t kept_bytes;

/* Others write host memory and exported memory unseen. */
static uint64_t content_hash(Region *region) {
    ContentHash *known = region->notes.content_hash;
    if (known && known->version == region->version && region->kind == MEMORY_DEVICE && !region->is_exported)
        return known->hash;
    if (!known) known = region->notes.content_hash = allocate(1, sizeof *known);
    *known = (ContentHash){region->version, XXH3_64bits(region->bytes, region->size)};
    return known->hash;
}

static uint64_t key_of(const Launch *launch) {
    const LaunchPlan *plan = &launch->plan;
    const uint64_t setting[] = {(uintptr_t)plan->kernel,
                                plan->grid.x,
                                plan->grid.y,
                                plan->grid.z,
                                plan->block.x,
                                plan->block.y,
                                plan->block.z,
                                plan->dynamic_shared,
                                (uint64_t)launch->device,
                                launch->peers};
    return XXH3_64bits_withSeed(launch->parameters.bytes, launch->parameters.size,
                                XXH3_64bits(setting, sizeof setting)) >>
           1;
}

#define FOR_TOUCHED(one, footprint)                                                                          \
    for (Touched *one = (footprint)->touched.items;                                                          \
         one < (footprint)->touched.items + (footprint)->touched.count; one++)

static uint32_t written_size(const Touched *touched) {
    return touched->ends[true] ? touched->ends[true] - touched->starts[true] : 0;
}

static void forget(Footprint *footprint) {
    FOR_TOUCHED(touched, footprint) {
        if (touched->after) kept_bytes -= written_size(touched);
        free(touched->after);
    }
    footprint->touched.count = 0;
    footprint->hashed_bytes = 0;
    footprint->is_complete = footprint->is_spoiled = false;
}

static bool still_holds(const Footprint *footprint) {
    FOR_TOUCHED(touched, footprint) {
        Region *region = touched->region;
        if (region->freed || content_hash(region) != touched->hash_before) return false;
        if (touched->after && byte_states(region)->defined_prefix < touched->ends[true]) return false;
    }
    return footprint->is_complete;
}

/* Later work is checked against a written range only if the launch wrote every byte of it. */
static void replay(const Launch *launch, const Touched *touched) {
    Region *region = touched->region;
    const Work *work = launch->work;
    uint32_t start = touched->starts[true], size = written_size(touched);
    if (touched->after) {
        unchecked_copy(region->bytes + start, touched->after, size);
        region->version++;
    }
    if (size && touched->stored_bytes == size)
        races_copy(work, &(PendingFindings){0}, (RegionSpan){region, start}, size, true);
    for (unsigned writes = 0; writes < 2 && region->kind != MEMORY_DEVICE; writes++)
        if (touched->ends[writes])
            lend_to_kernel(launch, region->bytes + touched->starts[writes],
                           touched->ends[writes] - touched->starts[writes], writes);
}

/* A launch whose input keeps changing is recorded less and less often. */
bool footprint_replay(Launch *launch) {
    Footprint *footprint = map_get(&footprints, key_of(launch)).pointer;
    if (!footprint) return false;
    bool lacks_time = footprint->is_complete && time_is_used() && !footprint->time.is_modelled;
    if (lacks_time) footprint->sightings = 0;
    if (!lacks_time && still_holds(footprint)) {
        launch->time = footprint->time;
        FOR_TOUCHED(touched, footprint) replay(launch, touched);
        counters_repeat(&launch->plan, &footprint->costs_before, &footprint->costs_after);
        launch->steps = footprint->steps;
        return true;
    }
    forget(footprint);
    footprint->sightings++;
    if (footprint->sightings & (footprint->sightings - 1)) return false;
    footprint->costs_before = *launch->plan.kernel->notes.costs;
    launch->notes.footprint = footprint;
    return false;
}

static Touched *touched_in(Footprint *footprint, Region *region) {
    enum { MOST_REGIONS = 64 };
    FOR_TOUCHED(touched, footprint) if (touched->region == region) return touched;
    footprint->hashed_bytes += region->size;
    footprint->is_spoiled |= footprint->hashed_bytes > footprint->steps * HASHED_BYTES_PER_STEP ||
                             footprint->touched.count == MOST_REGIONS;
    if (footprint->is_spoiled) return NULL;
    LIST_ADD(
        footprint->touched,
        (Touched){.region = region, .hash_before = content_hash(region), .starts = {UINT32_MAX, UINT32_MAX}});
    return &footprint->touched.items[footprint->touched.count - 1];
}

void footprint_note(const Access *access) {
    Footprint *footprint = access->launch->notes.footprint;
    Region *region = access->region;
    const Instruction *instruction = access->instruction;
    bool talks = instruction->op == OP_ATOMIC ? strstr(instruction->ptx->opcode, ".sys") != NULL
                                              : mode_has(&instruction->mode, MOD_STRONG);
    footprint->is_spoiled |= region->is_exported || (talks && region->kind != MEMORY_DEVICE) ||
                             access->path->warp->traced & TRACE_UNDEFINED;
    if (footprint->is_spoiled || (region->space != PTX_GLOBAL && region->space != PTX_CONSTANT)) return;
    Touched *touched = touched_in(footprint, region);
    if (!touched) return;
    bool writes = access->op != OP_LOAD;
    if (access->lowest < touched->starts[writes]) touched->starts[writes] = access->lowest;
    if (access->highest + access->size > touched->ends[writes])
        touched->ends[writes] = access->highest + access->size;
    if (writes) touched->stored_bytes += (uint64_t)lane_count(access->lanes) * access->size;
}

void footprint_end(Launch *launch) {
    Footprint *footprint = launch->notes.footprint;
    if (launch->has_side_effects || launch->steps < FEWEST_STEPS) return;
    if (!footprint) {
        if (footprints.count == MOST_FOOTPRINTS || map_get(&footprints, key_of(launch)).pointer) return;
        footprint = map_slot(&footprints, key_of(launch))->pointer = allocate(1, sizeof *footprint);
        footprint->steps = launch->steps;
        return;
    }
    FOR_TOUCHED(touched, footprint) {
        if (footprint->is_spoiled || !written_size(touched) ||
            content_hash(touched->region) == touched->hash_before)
            continue;
        if (kept_bytes + written_size(touched) > MOST_KEPT_BYTES) return;
        kept_bytes += written_size(touched);
        touched->after = allocate(written_size(touched), 1);
        unchecked_copy(touched->after, touched->region->bytes + touched->starts[true], written_size(touched));
    }
    footprint->steps = launch->steps;
    footprint->costs_after = *launch->plan.kernel->notes.costs;
    footprint->time = launch->time;
    footprint->is_complete = !footprint->is_spoiled;
}
