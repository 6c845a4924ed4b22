#include "rank/sim/machine/bundles.h"

#include "rank/sim/machine/execute.h"
#include "rank/sim/machine/halves.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_BUNDLE = 64, FURTHEST_MOVE = 256 };

static bool may_be_bundled(const Instruction *at) {
    return at->op == OP_LOAD && at->mode.space == PTX_SHARED && !at->guarded && at->sources[0].reg &&
           !mode_has(&at->mode, MOD_STRONG) && at->mode.results && at->results[0].width == at->element_size;
}

static bool writes(const Instruction *at, Operand operand) {
    for (unsigned i = 0; i < at->mode.results; i++)
        if (at->results[i].reg == operand.reg) return true;
    return false;
}

static bool may_pass(const Instruction *load, const Instruction *other) {
    for (unsigned i = 0; i < other->mode.sources; i++)
        if (other->sources[i].reg && writes(load, other->sources[i])) return false;
    for (unsigned i = 0; i < other->mode.results; i++)
        if (writes(load, other->results[i])) return false;
    return true;
}

/* Only loads of one line, so that a followed thread's steps stay in the source's order. */
static bool joins(const Instruction *first, const Instruction *load) {
    const PtxLocation *a = first->ptx->location, *b = load->ptx->location;
    int64_t shift = (int64_t)(load->displacement - first->displacement);
    bool fits = may_be_bundled(load) && load->sources[0].reg == first->sources[0].reg &&
                load->size == first->size && load->element_size == first->element_size &&
                shift % first->size == 0 && shift == (int32_t)shift &&
                (a == b || (a && b && a->file == b->file && a->line == b->line));
    for (const Instruction *other = first + first->bundle.length; fits && other < load; other++)
        fits = may_pass(load, other);
    return fits;
}

static void gather(Instruction *first, const Instruction *end, const bool *is_target) {
    first->bundle.length = 1;
    for (Instruction *at = first + 1;
         at < end && at < first + FURTHEST_MOVE && first->bundle.length < LONGEST_BUNDLE; at++) {
        if (is_target[at - first] || !(computes(at) || may_be_bundled(at)) || writes(at, first->sources[0]))
            break;
        if (!joins(first, at)) continue;
        Instruction load = *at, *place = first + first->bundle.length++;
        memmove(place + 1, place, (size_t)(at - place) * sizeof load);
        *place = load;
        int32_t shift = (int32_t)(load.displacement - first->displacement);
        if (shift < first->bundle.lowest_shift) first->bundle.lowest_shift = shift;
        if (shift > first->bundle.highest_shift) first->bundle.highest_shift = shift;
    }
}

void find_bundles(Function *function) {
    Instruction *code = function->code, *end = code + function->length;
    bool *is_target = allocate(function->length + 1, sizeof *is_target), has_table = false;
    for (const Instruction *at = code; at < end; at++) {
        if (at->op == OP_BRANCH) is_target[at->target] = true;
        has_table |= at->op == OP_BRANCH_TABLE;
    }
    for (Instruction *at = code; at < end && !has_table; at += at->bundle.length ? at->bundle.length : 1)
        if (may_be_bundled(at) && !writes(at, at->sources[0])) gather(at, end, is_target + (at - code));
    free(is_target);
}

static inline void load_lanes(void *restrict row, const uint8_t *restrict bytes, const Access *access,
                              unsigned width) {
    if (width == 4)
        for (unsigned lane = 0; lane < LANES; lane++)
            ((uint32_t *)row)[lane] = *(const uint32_t *)(bytes + access->offsets[lane]);
    else
        for (unsigned lane = 0; lane < LANES; lane++)
            ((uint64_t *)row)[lane] = *(const uint64_t *)(bytes + access->offsets[lane]);
}

VECTORIZED bool execute_bundle(Path *path) {
    const Instruction *first = path->next, *end = first + first->bundle.length;
    Access access;
    if (!locate_access(path, path->lanes, &access) || access.region->space != PTX_SHARED ||
        (int64_t)access.lowest + first->bundle.lowest_shift < 0 ||
        (uint64_t)access.highest + (uint32_t)first->bundle.highest_shift + access.size > access.region->size)
        return false;
    for (const Checker *checker = sim_hooks; checker->allows_bundle; checker++)
        if (!checker->allows_bundle(&access)) return false;
    NOTIFY(bundle, &access);

    uint8_t *registers = path->frame->banks[BANK_REGISTERS];
    const uint8_t *start = access.region->bytes;
    uint32_t lower = access.offsets[0], upper = access.offsets[HALF_WARP], width = first->element_size;
    Spread spread = first->mode.results == 1 ? access.spread : SPREAD_ANYHOW;
    for (const Instruction *load = first; load < end; load++) {
        int64_t shift = (int64_t)(load->displacement - first->displacement);
        if (spread != SPREAD_ANYHOW)
            load_halves(registers + load->results[0].offset, width, start + (lower + shift),
                        start + (upper + shift), spread);
        else
            for (unsigned i = 0; i < load->mode.results; i++)
                load_lanes(registers + load->results[i].offset, start + shift + (size_t)i * width, &access,
                           width);
    }
    path->warp->reads = path->warp->reads * 31 + lower;
    return true;
}
