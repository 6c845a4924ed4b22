/* Numbers in half precision, for C files. In CUDA, cast a pointer to them to the type `half` of cuda_fp16.h.
 */
#ifndef COMMON_HALVES_H
#define COMMON_HALVES_H

#include <math.h>
#include <stdint.h>
#include <string.h>

typedef uint16_t HalfBits;

/* Rounds towards 0. The value must be under 65536 in size. */
static inline HalfBits half_from_float(float value) {
    float size = fabsf(value);
    uint32_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    bits = size < 0x1p-14F ? (uint32_t)(size * 0x1p24F) : (bits >> 13) - ((127 - 15) << 10);
    return (HalfBits)(value < 0 ? bits | 0x8000 : bits);
}

/* The nearest value towards 0 that half_from_float keeps exactly. */
static inline float as_half_holds_it(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits = fabsf(value) < 0x1p-14F ? 0 : bits >> 13 << 13;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline void halves_from_floats(HalfBits *halves, const float *floats, int count) {
    for (int i = 0; i < count; i++) halves[i] = half_from_float(floats[i]);
}

#endif
