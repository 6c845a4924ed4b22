#include "rank/sim/checks/speculation.h"

#include <stdlib.h>

/* An instruction at which a loaded value, or one computed from it, starts to matter. */
typedef struct {
    const Instruction *instruction;
    bool conditional; /* then only in the lanes where `condition` equals `when` */
    bool when;
    Operand condition;
} Use;

typedef struct {
    bool certain; /* every lane that makes the load uses it */
    LIST(Use) uses;
} LoadUses;

typedef struct {
    const Instruction *load;
    Region *region;
    uint32_t offset;
    Mask lanes;
    const Warp *warp;
    const Frame *frame;
    const LoadUses *uses;
} HeldRead;

typedef struct HeldReads {
    LIST(HeldRead) all;
} HeldReads;

static Map uses_by_load;

/* A bit for each source that holds the value; the guard counts as one more. */
static unsigned sources_holding(const Instruction *instruction, const bool *holds) {
    unsigned sources = (unsigned)holds[instruction->guard.reg] << MOST_SOURCES;
    for (unsigned i = 0; i < instruction->mode.sources; i++)
        sources |= (unsigned)holds[instruction->sources[i].reg] << i;
    return sources;
}

/* A select, or a logical and or or, whose other operand says whether the value counts. */
static Use use_at(const Instruction *instruction, unsigned sources) {
    bool one_of_first_two = computes(instruction) && (sources == 1 || sources == 2);
    bool logical = instruction->mode.type.class == PTX_PREDICATE &&
                   (instruction->flow == FLOW_AND || instruction->flow == FLOW_OR);
    if (one_of_first_two && instruction->flow == FLOW_SELECT)
        return (Use){instruction, true, sources == 1, instruction->sources[2]};
    if (one_of_first_two && logical)
        return (Use){instruction, true, instruction->flow == FLOW_AND, instruction->sources[sources == 1]};
    return (Use){.instruction = instruction};
}

static bool passes_on(const Instruction *instruction, unsigned sources) {
    return sources && computes(instruction) && !use_at(instruction, sources).conditional;
}

static void spread(const Function *function, bool *holds) {
    for (bool grew = true; grew;) {
        grew = false;
        for (const Instruction *at = function->code; at < function->code + function->length; at++) {
            for (unsigned i = 0; i < at->mode.results && passes_on(at, sources_holding(at, holds)); i++) {
                grew |= !holds[at->results[i].reg];
                holds[at->results[i].reg] = true;
            }
        }
    }
}

static const LoadUses *uses_of(const Instruction *load) {
    MapValue *known = map_slot(&uses_by_load, (uintptr_t)load);
    if (known->pointer) return known->pointer;
    LoadUses *found = known->pointer = allocate(1, sizeof *found);
    const Function *function = load->function;
    bool *holds = allocate(function->register_count + 1, sizeof *holds), straight_on = false;
    for (unsigned i = 0; i < load->mode.results; i++) holds[load->results[i].reg] = true;
    spread(function, holds);
    for (const Instruction *at = function->code; at < function->code + function->length; at++) {
        unsigned sources = sources_holding(at, holds);
        if (sources && !passes_on(at, sources)) {
            LIST_ADD(found->uses, use_at(at, sources));
            found->certain |= straight_on && !use_at(at, sources).conditional;
        }
        straight_on = at == load || (straight_on && at->op != OP_BRANCH && at->op != OP_BRANCH_TABLE);
    }
    free(holds);
    return found;
}

bool speculation_hold(const Access *access) {
    const Instruction *load = access->instruction;
    if (load->sources[0].reg || uses_of(load)->certain) return false;
    Warp *warp = access->path->warp;
    warp->traced |= TRACE_SPECULATION;
    LaunchNotes *notes = &access->launch->notes;
    if (!notes->held_reads) notes->held_reads = allocate(1, sizeof(HeldReads));
    HeldReads *held = notes->held_reads;
    for (HeldRead *read = held->all.items; read < held->all.items + held->all.count; read++) {
        if (read->load != load || read->frame != access->path->frame || read->warp != warp) continue;
        read->lanes |= access->lanes;
        return true;
    }
    LIST_ADD(held->all, (HeldRead){load, access->region, access->lowest, access->lanes, warp,
                                   access->path->frame, uses_of(load)});
    return true;
}

static bool synchronizes(const Instruction *instruction) {
    Op op = instruction->op;
    return op >= OP_BARRIER || op == OP_FENCE || op == OP_CALL ||
           mode_has(&instruction->mode, MOD(RELEASE) | MOD(ACQ_REL));
}

/* The lanes in which a held read is settled here, and of those, the ones in which it was needed. */
static Mask settled_lanes(const HeldRead *read, const Path *path, Mask lanes, Mask *needed) {
    const Instruction *instruction = path->next;
    const Use *first = read->uses->uses.items, *end = first + read->uses->uses.count;
    *needed = 0;
    for (const Use *use = first; use < end; use++) {
        if (use->instruction != instruction) continue;
        *needed = use->conditional ? 0 : path->lanes;
        FOR_LANES(lane, use->conditional ? lanes : 0)
        *needed |= (operand_get(path->frame, use->condition, lane) & 1) == use->when ? lane_bit(lane) : 0;
    }
    if (instruction->op == OP_RETURN || instruction->op == OP_EXIT) return lanes;
    if (!synchronizes(instruction)) return *needed;
    /* The read belongs before this point, so it cannot wait to see whether a later use comes. */
    if (first < end && end[-1].instruction > instruction) *needed |= lanes;
    return lanes;
}

void speculation_step(const Path *path, Mask lanes, void (*check)(const Access *access)) {
    HeldReads *held = path->warp->launch->notes.held_reads;
    bool still_holding = false;
    for (size_t i = held->all.count; i-- > 0;) {
        HeldRead *read = &held->all.items[i];
        if (read->warp != path->warp) continue;
        Mask needed = 0, settled = read->frame == path->frame ? settled_lanes(read, path, lanes, &needed) : 0;
        if (needed & read->lanes) {
            Access used = uniform_access(path, read->load, read->region, read->offset, read->load->size);
            used.lanes = read->lanes & needed;
            check(&used);
        }
        read->lanes &= ~(settled | needed);
        still_holding |= read->lanes != 0;
        if (!read->lanes) *read = held->all.items[--held->all.count];
    }
    if (!still_holding) path->warp->traced &= ~(unsigned)TRACE_SPECULATION;
}

void speculation_forget(const Block *block) {
    HeldReads *held = block->launch->notes.held_reads;
    for (size_t i = held ? held->all.count : 0; i-- > 0;)
        if (held->all.items[i].warp->block == block) held->all.items[i] = held->all.items[--held->all.count];
}

void speculation_launch_end(Launch *launch) {
    if (launch->notes.held_reads) free(launch->notes.held_reads->all.items);
    free(launch->notes.held_reads);
}
