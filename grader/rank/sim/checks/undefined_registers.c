/* Undefined values in registers. A warp is traced only once it has one, so most code pays nothing. */
#include "rank/sim/checks/undefined.h"

#include "rank/host/probe.h"
#include "rank/sim/checks/register_uses.h"
#include "rank/sim/checks/wording.h"

#include <string.h>

typedef struct FrameTaints {
    bool touched;
    Taint registers[];
} FrameTaints;

static Taint *taints(Frame *frame) {
    if (!frame->notes.taints)
        frame->notes.taints =
            allocate(1, sizeof(FrameTaints) + (frame->function->register_count + 1) * sizeof(Taint));
    FrameTaints *all = frame->notes.taints;
    all->touched = true;
    return all->registers;
}

void undefined_frame_begin(Warp *warp, Frame *frame) {
    FrameTaints *all = frame->notes.taints;
    if (all && all->touched)
        memset(all, 0, sizeof *all + (frame->function->register_count + 1) * sizeof(Taint));
    const RegisterUses *uses = register_uses(frame->function);
    for (size_t i = 0; i < uses->unset.count; i++) taints(frame)[uses->unset.items[i]].undefined = ALL_LANES;
    if (uses->unset.count) warp->traced |= TRACE_UNDEFINED;
}

Taint taint_of(const Path *path, Operand source, Mask lanes) {
    const Taint *held = &taints(path->frame)[source.reg];
    Taint taint = {held->undefined & lanes, held->computed & lanes, held->origin};
    if (taint.undefined && !taint.origin)
        taint.origin = origin_in_register(path, first_lane(taint.undefined));
    return taint;
}

void taint_set(const Path *path, Operand result, Mask lanes, Taint taint) {
    Taint *held = &taints(path->frame)[result.reg];
    held->undefined = (held->undefined & ~lanes) | taint.undefined;
    held->computed = (held->computed & ~lanes) | (taint.computed & taint.undefined);
    if (!taint.undefined) return;
    held->origin = taint.origin;
    path->warp->traced |= TRACE_UNDEFINED;
}

void taint_report(const Path *path, Taint taint, const char *use) {
    if (taint.undefined && !origin_was_reported(taint.origin))
        origin_report(findings_of(path), taint.origin, place_of_path(path), use);
}

static Taint either(Taint a, Taint b) {
    return (Taint){a.undefined | b.undefined, a.computed | b.computed, a.undefined ? a.origin : b.origin};
}

static Taint only(Taint taint, Mask lanes) {
    return (Taint){taint.undefined & lanes, taint.computed & lanes, taint.origin};
}

/* The lanes in which a defined source fixes the result by itself, as false does for `and`. */
static Mask decided_lanes(const Path *path, const Taint *sources, Mask lanes) {
    const Instruction *instruction = path->next;
    uint64_t ones = low_bits(instruction->mode.type.bits), deciding = instruction->flow == FLOW_OR ? ones : 0;
    Mask decided = 0;
    for (unsigned i = 0; i < 2; i++) FOR_LANES(lane, lanes & ~sources[i].undefined)
    decided |=
        (operand_get(path->frame, instruction->sources[i], lane) & ones) == deciding ? lane_bit(lane) : 0;
    return decided;
}

/* A word packed from several pieces counts as defined if any of them is: the others are usually padding. */
static Taint packed(const Instruction *instruction, const Taint *sources, Taint any) {
    bool moves = opcode_is(instruction->ptx->opcode, "mov");
    for (unsigned i = 0; i < (moves ? instruction->mode.sources : 2U); i++)
        if (instruction->sources[i].reg) any = only(any, sources[i].undefined);
    return any;
}

static Taint selected(const Path *path, const Taint *sources) {
    Mask first = 0;
    FOR_LANES(lane, path->lanes)
    first |= operand_get(path->frame, path->next->sources[2], lane) & 1 ? lane_bit(lane) : 0;
    Taint choice = sources[2];
    choice.computed = choice.undefined;
    return either(choice, either(only(sources[0], first), only(sources[1], ~first)));
}

