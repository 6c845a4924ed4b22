/* Undefined values in memory: what loads pick up, what stores leave behind, and what copies carry. */
#include "rank/sim/checks/undefined.h"

#include "rank/sim/checks/byte_states.h"
#include "rank/sim/checks/register_uses.h"
#include "rank/sim/checks/wording.h"

#include <string.h>

/* What unwritten memory reads as: huge as an int, a float or a double, so that it never passes for zero. */
enum { GARBAGE = 0x7b };

/* A load of a struct may take in padding with the fields. So an element with some good bytes is undefined
 * only if it is then used as one number. */
static uint8_t element_state(const Access *access, const ByteStates *bytes, uint32_t offset, uint32_t size,
                             bool whole) {
    uint8_t worst = BYTE_DEFINED;
    bool some_defined = false;
    for (uint32_t at = offset; at < offset + size; at++) {
        uint8_t state = byte_state(bytes, at);
        if (state == BYTE_NEVER_WRITTEN) access->region->bytes[at] = GARBAGE;
        some_defined |= state == BYTE_DEFINED;
        if (state != BYTE_DEFINED && !state_is_computed(worst)) worst = state;
    }
    return some_defined && !whole ? BYTE_DEFINED : worst;
}

static bool plainly_defined(const ByteStates *bytes, uint32_t offset, uint32_t size) {
    if (offset + size <= bytes->defined_prefix) return true;
    if (offset < bytes->defined_prefix || size % 4) return false;
    uint32_t differences = 0;
    for (uint32_t at = 0; at < size; at += 4)
        differences |= *(const uint32_t *)(bytes->states + offset + at) ^ 0x01010101U;
    return !differences;
}

static Taint loaded(const Access *access, const ByteStates *bytes, uint32_t start, uint32_t size,
                    bool whole) {
    Taint taint = {0};
    FOR_LANES(lane, access->lanes) {
        uint32_t offset = access->offsets[lane] + start;
        uint8_t state = plainly_defined(bytes, offset, size)
                            ? BYTE_DEFINED
                            : element_state(access, bytes, offset, size, whole);
        if (state == BYTE_DEFINED) continue;
        if (!taint.origin)
            taint.origin =
                state == BYTE_NEVER_WRITTEN ? origin_in_memory(access, lane) : origin_of_state(state);
        taint.undefined |= lane_bit(lane);
        taint.computed |= state_is_computed(state) ? lane_bit(lane) : 0;
    }
    return taint;
}

static void check_load(const Access *access, const ByteStates *bytes) {
    const Instruction *instruction = access->instruction;
    if (instruction->op == OP_CALL) {
        taint_report(access->path, loaded(access, bytes, 0, access->size, true), "is passed to this call");
        return;
    }
    const uint8_t *uses = register_uses(access->path->frame->function)->uses;
    for (unsigned i = 0; i < instruction->mode.results; i++) {
        Operand result = instruction->results[i];
        bool whole = uses[result.reg] & USE_NUMBER;
        Taint taint = loaded(access, bytes, i * instruction->element_size, instruction->element_size, whole);
        if (taint.undefined) taint_set(access->path, result, access->lanes, taint);
    }
}

static void define(const Access *access, ByteStates *bytes) {
    if (access->contiguous)
        bytes_set(bytes, access->lowest, LANES * access->size, BYTE_DEFINED);
    else
        FOR_LANES(lane, access->lanes) bytes_set(bytes, access->offsets[lane], access->size, BYTE_DEFINED);
}

static void store_taints(const Access *access, ByteStates *bytes) {
    const Instruction *instruction = access->instruction;
    for (unsigned i = 1; i < instruction->mode.sources; i++) {
        Taint taint = taint_of(access->path, instruction->sources[i], access->lanes);
        if (access->region->kind != MEMORY_DEVICE) { /* the host reads it with no copy to catch it at */
            taint.undefined = taint.computed;
            taint_report(access->path, taint, "goes into a result that is stored here, for the host to read");
            continue;
        }
        FOR_LANES(lane, taint.undefined)
        bytes_set(bytes, access->offsets[lane] + (i - 1) * instruction->element_size,
                  instruction->element_size, origin_to_state(taint.origin, taint.computed >> lane & 1));
    }
}

static void check_atomic(const Access *access, const ByteStates *bytes) {
    const Instruction *instruction = access->instruction;
    Taint taint = loaded(access, bytes, 0, access->size, true);
    if (!mode_has(&instruction->mode, MOD(EXCH)))
        taint_report(access->path, taint, "is what this atomic operation starts from");
    else if (taint.undefined && instruction->mode.results)
        taint_set(access->path, instruction->results[0], access->lanes, taint);
}

static void on_access(const Access *access) {
    ByteStates *bytes = byte_states(access->region);
    if (access->highest + access->size > bytes->defined_prefix) {
        if (access->op == OP_LOAD) check_load(access, bytes);
        if (access->op == OP_ATOMIC) check_atomic(access, bytes);
        if (access->op != OP_LOAD) define(access, bytes);
    }
    if (access->instruction->op == OP_STORE && is_traced(access->path->warp)) store_taints(access, bytes);
}

void undefined_copy(const Work *work, PendingFindings *findings, RegionSpan to, RegionSpan from,
                    uint32_t size) {
    bool stays_on_device = to.region && to.region->kind == MEMORY_DEVICE;
    for (uint32_t done = 0, run = size; done < size; done += run) {
        uint8_t state = BYTE_DEFINED;
        if (from.region) {
            state = byte_state(byte_states(from.region), from.offset + done);
            run = bytes_alike(byte_states(from.region), from.offset + done, size - done);
        }
        if (state == BYTE_NEVER_WRITTEN) memset(from.region->bytes + from.offset + done, GARBAGE, run);
        if (stays_on_device)
            bytes_set(byte_states(to.region), to.offset + done, run, state);
        else if (state_is_computed(state) && !origin_was_reported(origin_of_state(state)))
            origin_report(findings, origin_of_state(state), site_place(&work->site),
                          "goes into a result that is copied to the host here");
    }
}

const Checker undefined_checker = {.frame_begin = undefined_frame_begin,
                                   .step = undefined_step,
                                   .meeting = undefined_meeting,
                                   .access = on_access,
                                   .release = byte_states_free};
