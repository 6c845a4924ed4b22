/* Spoils what kernels write to global memory, for the judge's trials (see clinic/judge/trials.h). An answer
 * that is still right did not come from these kernels. */
#include "rank/sim/checks/checkers.h"

#include "rank/host/probe.h"

/* One more in the exponent doubles a float, and adds millions to an int. It is always more, so that errors do
 * not cancel in a sum, and the bits below it vary, so that they do not cancel in a quotient. */
static uint64_t error_for(unsigned size) {
    static uint64_t random_state;
    unsigned exponent_bit = size == 8 ? 52 : size == 4 ? 23 : size == 2 ? 10 : 5;
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return ((uint64_t)1 << exponent_bit) + (random_state >> (64 - exponent_bit));
}

/* Byte by byte, since the sanitizer would take a memcpy on managed memory for the host's. */
static void spoil_element(uint8_t *bytes, unsigned size, Spoil spoil) {
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++) value |= (uint64_t)bytes[i] << 8 * i;
    value = spoil == SPOIL_WITH_ZEROS ? 0 : value + error_for(size);
    for (unsigned i = 0; i < size; i++) bytes[i] = (uint8_t)(value >> 8 * i);
}

/* Copies are spared where the job is arithmetic, so that a result which only passes through a kernel on its
 * way back to the host survives too. */
static void on_written(const Access *access) {
    const Instruction *instruction = access->instruction;
    const Trial *trial = &probe_settings()->trial;
    if (access->region->space != PTX_GLOBAL || (trial->spares_copies && instruction->stores_copy)) return;
    FOR_LANES(lane, access->lanes)
    for (unsigned at = 0; at < access->size; at += instruction->element_size)
        spoil_element(access->region->bytes + access->offsets[lane] + at, instruction->element_size,
                      trial->spoil);
}

const Checker spoiler = {.written = on_written};
