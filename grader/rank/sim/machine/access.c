/* From a warp's addresses to offsets in regions. Nearly always all the lanes are in one region, and one
 * vectorized pass proves it. */
#include "rank/sim/machine/execute.h"
#include "rank/sim/machine/halves.h"

#include <stdlib.h>

static Region *shared_region(Block *block, uint32_t slot) {
    const PtxVariable *variable = shared_variable(slot);
    if (!variable && slot != DYNAMIC_SHARED_SLOT) return NULL;
    while (block->shared.count <= slot) LIST_ADD(block->shared, NULL);
    if (!block->shared.items[slot]) block->shared.items[slot] = allocate(1, sizeof(Region));
    Region *region = block->shared.items[slot];
    uint32_t size = variable ? (uint32_t)variable->size : block->launch->plan.dynamic_shared;
    if (!region->bytes || region->size != size) {
        NOTIFY(release, region);
        free(region->bytes);
        *region = (Region){.address = SHARED_WINDOW + slot_start(slot, SHARED_SLOT_BITS),
                           .bytes = allocate(size, 1),
                           .size = size,
                           .space = PTX_SHARED,
                           .device = EVERY_DEVICE,
                           .starts_defined = variable && variable->is_reserved,
                           .variable = variable};
    }
    region->generation = block->generation;
    return region;
}

static Region *local_region(const Path *path, uint32_t slot) {
    if (slot == KERNEL_PARAMETER_SLOT) return &path->warp->launch->parameters;
    for (Frame *frame = path->frame; frame; frame = frame->parent)
        if (slot / 2 == FIRST_FRAME_SLOT / 2 + frame->depth)
            return slot % 2 ? &frame->arguments : &frame->locals;
    return NULL;
}

static inline Region *find_region(const Path *path, uint64_t address) {
    if (in_window(address, SHARED_WINDOW)) {
        Block *block = path->warp->block;
        uint32_t slot = (uint32_t)address >> SHARED_SLOT_BITS;
        Region *region = slot < block->shared.count ? block->shared.items[slot] : NULL;
        return region && region->generation == block->generation ? region : shared_region(block, slot);
    }
    if (in_window(address, LOCAL_WINDOW)) return local_region(path, (uint32_t)address >> LOCAL_SLOT_BITS);
    return memory_find(address, path->warp->launch->device);
}

static inline bool may_touch(const Launch *launch, const Region *region, uint32_t size, bool writes) {
    return region && !region->freed && size <= region->size && !(writes && region->space == PTX_CONSTANT) &&
           (region->device == EVERY_DEVICE || launch->peers >> region->device & 1);
}

/* Fills in the offsets. Returns whether all the lanes are inside the region and aligned. */
VECTORIZED static bool measure(Access *restrict access, const void *restrict bases, unsigned width,
                               uint64_t shift) {
    uint32_t *offsets = access->offsets, size = access->size, beyond = 0;
    Mask lanes = access->lanes;
    if (width == 4) { /* an address in shared memory */
        for (unsigned lane = 0; lane < LANES; lane++)
            offsets[lane] = ((const uint32_t *)bases)[lane] + (uint32_t)shift;
    } else {
        for (unsigned lane = 0; lane < LANES; lane++) {
            uint64_t offset = ((const uint64_t *)bases)[lane] + shift;
            offsets[lane] = (uint32_t)offset;
            beyond |= (uint32_t)(offset >> 32) & -(uint32_t)((lanes & lane_bits[lane]) != 0);
        }
    }
    uint32_t start = offsets[first_lane(lanes)], lowest = start, highest = start, any_bits = 0;
    if (lanes != ALL_LANES) {
        for (unsigned lane = 0; lane < LANES; lane++)
            offsets[lane] = lanes & lane_bits[lane] ? offsets[lane] : start;
    }
    bool contiguous = offsets[LANES - 1] - start == (LANES - 1) * size && start < offsets[LANES - 1];
    if (contiguous) {
        uint32_t gaps = 0, expected = start;
        for (unsigned lane = 0; lane < LANES; lane++, expected += size) gaps |= offsets[lane] ^ expected;
        contiguous = !gaps;
    }
    if (contiguous) {
        highest = offsets[LANES - 1];
    } else {
        for (unsigned lane = 0; lane < LANES; lane++) {
            lowest = offsets[lane] < lowest ? offsets[lane] : lowest;
            highest = offsets[lane] > highest ? offsets[lane] : highest;
            any_bits |= offsets[lane] ^ start;
        }
    }
    access->lowest = lowest;
    access->highest = highest;
    access->contiguous = contiguous;
    any_bits |= start + (uint32_t)access->region->address;
    return !beyond && highest <= access->region->size - size && !(any_bits & (size - 1));
}

