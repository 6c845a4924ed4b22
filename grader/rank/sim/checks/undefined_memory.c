/* Undefined values in memory: what loads pick up, what stores leave behind, and what copies carry. */
#include "rank/sim/checks/undefined.h"

#include "rank/host/probe.h"
#include "rank/host/shadow.h"
#include "rank/host/unset.h"
#include "rank/host/unwritten.h"
#include "rank/sim/checks/byte_states.h"
#include "rank/sim/checks/history.h"
#include "rank/sim/checks/register_uses.h"
#include "rank/sim/checks/unwritten_output.h"
#include "rank/sim/checks/wording.h"
#include "rank/sim/machine/matrix.h"

#include <string.h>

enum { WORD = 4 };

/* A load of a struct may take in padding with the fields. So an element with some good bytes is undefined
 * only if it is then used as one number. */
static uint8_t element_state(const Access *access, const ByteStates *bytes, uint32_t offset, uint32_t size,
                             bool whole) {
    uint8_t worst = BYTE_DEFINED;
    bool some_defined = false;
    for (uint32_t at = offset; at < offset + size; at++) {
        uint8_t state = byte_state(bytes, at);
        if (state == BYTE_NEVER_WRITTEN) unset_fill(access->region->bytes + at, 1);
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

/* On a card, garbage in a tile may be a NaN, which spoils a sum even where the other factor is 0. So here it
 * is one, but for a run with zeros: bytes of 0xFF are a NaN in every floating-point type. */
static void turn_garbage_to_nan(const Access *access, const ByteStates *bytes) {
    static const uint32_t pattern = UNSET_MEMORY_WORD;
    if (access->region->kind != MEMORY_DEVICE) return;
    FOR_LANES(lane, access->lanes) {
        for (uint32_t at = access->offsets[lane]; at < access->offsets[lane] + access->size; at++) {
            uint8_t state = byte_state(bytes, at);
            /* A copy of a word may be marked undefined though half of it is data, so the bytes must agree. */
            bool is_garbage = state != BYTE_DEFINED && memchr(&pattern, access->region->bytes[at], WORD);
            if (is_garbage) access->region->bytes[at] = UINT8_MAX;
        }
    }
}

static void check_load(const Access *access, const ByteStates *bytes) {
    const Instruction *instruction = access->instruction;
    if (accesses_for_itself(instruction)) {
        taint_report(access->path, loaded(access, bytes, 0, access->size, true),
                     instruction->op == OP_CALL ? "is passed to this call" : "is read through this texture");
        return;
    }
    const uint8_t *uses = register_uses(access->path->frame->function)->uses;
    for (unsigned i = 0; i < instruction->mode.results; i++) {
        Operand result = instruction->results[i];
        bool whole = uses[result.reg] & USE_NUMBER;
        Taint taint = loaded(access, bytes, i * instruction->element_size, instruction->element_size, whole);
        if (taint.undefined) taint_set(access->path, result, access->lanes, taint);
    }
    if (is_part_of_matrix_instruction(instruction)) turn_garbage_to_nan(access, bytes);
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
    if (taint.undefined && access->region->kind != MEMORY_DEVICE)
        unwritten_release(access->region->bytes + access->lowest,
                          access->highest + access->size - access->lowest);
    if (!mode_has(&instruction->mode, MOD(EXCH)))
        taint_report(access->path, taint, "is what this atomic operation starts from");
    else if (taint.undefined && instruction->mode.results)
        taint_set(access->path, instruction->results[0], access->lanes, taint);
}

/* The host's writes to managed and pinned memory are not seen, so there the contents say what is unset. */
static void learn_from_contents(const Access *access, ByteStates *bytes) {
    const Region *region = access->region;
    uint32_t words = access->size < WORD ? 0 : access->size / WORD;
    FOR_LANES(lane, access->lanes) {
        for (uint32_t at = access->offsets[lane], end = at + words * WORD; at < end; at += WORD) {
            bool unset = *(const uint32_t *)(region->bytes + at) == UNSET_MEMORY_WORD &&
                         unset_word_at(region->bytes, region->size, at, UNSET_MEMORY_WORD);
            if (unset || at + WORD > bytes->defined_prefix)
                bytes_set(bytes, at, WORD, unset ? BYTE_NEVER_WRITTEN : BYTE_DEFINED);
        }
        if (!words) bytes_set(bytes, access->offsets[lane], access->size, BYTE_DEFINED);
    }
}

static void note_writer(const Access *access) {
    RegionHistory *history = region_history(access->region);
    const LaunchPlan *plan = &access->launch->plan;
    if (history->writer.kernel == plan->kernel && history->writer.number == plan->number) return;
    history->writer = *plan;
    history->element_size = access->size;
}

static void on_access(const Access *access) {
    ByteStates *bytes = byte_states(access->region);
    if (access->region->kind != MEMORY_DEVICE) {
        if (access->op != OP_STORE) learn_from_contents(access, bytes);
        if (access->op != OP_LOAD) note_writer(access);
    }
    if (access->highest + access->size > bytes->defined_prefix) {
        if (access->op == OP_LOAD) check_load(access, bytes);
        if (access->op == OP_ATOMIC) check_atomic(access, bytes);
        if (access->op != OP_LOAD) define(access, bytes);
        if (access->op != OP_LOAD && access->region->allocated_at) note_writer(access);
    }
    if (access->instruction->op == OP_STORE && is_traced(access->path->warp)) store_taints(access, bytes);
}

static bool allows_bundle(const Access *first) {
    return first->highest + (uint32_t)first->instruction->bundle.highest_shift + first->size <=
           byte_states(first->region)->defined_prefix;
}

static bool is_on_device(CopyEnd end) { return end.span.region && end.span.region->kind == MEMORY_DEVICE; }

static void upload_unset_runs(const Work *work, RegionSpan to, const uint8_t *from, uint32_t size,
                              uint32_t pattern) {
    for (UnsetRun run = {0}; (run = unset_run_from(from, size, run.offset + run.size, pattern)).size;) {
        if (pattern == UNSET_LOCAL_WORD && !is_local_variable(from)) return;
        bytes_set(byte_states(to.region), to.offset + (uint32_t)run.offset, (uint32_t)run.size,
                  BYTE_NEVER_WRITTEN);
        region_history(to.region)->has_unset_upload = true;
        region_history(to.region)->unset_upload = work->site;
    }
}

static void upload(const Work *work, RegionSpan to, const uint8_t *from, uint32_t size) {
    bytes_set(byte_states(to.region), to.offset, size, BYTE_DEFINED);
    if (!from) return;
    upload_unset_runs(work, to, from, size, UNSET_MEMORY_WORD);
    upload_unset_runs(work, to, from, size, UNSET_LOCAL_WORD);
}

void undefined_copy(const Work *work, PendingFindings *findings, CopyEnd to, CopyEnd from, uint32_t size) {
    if (!is_on_device(to)) unwritten_release(to.bytes, size);
    if (!is_on_device(from)) {
        if (is_on_device(to)) upload(work, to.span, from.bytes, size);
        return;
    }
    const ByteStates *source = byte_states(from.span.region);
    for (uint32_t done = 0, run = size; done < size; done += run) {
        uint8_t state = byte_state(source, from.span.offset + done);
        run = bytes_alike(source, from.span.offset + done, size - done);
        if (state == BYTE_NEVER_WRITTEN) unset_fill(from.span.region->bytes + from.span.offset + done, run);
        if (is_on_device(to))
            bytes_set(byte_states(to.span.region), to.span.offset + done, run, state);
        else if (state_is_computed(state) && !origin_was_reported(origin_of_state(state)))
            origin_report(findings, origin_of_state(state), site_place(&work->site),
                          "goes into a result that is copied to the host here");
    }
}

void undefined_copied(const Work *work, CopyEnd to, CopyEnd from, uint32_t size) {
    enum { MOST_WATCHED_RUNS = 16 };
    if (is_on_device(to) || !is_on_device(from)) return;
    const ByteStates *source = byte_states(from.span.region);
    for (uint32_t done = 0, run = size, watched = 0; done < size && watched < MOST_WATCHED_RUNS;
         done += run) {
        RegionSpan span = {from.span.region, from.span.offset + done};
        uint8_t state = byte_state(source, span.offset);
        run = bytes_alike(source, span.offset, size - done);
        if (state == BYTE_DEFINED || state_is_computed(state)) continue;
        watched += watch_unwritten_download(work, span, to.bytes + done, run);
    }
}

void undefined_use(const Work *work, PendingFindings *findings, RegionSpan span, uint32_t size, bool writes) {
    if (span.region->kind != MEMORY_DEVICE) {
        unwritten_release(span.region->bytes + span.offset, size);
        return;
    }
    const ByteStates *bytes = byte_states(span.region);
    for (uint32_t done = 0, run = size; done < size; done += run) {
        uint8_t state = byte_state(bytes, span.offset + done);
        run = bytes_alike(bytes, span.offset + done, size - done);
        if (state == BYTE_NEVER_WRITTEN) unset_fill(span.region->bytes + span.offset + done, run);
        if (!writes && state_is_computed(state) && !origin_was_reported(origin_of_state(state)))
            origin_report(findings, origin_of_state(state), site_place(&work->site),
                          phrase("goes into a result that is given to %s here", work->name).text);
    }
}

void undefined_filled(const Work *work, RegionSpan span, uint32_t size) {
    if (span.region->kind == MEMORY_DEVICE) upload(work, span, span.region->bytes + span.offset, size);
}

int64_t first_unwritten_byte(RegionSpan span, uint32_t size) {
    if (span.region->kind != MEMORY_DEVICE || probe_settings()->trial.is_trial) return -1;
    const ByteStates *bytes = byte_states(span.region);
    uint32_t defined =
        byte_state(bytes, span.offset) == BYTE_DEFINED ? bytes_alike(bytes, span.offset, size) : 0;
    return defined < size ? (int64_t)span.offset + defined : -1;
}

const Checker undefined_checker = {.frame_begin = undefined_frame_begin,
                                   .step = undefined_step,
                                   .meeting = undefined_meeting,
                                   .access = on_access,
                                   .allows_bundle = allows_bundle,
                                   .release = byte_states_free};
