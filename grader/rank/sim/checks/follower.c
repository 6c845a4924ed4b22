/* Follows single threads, and writes what they do as events, in the source's words. A thread that was asked
 * for by number is followed through its first launches. One that a finding names is followed up to the
 * finding's step, and only its last steps are kept. */
#include "rank/host/probe.h"
#include "rank/sim/checks/checkers.h"
#include "rank/sim/checks/wording.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { FIRST_STEPS = 120, LAST_STEPS = 30, MOST_LAUNCHES = 4 };

typedef struct {
    Place place;
    Phrase text;
} HeldStep;

typedef struct {
    GpuThread thread;
    int number;
    bool active, quiet; /* a quiet launch is told only if it has a finding */
    uint64_t steps;
    HeldStep last[LAST_STEPS];
    Place branched_at; /* until the next step shows where that led */
    const Instruction *branch;
    Place latest;
} Followed;

typedef struct FollowedThreads {
    Followed threads[FINDING_MOST_THREADS];
} FollowedThreads;

#define FOR_FOLLOWED(one, launch)                                                                            \
    for (Followed *one = (launch)->notes.followed->threads, *end = one + FINDING_MOST_THREADS; one < end;    \
         one++)

static uint64_t steps_told_at_once(const Followed *followed) {
    return followed->thread.launch || followed->quiet ? 0 : FIRST_STEPS;
}

static void tell(const Followed *followed, Place place, const char *text) {
    probe_event((RankEvent){.kind = EVENT_STEP, .step = {followed->number, place, text}});
}

static void add_step(Followed *followed, Place place, Phrase text, int64_t offset) {
    if (followed->steps < steps_told_at_once(followed))
        tell(followed, place, text.text);
    else
        followed->last[followed->steps % LAST_STEPS] = (HeldStep){place, text};
    followed->steps++;
    const GpuThread *thread = &followed->thread;
    if (thread->offset != NO_OFFSET && offset == thread->offset && place.line == thread->line)
        followed->active = false;
}

/* The lane of this warp that is the thread, if it is among `lanes`; otherwise LANES. */
static unsigned lane_of(const Followed *followed, const Warp *warp, Mask lanes) {
    const GpuThread *thread = &followed->thread;
    unsigned lane = (unsigned)thread->thread % LANES;
    bool here = followed->active && warp->block->index == (uint64_t)thread->block &&
                warp->index == (uint32_t)thread->thread / LANES;
    return here && lanes & lane_bit(lane) ? lane : LANES;
}

static Phrase name_launch(const Launch *launch, const GpuThread *thread) {
    const LaunchPlan *plan = &launch->plan;
    if ((uint64_t)thread->block >= shape_size(plan->grid) ||
        (uint64_t)thread->thread >= shape_size(plan->block))
        return phrase("%.40s has no such thread: it has %s of %s", launch->work->name,
                      counted(shape_size(plan->grid), "block").text,
                      counted(shape_size(plan->block), "thread").text);
    return phrase("%.40s begins, as %s", launch->work->name,
                  name_thread(plan, (uint64_t)thread->block, (uint32_t)thread->thread).text);
}

static void on_launch_begin(Launch *launch) {
    const Inspection *inspection = &probe_settings()->inspection;
    launch->notes.followed = allocate(1, sizeof(FollowedThreads));
    for (int i = 0; i < inspection->thread_count; i++) {
        const GpuThread *thread = &inspection->threads[i];
        if (thread->launch && thread->launch != launch->plan.number) continue;
        Followed *followed = &launch->notes.followed->threads[i];
        *followed = (Followed){.thread = *thread,
                               .number = i,
                               .active = true,
                               .quiet = !thread->launch && launch->plan.number > MOST_LAUNCHES};
        add_step(followed, site_place(&launch->plan.site), name_launch(launch, thread), NO_OFFSET);
    }
}

static void on_frame_begin(Warp *warp, Frame *frame) {
    FOR_FOLLOWED(followed, warp->launch)
    if (lane_of(followed, warp, frame->lanes) < LANES) warp->traced |= TRACE_FOLLOWED;
}