/* Each lane has its own part of a local region. */
static void spread_over_lanes(Access *access) {
    uint32_t stride = access->region->lane_stride;
    unsigned first = first_lane(access->lanes);
    for (unsigned lane = 0; lane < LANES; lane++)
        access->offsets[lane] += stride * (access->lanes & lane_bit(lane) ? lane : first);
    access->lowest = access->offsets[first];
    access->highest = access->offsets[last_lane(access->lanes)];
    access->contiguous = false;
}

static inline void note_reads(Warp *warp, const Access *access, uint64_t address) {
    const Instruction *instruction = access->instruction;
    if (instruction->op != OP_LOAD) {
        access->region->version++;
        warp->block->wrote_shared |= access->region->space == PTX_SHARED;
    }
    if (instruction->op == OP_STORE) {
        access->launch->stored = true;
        return;
    }
    warp->reads = warp->reads * 31 + address;
    if (instruction->op != OP_ATOMIC && !mode_has(&instruction->mode, MOD_STRONG)) return;
    warp->polled = true;
    access->launch->polled_host |= access->region->kind != MEMORY_DEVICE || access->region->is_exported;
    access->launch->steps += lane_count(access->lanes); /* these go lane by lane */
    FOR_LANES(lane, access->lanes)
    warp->reads += operand_get(access->path->frame, instruction->results[0], lane);
}

/* A loop that works its way along an array is getting somewhere, however long it takes. */
static inline void note_progress(const Warp *warp, const Access *access) {
    Region *region = access->region;
    bool same_block = region->frontier_block == warp->block->generation;
    if (same_block && access->highest <= region->frontier) return;
    if (same_block) launch_made_progress(warp->launch);
    region->frontier_block = warp->block->generation;
    region->frontier = access->highest;
}

static inline uint64_t lane_address(const Path *path, unsigned lane) {
    return operand_get(path->frame, path->next->sources[0], lane) + path->next->displacement;
}

static bool locate_anyhow(const Path *path, Mask lanes, Access *access) {
    const Instruction *instruction = path->next;
    access->path = path;
    access->launch = path->warp->launch;
    access->instruction = instruction;
    access->region = find_region(path, lane_address(path, first_lane(lanes)));
    access->op = instruction->op;
    access->lanes = lanes;
    access->continues = false;
    access->spread = SPREAD_ANYHOW;
    access->size = instruction->size;
    return may_touch(access->launch, access->region, access->size, instruction->op != OP_LOAD) &&
           measure(access, operand_lanes(path->frame, instruction->sources[0]), instruction->sources[0].width,
                   instruction->displacement - access->region->address);
}

static bool try_together(Path *path, Mask lanes, bool continues) {
    uint64_t address = lane_address(path, first_lane(lanes));
    Access access; /* not zeroed, which would take as long as the rest */
    if (!locate_anyhow(path, lanes, &access)) return false;
    access.continues = continues;
    if (access.region->lane_stride) spread_over_lanes(&access);
    NOTIFY(access, &access);
    transfer(&access);
    if (access.op != OP_LOAD) NOTIFY(written, &access);
    if (!access.region->lane_stride) note_reads(path->warp, &access, address);
    if (access.region->space == PTX_GLOBAL) note_progress(path->warp, &access);
    return true;
}

static bool fits(const Path *path, const Region *region, uint64_t address, uint32_t size, bool writes) {
    return may_touch(path->warp->launch, region, size, writes) &&
           address - region->address <= region->size - size && address % size == 0;
}

static void fault_at(Path *path, Mask lanes, uint64_t address, uint32_t size) {
    fault_lanes(path, (Fault){.kind = FAULT_ADDRESS,
                              .lanes = lanes,
                              .region = find_region(path, address),
                              .address = address,
                              .size = size});
}

static void execute_irregular(Path *path, Mask lanes) {
    if (try_together(path, lanes, false)) return;
    const Instruction *instruction = path->next;
    const Region *regions[LANES] = {0};
    Mask bad = 0;
    FOR_LANES(lane, lanes) {
        uint64_t address = lane_address(path, lane);
        regions[lane] = find_region(path, address);
        if (!fits(path, regions[lane], address, instruction->size, instruction->op != OP_LOAD))
            bad |= lane_bit(lane);
    }
    for (Mask left = lanes & ~bad; left;) {
        Mask same = 0;
        FOR_LANES(lane, left) same |= regions[lane] == regions[first_lane(left)] ? lane_bit(lane) : 0;
        try_together(path, same, left != (lanes & ~bad));
        left &= ~same;
    }
    if (bad) fault_at(path, bad, lane_address(path, first_lane(bad)), instruction->size);
}

