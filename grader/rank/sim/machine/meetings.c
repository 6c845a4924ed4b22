/* Threads that wait for each other: a warp's lanes at a shuffle, vote or __syncwarp, and a block at a
 * barrier. Threads that have exited are not waited for. */
#include "rank/sim/machine/execute.h"
#include "rank/sim/machine/matrix.h"

/* What a shuffle reads from a lane that takes no part. */
static const uint64_t garbage = 0xa5a5a5a5;

static uint64_t source(const Meeting *meeting, unsigned lane, unsigned index) {
    const Path *path = meeting->paths[lane];
    return operand_get(path->frame, path->next->sources[index], lane);
}

static const Mode *mode_of(const Meeting *meeting, unsigned lane) {
    return &meeting->paths[lane]->next->mode;
}

typedef struct {
    uint64_t value[LANES];
    Mask truth; /* the second result */
} Outcome;

static void shuffle(Meeting *meeting, Outcome *outcome) {
    FOR_LANES(lane, meeting->lanes) {
        const Mode *mode = mode_of(meeting, lane);
        int self = (int)lane, by = (int)(source(meeting, lane, 1) & 31),
            control = (int)source(meeting, lane, 2);
        int segment = control >> 8 & 31, bound = (self & segment) | (control & 31 & ~segment);
        int from = (self & segment) | (by & ~segment);
        if (mode_has(mode, MOD(UP))) from = self - by;
        if (mode_has(mode, MOD(DOWN))) from = self + by;
        if (mode_has(mode, MOD(BFLY))) from = self ^ by;
        bool in_range = mode_has(mode, MOD(UP)) ? from >= bound : from <= bound;
        meeting->from[lane] = (uint8_t)(in_range ? from : self);
        outcome->truth |= in_range ? lane_bit(lane) : 0;
        outcome->value[lane] = meeting->lanes & lane_bit(meeting->from[lane])
                                   ? source(meeting, meeting->from[lane], 0)
                                   : garbage;
    }
}

static void vote(const Meeting *meeting, Outcome *outcome) {
    Mask ayes = 0;
    FOR_LANES(lane, meeting->lanes)
    ayes |= (source(meeting, lane, 0) & 1) != mode_of(meeting, lane)->last_negated ? lane_bit(lane) : 0;
    FOR_LANES(lane, meeting->lanes) {
        const Mode *mode = mode_of(meeting, lane);
        bool all = ayes == meeting->lanes;
        outcome->value[lane] = ayes;
        if (mode_has(mode, MOD(ALL))) outcome->value[lane] = all;
        if (mode_has(mode, MOD(ANY))) outcome->value[lane] = ayes != 0;
        if (mode_has(mode, MOD(UNI))) outcome->value[lane] = all || !ayes;
    }
}

static void match(const Meeting *meeting, Outcome *outcome) {
    FOR_LANES(lane, meeting->lanes) {
        const Mode *mode = mode_of(meeting, lane);
        Mask same = 0;
        FOR_LANES(other, meeting->lanes)
        same |=
            extend(source(meeting, lane, 0) ^ source(meeting, other, 0), mode->type) ? 0 : lane_bit(other);
        outcome->truth |= same == meeting->lanes ? lane_bit(lane) : 0;
        outcome->value[lane] = mode_has(mode, MOD(ALL)) && same != meeting->lanes ? 0 : same;
    }
}

static void reduce(const Meeting *meeting, Outcome *outcome) {
    unsigned first = first_lane(meeting->lanes);
    const Instruction *instruction = meeting->paths[first]->next;
    Lane values = {.mode = &instruction->mode, .in = {source(meeting, first, 0)}};
    FOR_LANES(lane, meeting->lanes & ~lane_bit(first)) {
        values.in[1] = source(meeting, lane, 0);
        values.in[0] = instruction->lane_function(&values);
    }
    FOR_LANES(lane, meeting->lanes) outcome->value[lane] = values.in[0];
}

static bool attends(const Path *path, const Meeting *meeting) {
    return path->lanes && path->state == PATH_AT_WARP_SYNC && path->awaited == meeting->named &&
           path->next->op == meeting->op;
}

static void leave_meeting(Path *path, const Outcome *outcome) {
    const Instruction *instruction = path->next;
    FOR_LANES(lane, instruction->mode.results ? path->lanes : 0) {
        operand_set(path->frame, instruction->results[0], lane, outcome->value[lane]);
        if (instruction->mode.results > 1)
            operand_set(path->frame, instruction->results[1], lane, outcome->truth >> lane & 1);
    }
    path->state = PATH_READY;
    path->next++;
}

/* All lanes must be at one and the same matrix instruction. The path furthest behind is at the one that the
 * others have skipped. */
static bool splits_matrix_instruction(const Meeting *meeting) {
    const Path *behind = meeting->paths[first_lane(meeting->lanes)];
    if (meeting->op != OP_WARP_BARRIER || behind->lanes == meeting->lanes) return false;
    bool differ = false;
    FOR_LANES(lane, meeting->lanes) {
        differ |= meeting->paths[lane]->next != behind->next;
        if ((uintptr_t)meeting->paths[lane]->next < (uintptr_t)behind->next) behind = meeting->paths[lane];
    }
    if (!differ || !is_part_of_matrix_instruction(behind->next)) return false;
    fault_launch((Fault){.kind = FAULT_PARTIAL_WARP, .path = behind, .lanes = behind->lanes});
    return true;
}

