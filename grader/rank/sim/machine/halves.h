/* The two patterns of address that a half of a warp nearly always has: see Spread. */
#ifndef CLINIC_RANK_SIM_MACHINE_HALVES_H
#define CLINIC_RANK_SIM_MACHINE_HALVES_H

#include "rank/sim/machine/hooks.h"

static const uint32_t half_warp_lanes[HALF_WARP] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/* Whether each half of a warp's addresses goes up from its first by `step`. */
#define DEFINE_HALVES(bits)                                                                                  \
    static inline bool halves_step##bits(const uint##bits##_t *row, uint32_t step) {                         \
        uint##bits##_t gaps = 0;                                                                             \
        for (uint32_t lane = 0; lane < HALF_WARP; lane++)                                                    \
            gaps |= (row[lane] - row[0] - half_warp_lanes[lane] * step) |                                    \
                    (row[HALF_WARP + lane] - row[HALF_WARP] - half_warp_lanes[lane] * step);                 \
        return !gaps;                                                                                        \
    }                                                                                                        \
    static inline void load_halves##bits(uint##bits##_t *restrict row, const uint8_t *restrict first,        \
                                         const uint8_t *restrict second, Spread spread) {                    \
        typedef struct {                                                                                     \
            uint##bits##_t lanes[HALF_WARP];                                                                 \
        } Half;                                                                                              \
        if (spread == SPREAD_ROWS) {                                                                         \
            ((Half *)row)[0] = *(const Half *)first;                                                         \
            ((Half *)row)[1] = *(const Half *)second;                                                        \
            return;                                                                                          \
        }                                                                                                    \
        for (unsigned lane = 0; lane < HALF_WARP; lane++) row[lane] = *(const uint##bits##_t *)first;        \
        for (unsigned lane = HALF_WARP; lane < LANES; lane++) row[lane] = *(const uint##bits##_t *)second;   \
    }
DEFINE_HALVES(32)
DEFINE_HALVES(64)

static inline __attribute__((always_inline)) void load_halves(void *row, unsigned width, const uint8_t *first,
                                                              const uint8_t *second, Spread spread) {
    if (width == 4)
        load_halves32(row, first, second, spread);
    else
        load_halves64(row, first, second, spread);
}

#endif