/* The compiler turns conditions round as it likes, so a branch is told by where it leads. */
static void follow_step(Followed *followed, const Path *path, bool takes_part) {
    const Instruction *instruction = path->next;
    const PtxLocation *location = instruction->ptx->location;
    Place place = location && location->line ? place_of_path(path) : (Place){0};
    /* Arithmetic that the compiler has moved here from an earlier line is no step back. */
    bool was_moved =
        computes(instruction) && instruction > followed->branch && place.line < followed->branched_at.line;
    if (place.file && followed->branched_at.file && !was_moved &&
        !place_same_line(place, followed->branched_at)) {
        add_step(
            followed, followed->branched_at,
            phrase("goes %s to line %d", place.line < followed->branched_at.line ? "back" : "on", place.line),
            NO_OFFSET);
        followed->branched_at.file = NULL;
    }
    if (place.file) followed->latest = place;
    Op op = instruction->op;
    if (op == OP_BRANCH && instruction->guarded) {
        followed->branched_at = followed->latest;
        followed->branch = instruction;
    }
    const char *deed = op == OP_BARRIER        ? "waits for its block at the barrier"
                       : op == OP_WARP_BARRIER ? "waits for its warp"
                       : op > OP_WARP_BARRIER  ? "trades values with its warp"
                       : op == OP_FENCE        ? "passes a fence"
                       : op == OP_EXIT || (op == OP_RETURN && !path->frame->call) ? "ends"
                                                                                  : NULL;
    if (deed && takes_part) add_step(followed, followed->latest, phrase("%s", deed), NO_OFFSET);
}

static void on_step(const Path *path, Mask lanes) {
    if (!(path->warp->traced & TRACE_FOLLOWED)) return;
    FOR_FOLLOWED(followed, path->warp->launch) {
        unsigned lane = lane_of(followed, path->warp, path->lanes);
        if (lane < LANES) follow_step(followed, path, lanes & lane_bit(lane));
    }
}

/* A float that is only copied may move as plain bits. */
static Phrase name_value(PtxType type, uint64_t bits) {
    union {
        uint32_t bits;
        float number;
    } single = {(uint32_t)bits};
    union {
        uint64_t bits;
        double number;
    } pair = {bits};
    bool is_float = type.class == PTX_FLOAT && type.bits >= 32;
    double real = type.bits == 64 ? pair.number : single.number;
    int64_t whole = type.bits == 64   ? (int64_t)bits
                    : type.bits == 32 ? (int32_t)bits
                                      : (int64_t)(bits & ((1U << type.bits) - 1));
    if (is_float) return phrase("%.7g", real);
    if (type.bits >= 32 && fabs(real) > 1e-6 && fabs(real) < 1e9)
        return phrase("%" PRId64 " (as a float, %.7g)", whole, real);
    return phrase("%" PRId64, whole);
}

/* PTX has no structs. But one address from which items of different sizes are taken is a struct's. */
static bool is_field(const Path *path) {
    const Instruction *own = path->next;
    const Function *function = path->frame->function;
    for (const Instruction *at = function->code; at < function->code + function->length; at++)
        if ((at->op == OP_LOAD || at->op == OP_STORE) && own->sources[0].reg &&
            at->sources[0].reg == own->sources[0].reg && at->element_size != own->element_size)
            return true;
    return false;
}

static Phrase name_cell(const Region *region, int64_t offset, uint32_t size, bool in_struct) {
    const char *name = source_name(region);
    if (region->variable && size == region->size && offset == 0) return phrase("%.40s", name);
    if (!*name)
        name = region->space == PTX_SHARED  ? "the shared array"
               : region->space == PTX_LOCAL ? "its local array"
                                            : "an array";
    if (in_struct) return phrase("the field at byte %" PRId64 " of %.40s", offset, name);
    return phrase("%.40s[%" PRId64 "]", name, offset / size);
}

static uint64_t value_in(const uint8_t *bytes, uint32_t size) {
    uint64_t value = 0;
    while (size--) value = value << 8 | bytes[size];
    return value;
}