/* The lanes may stand at different instructions of the same kind. */
static bool try_meeting(const Path *caller) {
    Warp *warp = caller->warp;
    Path *end = warp->paths + warp->path_count;
    Meeting meeting = {.warp = warp, .op = caller->next->op, .named = caller->awaited};
    for (const Path *path = warp->paths; path < end; path++) {
        if (!attends(path, &meeting)) continue;
        meeting.lanes |= path->lanes;
        FOR_LANES(lane, path->lanes) meeting.paths[lane] = path;
    }
    if (!meeting.lanes || meeting.named & warp->alive & ~meeting.lanes) return false;
    if (splits_matrix_instruction(&meeting)) return false;
    Outcome outcome = {0};
    if (meeting.op == OP_SHUFFLE) shuffle(&meeting, &outcome);
    if (meeting.op == OP_VOTE) vote(&meeting, &outcome);
    if (meeting.op == OP_MATCH) match(&meeting, &outcome);
    if (meeting.op == OP_REDUCE) reduce(&meeting, &outcome);
    NOTIFY(meeting, &meeting);
    for (Path *path = warp->paths; path < end; path++)
        if (attends(path, &meeting)) leave_meeting(path, &outcome);
    return true;
}

bool warp_release(Warp *warp) {
    bool released = false;
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++)
        if (path->lanes && path->state == PATH_AT_WARP_SYNC) released |= try_meeting(path);
    return released;
}

void execute_warp_sync(Path *path) {
    const Frame *frame = path->frame;
    Operand named = path->next->sources[path->next->mode.sources - 1];
    path->warp->launch->steps += COST_OF_MEETING;
    for (Mask left = path->lanes; left;) {
        Mask awaited = (Mask)operand_get(frame, named, first_lane(left)), same = 0;
        FOR_LANES(lane, left) same |= (Mask)operand_get(frame, named, lane) == awaited ? lane_bit(lane) : 0;
        if (same & ~awaited) {
            fault_launch((Fault){
                .kind = FAULT_LANE_NOT_NAMED, .path = path, .lanes = same & ~awaited, .address = awaited});
            return;
        }
        left &= ~same;
        Path *waiting = path_split(path, same);
        waiting->state = PATH_AT_WARP_SYNC;
        waiting->awaited = awaited;
    }
    warp_release(path->warp);
}

#define FOR_PATHS(path, block)                                                                               \
    for (Warp *warp = (block)->warps; warp < (block)->warps + (block)->warp_count; warp++)                   \
        for (Path *path = warp->paths; path < warp->paths + warp->path_count; path++)

/* The compiler may copy a barrier, and the copies are still one barrier to the programmer. */
static bool same_barrier(const Instruction *a, const Instruction *b) {
    const PtxLocation *x = a->ptx->location, *y = b->ptx->location;
    if (a == b || !x || !y) return a == b;
    while (x && y && x->file == y->file && x->line == y->line && x->column == y->column)
        x = x->inlined_at, y = y->inlined_at;
    return !x && !y;
}

static void fault_stuck_lanes(const Path *stuck) {
    const Warp *warp = stuck->warp;
    const Path *other = warp->paths;
    while (!(other->lanes & stuck->awaited) ||
           (other->state == PATH_AT_WARP_SYNC && other->awaited == stuck->awaited &&
            other->next->op == stuck->next->op))
        other++;
    fault_launch((Fault){.kind = FAULT_LANES_NEVER_ARRIVE,
                         .path = stuck,
                         .lanes = stuck->lanes,
                         .other = other,
                         .address = stuck->awaited});
}

static bool all_at_one_barrier(Block *block) {
    const Path *first = NULL, *different = NULL;
    FOR_PATHS(path, block) {
        if (path->state == PATH_AT_WARP_SYNC) {
            fault_stuck_lanes(path);
            return false;
        }
        if (!first) first = path;
        if (!different && !same_barrier(first->next, path->next)) different = path;
    }
    if (different)
        fault_launch((Fault){
            .kind = FAULT_DIFFERENT_BARRIERS, .path = first, .lanes = first->lanes, .other = different});
    return !different;
}

void block_release(Block *block) {
    if (!all_at_one_barrier(block)) return;
    NOTIFY(barrier, block);
    uint32_t threads = 0, ayes = 0;
    FOR_PATHS(path, block) {
        const Instruction *barrier = path->next;
        if (!barrier->mode.results) continue;
        threads += lane_count(path->lanes);
        FOR_LANES(lane, path->lanes)
        ayes += (operand_get(path->frame, barrier->sources[1], lane) & 1) != barrier->mode.last_negated;
    }
    FOR_PATHS(path, block) {
        const Mode *mode = &path->next->mode;
        uint32_t result = mode_has(mode, MOD(AND))  ? ayes == threads
                          : mode_has(mode, MOD(OR)) ? ayes != 0
                                                    : ayes;
        FOR_LANES(lane, mode->results ? path->lanes : 0)
        operand_set(path->frame, path->next->results[0], lane, result);
        path->state = PATH_READY;
        path->next++;
    }
}
