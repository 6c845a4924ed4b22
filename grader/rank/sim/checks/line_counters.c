/* Charges each instruction to its source line. It traces every warp, so it runs only for a profile. */
#include "rank/host/costs.h"
#include "rank/sim/checks/checkers.h"
#include "rank/sim/checks/traffic.h"
#include "rank/sim/checks/wording.h"

/* Library code is charged to the line that led to it, so an entry holds for one launch and one call. */
typedef struct Charge {
    uint64_t launch; /* its tick */
    const Instruction *call;
    LineCosts *line;
    unsigned float_operations; /* of each lane */
} Charge;

static unsigned arithmetic_of(const Instruction *instruction) {
    static const struct {
        const char *name;
        unsigned operations;
    } arithmetic[] = {{"add", 1}, {"sub", 1}, {"mul", 1}, {"div", 1}, {"fma", 2}, {"mad", 2}};
    if (instruction->op == OP_MATRIX_PRODUCT) return instruction->operations;
    for (size_t i = 0; i < COUNT_OF(arithmetic) && type_is_float(instruction->mode.type); i++)
        if (opcode_is(instruction->ptx->opcode, arithmetic[i].name))
            return arithmetic[i].operations << instruction->mode.type.paired;
    return instruction->op == OP_ATOMIC && type_is_float(instruction->mode.type);
}

/* What the compiler adds has no line, and goes with the instruction before it, or else the one after. */
static const Instruction *nearest_with_line(const Instruction *instruction) {
    const Instruction *first = instruction->function->code, *end = first + instruction->function->length;
    for (const Instruction *after = instruction + 1; after > first; after--)
        if (after[-1].ptx->location && after[-1].ptx->location->line) return after - 1;
    for (const Instruction *later = instruction; later < end; later++)
        if (later->ptx->location && later->ptx->location->line) return later;
    return instruction;
}

static const Charge *charge_of(const Path *path) {
    const Frame *frame = path->frame;
    Function *function = frame->function;
    if (!function->notes.charges) function->notes.charges = allocate(function->length, sizeof(Charge));
    Charge *charge = function->notes.charges + (path->next - function->code);
    uint64_t launch = work_of(path)->ticket.tick;
    if (charge->launch != launch || charge->call != frame->call)
        *charge =
            (Charge){launch, frame->call,
                     costs_at(place_of(nearest_with_line(path->next), frame, &path->warp->launch->plan)),
                     arithmetic_of(path->next)};
    return charge;
}

static void on_frame_begin(Warp *warp, Frame *frame) {
    (void)frame;
    warp->traced |= TRACE_LINES;
}

static void on_step(const Path *path, Mask lanes) {
    const Charge *charge = charge_of(path);
    Counts *counts = &charge->line->counts;
    counts->of[COUNT_INSTRUCTIONS]++;
    counts->of[COUNT_ACTIVE_LANES] += lane_count(path->lanes);
    if (charge->float_operations)
        counts->of[COUNT_FLOAT_OPERATIONS] += (uint64_t)charge->float_operations * lane_count(lanes);
}

static void on_barrier(Block *block) {
    for (const Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        if (warp->alive) charge_of(warp->paths)->line->counts.of[COUNT_BARRIERS]++;
}

static void on_access(const Access *access) {
    LineCosts *line = charge_of(access->path)->line;
    Traffic traffic = count_access(&line->counts, access);
    if (!traffic.cost || access->op == OP_ATOMIC) return;
    bool global = access->region->space == PTX_GLOBAL;
    WarpAccess *worst = global ? &line->global : &line->shared;
    int cost = (int)traffic.cost, least = (int)(global ? least_sectors(access, traffic.cost) : traffic.least);
    if (!is_worse_than(worst, cost, least)) return;
    *worst = (WarpAccess){access->op == OP_STORE, (int)access->size, cost, least, (int)traffic.group, {0}};
    int64_t skew = (int64_t)(access->region->address % SECTOR_BYTES);
    for (unsigned lane = 0; lane < LANES; lane++)
        worst->offsets[lane] = access->lanes & lane_bit(lane) ? access->offsets[lane] + skew : IDLE_LANE;
}

const Checker line_checker = {
    .frame_begin = on_frame_begin, .step = on_step, .barrier = on_barrier, .access = on_access};
