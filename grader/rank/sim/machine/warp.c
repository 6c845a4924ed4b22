/* The interpreter's loop: one instruction at a time, for all the lanes of a path. */
#include "rank/sim/machine/bundles.h"
#include "rank/sim/machine/execute.h"
#include "rank/sim/machine/matrix.h"
#include "rank/sim/machine/textures.h"
#include "rank/sim/machine/warp_clock.h"

#ifdef __SSE2__
#include <emmintrin.h>
#include <string.h>
#endif

/* A loop that polls gives way after this many laps even if what it reads keeps changing. */
enum { LAPS_PER_TURN = 4096 };

enum { LAST_LAPS_STEPS = 200000 };

/* Each lane of a predicate holds 0 or 1. */
static inline Mask predicate_lanes(const Frame *frame, Operand predicate) {
    Mask lanes = 0;
#ifdef __SSE2__
    const __m128i *rows = operand_lanes(frame, predicate);
    for (unsigned half = 0; half < 2; half++, rows += 4) {
        __m128i bytes = _mm_packs_epi16(_mm_packs_epi32(rows[0], rows[1]), _mm_packs_epi32(rows[2], rows[3]));
        lanes |= (Mask)_mm_movemask_epi8(_mm_slli_epi16(bytes, 7)) << half * HALF_WARP;
    }
#else
    const uint32_t *truths = operand_lanes(frame, predicate);
    for (unsigned lane = 0; lane < LANES; lane++) lanes |= -(truths[lane] & 1) & lane_bits[lane];
#endif
    return lanes;
}

VECTORIZED static void blend(void *restrict to, const void *restrict from, unsigned width, Mask lanes) {
    if (width == 4) {
        for (unsigned lane = 0; lane < LANES; lane++) {
            uint32_t taken = -(uint32_t)((lanes & lane_bits[lane]) != 0), *kept = (uint32_t *)to + lane;
            *kept = (*kept & ~taken) | (((const uint32_t *)from)[lane] & taken);
        }
    } else {
        for (unsigned lane = 0; lane < LANES; lane++) {
            uint64_t taken = -(uint64_t)((lanes & lane_bits[lane]) != 0), *kept = (uint64_t *)to + lane;
            *kept = (*kept & ~taken) | (((const uint64_t *)from)[lane] & taken);
        }
    }
}

static inline void compute_warp(const Frame *frame, const Instruction *instruction, Mask lanes) {
    uint64_t scratch[LANES];
    void *result = operand_lanes(frame, instruction->results[0]);
    bool whole = lanes == frame->lanes;
    instruction->warp_function(whole ? result : scratch, operand_lanes(frame, instruction->sources[0]),
                               operand_lanes(frame, instruction->sources[1]),
                               operand_lanes(frame, instruction->sources[2]));
    if (!whole) blend(result, scratch, instruction->results[0].width, lanes);
}

static inline void compute_run(const Frame *frame, const Instruction *first) {
    for (const Instruction *at = first + first->run.first_to_run; at < first + first->run.length; at++)
        if (!at->is_invariant)
            at->warp_function(frame->banks[BANK_REGISTERS] + at->results[0].offset,
                              operand_lanes(frame, at->sources[0]), operand_lanes(frame, at->sources[1]),
                              operand_lanes(frame, at->sources[2]));
}

void frame_prime(Warp *warp, Frame *frame) {
    const Function *function = frame->function;
    Mask lanes = frame->lanes;
    frame->primed_for = warp->launch->serial;
    frame->lanes = ALL_LANES;
    for (Path path = {.frame = frame, .next = function->code, .warp = warp};
         path.next < function->code + function->length; path.next++) {
        if (!path.next->is_invariant) continue;
        if (path.next->op == OP_PARAMETER)
            load_parameter(&path, ALL_LANES);
        else
            compute_warp(frame, path.next, ALL_LANES);
    }
    frame->lanes = lanes;
}