static Taint result_of(const Path *path, Mask lanes) {
    const Instruction *instruction = path->next;
    Taint sources[MOST_SOURCES] = {0}, any = {0};
    for (unsigned i = 0; i < instruction->mode.sources; i++) {
        sources[i] = taint_of(path, instruction->sources[i], lanes);
        any = either(any, sources[i]);
    }
    if (!any.undefined || instruction->flow == FLOW_COPY) return any;
    if (instruction->flow == FLOW_PACK) return packed(instruction, sources, any);
    if (instruction->flow == FLOW_SELECT) return selected(path, sources);
    if (instruction->flow != FLOW_MIX) any.undefined &= ~decided_lanes(path, sources, any.undefined);
    any.computed = any.undefined;
    return any;
}

static void check_address(const Path *path, Mask lanes) {
    Taint taint = taint_of(path, path->next->sources[0], lanes);
    if (taint.undefined) findings_of(path)->explained = path->next;
    taint_report(path, taint, "is used in an address here");
}

/* Garbage in a factor's spare rows reaches only results that nobody keeps. So this is a clue, which is shown
 * if the answer turns out to depend on unset memory. */
static void note_undefined_factor(const Path *path, Mask lanes) {
    for (unsigned i = 0; i < path->next->mode.sources; i++) {
        Taint taint = taint_of(path, path->next->sources[i], lanes);
        if (!taint.undefined) continue;
        origin_note_factor(taint.origin, place_of_path(path));
        return;
    }
}

void undefined_step(const Path *path, Mask lanes) {
    if (!is_traced(path->warp)) return;
    const Instruction *instruction = path->next;
    Op op = instruction->op;
    Taint result = {0};
    if (instruction->guarded)
        taint_report(path, taint_of(path, instruction->guard, path->lanes), "decides a branch here");
    if (op >= OP_WARP_BARRIER) return;
    if (op == OP_MATRIX_PRODUCT && probe_in_case()) note_undefined_factor(path, lanes);
    if (computes(instruction)) result = result_of(path, lanes);
    if (op == OP_LOAD || op == OP_STORE || op == OP_ATOMIC || op == OP_CALL || op == OP_BRANCH_TABLE)
        check_address(path, lanes);
    for (unsigned i = 1; op == OP_ATOMIC && i < instruction->mode.sources; i++)
        taint_report(path, taint_of(path, instruction->sources[i], lanes),
                     "goes into an atomic operation here");
    for (unsigned i = 0; i < instruction->mode.results; i++)
        taint_set(path, instruction->results[i], lanes, result);
}

static Taint shuffled(const Meeting *meeting) {
    Taint result = {0};
    FOR_LANES(lane, meeting->lanes) {
        unsigned from = meeting->from[lane];
        const Path *giver = meeting->paths[from];
        Taint taint = {0};
        if (!giver)
            taint = (Taint){1, 1, origin_in_shuffle(meeting->paths[lane], lane, from)};
        else if (is_traced(meeting->warp))
            taint = taint_of(giver, giver->next->sources[0], lane_bit(from));
        result = either(result, (Taint){taint.undefined ? lane_bit(lane) : 0,
                                        taint.computed ? lane_bit(lane) : 0, taint.origin});
    }
    return result;
}

static Taint reduced(const Meeting *meeting) {
    FOR_LANES(lane, meeting->lanes) {
        Taint taint = taint_of(meeting->paths[lane], meeting->paths[lane]->next->sources[0], lane_bit(lane));
        if (taint.undefined) return (Taint){meeting->lanes, meeting->lanes, taint.origin};
    }
    return (Taint){0};
}

/* A vote or a match counts as defined: its bits for lanes that hold garbage are usually masked off later. */
void undefined_meeting(const Meeting *meeting) {
    Taint result = {0};
    if (meeting->op == OP_SHUFFLE && (is_traced(meeting->warp) || meeting->lanes != ALL_LANES))
        result = shuffled(meeting);
    if (meeting->op == OP_REDUCE && is_traced(meeting->warp)) result = reduced(meeting);
    for (Mask left = is_traced(meeting->warp) || result.undefined ? meeting->lanes : 0; left;) {
        const Path *path = meeting->paths[first_lane(left)];
        for (unsigned i = 0; i < path->next->mode.results; i++)
            taint_set(path, path->next->results[i], path->lanes, only(result, i == 0 ? path->lanes : 0));
        left &= ~path->lanes;
    }
}