static void follow_access(Followed *followed, const Access *access, unsigned lane) {
    const Instruction *instruction = access->instruction;
    const Region *region = access->region;
    PtxType type = instruction->mode.type;
    uint32_t size = instruction->element_size;
    int64_t offset = access->offsets[lane] - lane * region->lane_stride;
    for (uint32_t at = 0, part = 1; at < access->size; at += size, part++) {
        Phrase cell = name_cell(region, offset + at, size, is_field(access->path)), text;
        Phrase held = name_value(type, value_in(region->bytes + access->offsets[lane] + at, size));
        Phrase given =
            access->op == OP_LOAD
                ? held
                : name_value(type, operand_get(access->path->frame, instruction->sources[part], lane));
        if (access->op == OP_LOAD)
            text = phrase("reads %s = %s", cell.text, held.text);
        else if (access->op == OP_STORE)
            text = phrase("writes %s = %s", cell.text, given.text);
        else
            text = phrase("atomically updates %s with %s", cell.text, given.text);
        bool may_be_last = at + size == access->size && (access->op != OP_LOAD || !followed->thread.writes);
        add_step(followed, place_of_path(access->path), text, may_be_last ? offset : NO_OFFSET);
    }
}

static void on_access(const Access *access) {
    if (!(access->path->warp->traced & TRACE_FOLLOWED) || accesses_for_itself(access->instruction) ||
        access->region->space == PTX_PARAMETER)
        return;
    FOR_FOLLOWED(followed, access->launch) {
        unsigned lane = lane_of(followed, access->path->warp, access->lanes);
        if (lane < LANES) follow_access(followed, access, lane);
    }
}

static Phrase name_fault(const Fault *fault, unsigned lane) {
    const Instruction *instruction = fault->path->next;
    if (fault->kind != FAULT_ADDRESS || !fault->region || accesses_for_itself(instruction))
        return phrase("is stopped here");
    uint64_t address =
        operand_get(fault->path->frame, instruction->sources[0], lane) + instruction->displacement;
    return phrase("tries to %s %s, and is stopped", instruction->op == OP_LOAD ? "read" : "write",
                  name_cell(fault->region, (int64_t)(address - fault->region->address),
                            instruction->element_size, is_field(fault->path))
                      .text);
}

static void on_fault(const Fault *fault) {
    FOR_FOLLOWED(followed, fault->path->warp->launch) {
        unsigned lane = lane_of(followed, fault->path->warp, fault->lanes);
        if (lane == LANES) continue;
        add_step(followed, place_of_path(fault->path), name_fault(fault, lane), NO_OFFSET);
        followed->active = false;
    }
}

static void on_divided_by_zero(const Path *path, Mask lanes) {
    FOR_FOLLOWED(followed, path->warp->launch) {
        if (lane_of(followed, path->warp, lanes) == LANES) continue;
        add_step(followed, place_of_path(path), phrase("divides by 0"), NO_OFFSET);
        followed->active = !followed->thread.launch;
    }
}

static void on_launch_end(Launch *launch) {
    FOR_FOLLOWED(followed, launch) {
        uint64_t first = steps_told_at_once(followed);
        if (followed->steps <= first || (followed->quiet && !launch->notes.findings->all.count)) continue;
        if (followed->steps - first > LAST_STEPS) {
            tell(followed, (Place){0},
                 phrase("(%s left out)", counted(followed->steps - first - LAST_STEPS, "step").text).text);
            first = followed->steps - LAST_STEPS;
        }
        for (uint64_t step = first; step < followed->steps; step++)
            tell(followed, followed->last[step % LAST_STEPS].place,
                 followed->last[step % LAST_STEPS].text.text);
    }
    free(launch->notes.followed);
}

const Checker follower = {.launch_begin = on_launch_begin,
                          .launch_end = on_launch_end,
                          .frame_begin = on_frame_begin,
                          .step = on_step,
                          .access = on_access,
                          .divided_by_zero = on_divided_by_zero,
                          .fault = on_fault};