static void compute_lanes(const Frame *frame, const Instruction *instruction, Mask lanes) {
    Lane values = {.mode = &instruction->mode};
    FOR_LANES(lane, lanes) {
        for (unsigned i = 0; i < instruction->mode.sources; i++)
            values.in[i] = operand_get(frame, instruction->sources[i], lane);
        values.out[0] = instruction->lane_function(&values);
        for (unsigned i = 0; i < instruction->mode.results; i++)
            operand_set(frame, instruction->results[i], lane, values.out[i]);
    }
}

static void check_divisor(const Path *path, Mask lanes) {
    Mask zeros = 0;
    uint64_t bits = low_bits(path->next->mode.type.bits);
    FOR_LANES(lane, lanes)
    zeros |= operand_get(path->frame, path->next->sources[1], lane) & bits ? 0 : lane_bit(lane);
    if (zeros) NOTIFY(divided_by_zero, path, zeros);
}

static void set_result(const Path *path, Mask lanes, uint64_t value) {
    FOR_LANES(lane, lanes) operand_set(path->frame, path->next->results[0], lane, value);
}

static void use_clock(Path *path, Mask lanes, uint64_t uncounted) {
    const Instruction *instruction = path->next;
    if (instruction->mode.results)
        set_result(path, lanes,
                   warp_clock_read(path->warp, uncounted,
                                   strstr(instruction->ptx->operands[1].name, "globaltimer")));
    else
        warp_clock_sleep(path->warp, (uint32_t)operand_get(path->frame, instruction->sources[0],
                                                           (unsigned)__builtin_ctz(lanes)));
}

static uint64_t digest_of_registers(const Frame *frame) {
    const uint64_t *words = (const uint64_t *)frame->banks[BANK_REGISTERS];
    uint64_t digest = 1;
    for (size_t i = 0; i < frame->function->register_bytes / sizeof *words; i++) {
        digest = (digest ^ words[i]) * 0x9E3779B97F4A7C15U;
        digest ^= digest >> 32;
    }
    return digest;
}

/* A warp that comes round with the same registers, or only to poll the same values, will do so for ever. */
static bool may_take_last_laps(const Path *path) {
    Launch *launch = path->warp->launch;
    if (!launch->last_laps.at) {
        launch->last_laps = (__typeof__(launch->last_laps)){
            path->next, path->warp, digest_of_registers(path->frame), launch->steps + LAST_LAPS_STEPS};
        if (launch->steps <= launch->most_steps && !path->warp->waits_for_others) return true;
    }
    bool came_round = launch->last_laps.at == path->next && launch->last_laps.warp == path->warp;
    bool is_endless = path->warp->waits_for_others ||
                      (came_round && launch->last_laps.registers == digest_of_registers(path->frame));
    if (!is_endless && launch->steps <= launch->last_laps.until && launch->steps <= launch->most_steps)
        return true;
    if (!is_endless && launch->report_pace && !launch->failed && launch->steps <= launch->most_steps) {
        launch_made_progress(launch);
        return true;
    }
    fault_launch(
        (Fault){.kind = FAULT_OUT_OF_STEPS, .path = path, .lanes = path->lanes, .is_endless = is_endless});
    return false;
}

static bool within_budget(const Path *path) {
    Launch *launch = path->warp->launch;
    launch_keep_pace(launch);
    return launch->steps <= launch->deadline || may_take_last_laps(path);
}

static bool is_waiting_for_others(Warp *warp) {
    warp->waits_for_others = warp->polled && warp->reads == warp->previous_reads;
    if (!warp->polled) return false;
    /* Lanes that wait get a turn after every lap, so that a lock released too soon is really taken. */
    bool waiting = warp->waits_for_others || ++warp->laps % LAPS_PER_TURN == 0 || warp_has_yielded(warp);
    warp->previous_reads = warp->reads;
    warp->reads = 0;
    warp->polled = false;
    return waiting;
}

