/* Marsaglia's xorwow generator, seeded as cuRAND seeds it. */
#ifndef CLINIC_RANK_SIM_LIBRARIES_XORWOW_H
#define CLINIC_RANK_SIM_LIBRARIES_XORWOW_H

#include <stdint.h>

typedef struct {
    uint32_t words[5], counter;
} Xorwow;

Xorwow xorwow_seeded(uint64_t seed);
uint32_t xorwow_next(Xorwow *state);
void xorwow_skip(Xorwow *state, uint64_t draws);
void xorwow_next_sequence(Xorwow *state); /* skips 2^67 draws */

#endif
