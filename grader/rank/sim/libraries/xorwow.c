#include "rank/sim/libraries/xorwow.h"

enum { WORDS = 5, BITS = 32 * WORDS, SEQUENCE_BITS = 67, COUNTER_STEP = 362437 };

/* A draw is linear in the words' bits. Row i is what bit i alone becomes. */
typedef struct {
    Xorwow rows[BITS];
} Jump;

Xorwow xorwow_seeded(uint64_t seed) {
    uint32_t low = 1099087573U * ((uint32_t)seed ^ 0xaad26b49U),
             high = 2591861531U * ((uint32_t)(seed >> 32) ^ 0xf7dcefddU);
    return (Xorwow){{123456789U + low, 362436069U ^ low, 521288629U + high, 88675123U ^ high, 5783321U + low},
                    6615241U + high + low};
}

uint32_t xorwow_next(Xorwow *state) {
    uint32_t *words = state->words, first = words[0] ^ words[0] >> 2, last = words[4];
    *state = (Xorwow){{words[1], words[2], words[3], last, last ^ last << 4 ^ first ^ first << 1},
                      state->counter + COUNTER_STEP};
    return words[4] + state->counter;
}

static Xorwow jumped(const Jump *jump, Xorwow state) {
    Xorwow result = {.counter = state.counter};
    for (unsigned bit = 0; bit < BITS; bit++)
        for (unsigned word = 0; word < WORDS && state.words[bit / 32] >> bit % 32 & 1; word++)
            result.words[word] ^= jump->rows[bit].words[word];
    return result;
}

/* The jump over 2^power draws. */
static const Jump *jump_of(unsigned power) {
    static Jump jumps[SEQUENCE_BITS + 1];
    static unsigned known;
    for (; known <= power; known++)
        for (unsigned bit = 0; bit < BITS; bit++) {
            Xorwow *row = &jumps[known].rows[bit];
            row->words[bit / 32] = 1U << bit % 32;
            if (known)
                *row = jumped(&jumps[known - 1], jumps[known - 1].rows[bit]);
            else
                xorwow_next(row);
        }
    return &jumps[power];
}

void xorwow_skip(Xorwow *state, uint64_t draws) {
    for (unsigned power = 0; power < 64; power++)
        if (draws >> power & 1) *state = jumped(jump_of(power), *state);
    state->counter += (uint32_t)draws * COUNTER_STEP;
}

void xorwow_next_sequence(Xorwow *state) { *state = jumped(jump_of(SEQUENCE_BITS), *state); }