/* Returns whether the path can carry on without choosing again. */
static inline bool branch(Path *path, Mask lanes, uint32_t target) {
    const Instruction *to = path->frame->function->code + target;
    bool whole = lanes == path->lanes, loops = to <= path->next;
    if (loops && !within_budget(path)) return false;
    Path *taken = whole ? path : path_split(path, lanes);
    taken->next = to;
    if (loops && is_waiting_for_others(path->warp)) taken->state = PATH_YIELDED;
    if (!whole) path->next++;
    return whole && taken->state == PATH_READY;
}

static void branch_by_table(Path *path) {
    const Instruction *instruction = path->next;
    const PtxOperand *table = &instruction->ptx->operands[1];
    if (!within_budget(path)) return;
    FOR_LANES(lane, path->lanes) {
        uint64_t index = operand_get(path->frame, instruction->sources[0], lane);
        if (index < table->index)
            path_split(path, lane_bit(lane))->next = path->frame->function->code + table->items[index].index;
        else
            fault_lanes(path, (Fault){.kind = FAULT_TRAP, .lanes = lane_bit(lane)});
    }
}

/* The instructions after which lanes are somewhere else, or wait. Those that the guard leaves out go on. */
static void leave_or_wait(Path *path, Mask lanes) {
    const Instruction *instruction = path->next;
    if (lanes != path->lanes) path_split(path, path->lanes & ~lanes)->next++;
    switch (instruction->op) {
    case OP_BRANCH_TABLE:
        branch_by_table(path);
        break;
    case OP_CALL:
        if (within_budget(path)) execute_call(path);
        break;
    case OP_RETURN:
        execute_return(path);
        break;
    case OP_EXIT:
        path_exit(path, lanes);
        break;
    case OP_TRAP:
        fault_lanes(path, (Fault){.kind = FAULT_TRAP, .lanes = lanes});
        break;
    case OP_MISALIGNED:
        fault_lanes(path, (Fault){.kind = FAULT_MISALIGNED,
                                  .lanes = lanes,
                                  .size = (uint32_t)operand_get(path->frame, instruction->sources[0], 0)});
        break;
    case OP_MATRIX_PRODUCT:
        execute_matrix_product(path);
        break;

    case OP_UNSUPPORTED:
        fault_launch((Fault){
            .kind = FAULT_UNSUPPORTED, .path = path, .lanes = lanes, .text = instruction->ptx->opcode});
        break;
    default:
        execute_warp_sync(path);
    }
}

static inline void count_dispatch(const Instruction *instruction, bool with_others) {
    ((Instruction *)instruction)->dispatches[with_others]++;
}

typedef struct {
    uint32_t operations, copies;
    uint64_t instructions;
} Stretch;

