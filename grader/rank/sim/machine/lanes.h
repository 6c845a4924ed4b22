/* A warp's 32 lanes, as the bits of a mask. */
#ifndef CLINIC_RANK_SIM_MACHINE_LANES_H
#define CLINIC_RANK_SIM_MACHINE_LANES_H

#include <stdint.h>

typedef uint32_t Mask;

enum { LANES = 32 };
#define ALL_LANES UINT32_MAX

static inline Mask lane_bit(unsigned lane) { return (Mask)1 << lane; }
static inline unsigned first_lane(Mask lanes) { return (unsigned)__builtin_ctz(lanes); }
static inline unsigned last_lane(Mask lanes) { return LANES - 1 - (unsigned)__builtin_clz(lanes); }
static inline unsigned lane_count(Mask lanes) {
    return lanes == ALL_LANES ? LANES : (unsigned)__builtin_popcount(lanes);
}

#define FOR_LANES(lane, lanes)                                                                               \
    for (Mask lane##_left = (lanes), lane = 0; lane##_left && (lane = first_lane(lane##_left), 1);           \
         lane##_left &= lane##_left - 1)

/* Loops over all lanes read this table instead of shifting, which every processor can vectorize. */
extern const Mask lane_bits[LANES];

/* Compiles a function several times and picks at load time, so one build is fast on new processors and runs
 * on old.
 */
#if defined(__x86_64__) && __GNUC__ >= 12
#define VECTORIZED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#define VECTORIZED_FMA VECTORIZED
#elif defined(__x86_64__) && !defined(__clang__)
#define VECTORIZED __attribute__((target_clones("avx2", "default")))
#define VECTORIZED_FMA __attribute__((target_clones("fma", "default")))
#else
#define VECTORIZED
#define VECTORIZED_FMA
#endif

#endif