/* A whole warp whose halves each touch a row or a point. Two addresses then say all that there is to check.
 */
static inline __attribute__((always_inline)) bool locate_regular(const Path *path, Access *access) {
    const Instruction *instruction = path->next;
    const Frame *frame = path->frame;
    Operand base = instruction->sources[0];
    uint32_t size = instruction->size;
    uint64_t address = lane_address(path, 0), step = lane_address(path, 1) - address;
    if (step != 0 && step != size) return false;
    if (!(base.width == 4 ? halves_step32(operand_lanes(frame, base), (uint32_t)step)
                          : halves_step64(operand_lanes(frame, base), (uint32_t)step)))
        return false;
    Launch *launch = path->warp->launch;
    Region *region = find_region(path, address);
    if (!may_touch(launch, region, size, instruction->op != OP_LOAD) || region->lane_stride) return false;
    uint64_t first = address - region->address, second = lane_address(path, HALF_WARP) - region->address;
    uint64_t reach = (HALF_WARP - 1) * step, last_start = first > second ? first : second;
    if (last_start > UINT32_MAX || last_start + reach + size > region->size ||
        (address | (second - first)) & (size - 1))
        return false;

    access->path = path;
    access->launch = launch;
    access->instruction = instruction;
    access->region = region;
    access->op = instruction->op;
    access->lanes = ALL_LANES;
    access->size = size;
    access->contiguous = step && second == first + HALF_WARP * step;
    access->spread = step ? SPREAD_ROWS : SPREAD_POINTS;
    access->continues = false;
    access->lowest = (uint32_t)(first + second - last_start);
    access->highest = (uint32_t)(last_start + reach);
    for (unsigned lane = 0; lane < HALF_WARP; lane++) {
        access->offsets[lane] = (uint32_t)first + half_warp_lanes[lane] * (uint32_t)step;
        access->offsets[HALF_WARP + lane] = (uint32_t)second + half_warp_lanes[lane] * (uint32_t)step;
    }
    return true;
}

VECTORIZED bool locate_access(const Path *path, Mask lanes, Access *access) {
    return (lanes == ALL_LANES && locate_regular(path, access)) || locate_anyhow(path, lanes, access);
}

VECTORIZED void execute_access(Path *path, Mask lanes) {
    Access access;
    if (lanes != ALL_LANES || !locate_regular(path, &access)) {
        execute_irregular(path, lanes);
        return;
    }
    const Instruction *instruction = access.instruction;
    const Region *region = access.region;
    NOTIFY(access, &access);
    Operand result = instruction->results[0];
    if (access.op == OP_LOAD && instruction->mode.results == 1 && result.width == access.size)
        load_halves(operand_lanes(path->frame, result), access.size, region->bytes + access.offsets[0],
                    region->bytes + access.offsets[HALF_WARP], access.spread);
    else
        transfer(&access);
    if (access.op != OP_LOAD) NOTIFY(written, &access);
    note_reads(path->warp, &access, region->address + access.offsets[0]);
    if (region->space == PTX_GLOBAL) note_progress(path->warp, &access);
}

Access uniform_access(const Path *path, const Instruction *instruction, Region *region, uint32_t offset,
                      uint32_t size) {
    Access access = {.path = path,
                     .launch = path->warp->launch,
                     .instruction = instruction,
                     .region = region,
                     .op = OP_LOAD,
                     .size = size,
                     .lowest = offset,
                     .highest = offset};
    for (unsigned lane = 0; lane < LANES; lane++) access.offsets[lane] = offset;
    return access;
}

bool access_for_lane(Path *path, unsigned lane, Op op, uint64_t address, uint32_t size, uint64_t *value) {
    Region *region = find_region(path, address);
    if (!fits(path, region, address, size, op != OP_LOAD)) {
        fault_at(path, lane_bit(lane), address, size);
        return false;
    }
    uint32_t offset = (uint32_t)(address - region->address) + lane * region->lane_stride;
    Access access = uniform_access(path, path->next, region, offset, size);
    access.op = op;
    access.lanes = lane_bit(lane);
    NOTIFY(access, &access);
    transfer_value(&access, value);
    return true;
}