/* Runs a path until it splits, waits, or reaches `meet`, where another one stands. */
static inline Stretch path_run(Path *path, const Instruction *meet) {
    Warp *warp = path->warp;
    Launch *launch = warp->launch;
    const Frame *frame = path->frame;
    Stretch ran = {0};
    while (path->next < meet) {
        const Instruction *instruction = path->next;
        Mask lanes = path->lanes;
        if (instruction->run.length && lanes == frame->lanes && !warp->traced &&
            instruction + instruction->run.length <= meet) {
            compute_run(frame, instruction);
            count_dispatch(instruction, true);
            launch->steps += instruction->run.length;
            ran.instructions += instruction->run.length;
            ran.operations += instruction->run.operations;
            path->next += instruction->run.length;
            continue;
        }
        if (instruction->bundle.length > 1 && lanes == frame->lanes && !warp->traced &&
            execute_bundle(path)) {
            launch->steps += (uint64_t)instruction->bundle.length * (1 + COST_OF_ACCESS);
            ran.instructions += instruction->bundle.length;
            count_dispatch(instruction, true);
            path->next += instruction->bundle.length;
            continue;
        }
        if (instruction->guarded)
            lanes &=
                predicate_lanes(frame, instruction->guard) ^ (instruction->guard_negated ? ALL_LANES : 0);
        if (warp->traced) NOTIFY(step, path, lanes);
        launch->steps++;
        ran.instructions++;
        count_dispatch(instruction, false);
        ran.operations += instruction->operations;
        switch (lanes ? instruction->op : OP_NOTHING) {
        case OP_NOTHING:
            break;
        case OP_COMPUTE_WARP:
            if (instruction->divides) check_divisor(path, lanes);
            compute_warp(frame, instruction, lanes);
            break;
        case OP_COMPUTE_LANES:
            if (instruction->divides) check_divisor(path, lanes);
            launch->steps += lane_count(lanes) * COST_OF_LANES / LANES + 1;
            compute_lanes(frame, instruction, lanes);
            break;
        case OP_PARAMETER:
            load_parameter(path, lanes);
            break;
        case OP_CLOCK:
            use_clock(path, lanes, ran.instructions);
            break;
        case OP_ACTIVE_MASK:
            set_result(path, lanes, path->lanes);
            break;
        case OP_LOAD:
        case OP_STORE:
        case OP_ATOMIC:
            launch->steps += COST_OF_ACCESS;
            ran.copies += instruction->stores_copy;
            execute_access(path, lanes);
            if (!path->lanes) return ran;
            break;
        case OP_TEXTURE:
            execute_texture(path, lanes);
            if (!path->lanes) return ran;
            break;
        case OP_COPY_COMMIT:
        case OP_COPY_WAIT:
            NOTIFY(copy_group, path, lanes);
            break;
        case OP_FENCE:
            warp->polled = true;
            NOTIFY(fence, path, lanes);
            break;
        case OP_BRANCH:
            if (branch(path, lanes, instruction->target)) continue;
            return ran;
        case OP_BARRIER:
            if (lanes != path->lanes) path_split(path, path->lanes & ~lanes)->next++;
            path->state = PATH_AT_BARRIER;
            return ran;
        default:
            leave_or_wait(path, lanes);
            return ran;
        }
        path->next++;
    }
    return ran;
}

VECTORIZED static void credit_lanes(uint32_t *restrict totals, Mask lanes, uint32_t operations) {
    for (unsigned lane = 0; lane < LANES; lane++)
        totals[lane] += operations & -(uint32_t)((lanes & lane_bits[lane]) != 0);
}

static inline Path *choose(Warp *warp, const Instruction **meet) {
    Path *only = warp->paths;
    if (warp->path_count != 1 || !only->lanes || only->state != PATH_READY) return warp_choose(warp, meet);
    *meet = only->frame->function->code + only->frame->function->length;
    return only;
}

void warp_run(Warp *warp) {
    for (uint32_t i = 0; i < warp->path_count; i++)
        if (warp->paths[i].state == PATH_YIELDED) warp->paths[i].state = PATH_READY;
    while (!warp->launch->halted) {
        const Instruction *meet = NULL;
        Path *path = choose(warp, &meet);
        if (path) {
            Mask lanes = path->lanes;
            Stretch ran = path_run(path, meet);
            warp->instructions += ran.instructions;
            uint64_t active = lane_count(lanes);
            warp->active_lanes += ran.instructions * active;
            warp->copies += ran.copies * active;
            if (lanes == ALL_LANES) {
                warp->common_operations += ran.operations;
            } else if (ran.operations) {
                credit_lanes(warp->operations, lanes, ran.operations);
                warp->has_own_operations = true;
            }
        }
        if (warp->path_count == 1 && warp->paths[0].state == PATH_AT_BARRIER)
            return; /* the usual end of a turn */
        if (!warp->alive) warp->path_count = 0;
        if (!warp->alive || (!path && !warp_release(warp))) return;
    }
}
