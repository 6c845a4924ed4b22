/* The floating-point formats, to and from double. A double holds every narrower value exactly, and has enough
 * spare bits that rounding twice gives what rounding once would. */
#ifndef CLINIC_RANK_SIM_MACHINE_FLOATS_H
#define CLINIC_RANK_SIM_MACHINE_FLOATS_H

#include "rank/sim/machine/mode.h"

/* Both honour .ftz. Packing also honours .sat and the rounding modifiers, and gives the GPU's own NaN. */
double float_unpack(uint64_t bits, PtxType type, Modifiers modifiers);
uint64_t float_pack(double value, PtxType type, Modifiers modifiers);

double float_smallest_normal(PtxType type);
double float_round_to_integer(double value, Modifiers modifiers);

/* Brackets host arithmetic that must round as the modifiers say. */
void rounding_begin(Modifiers modifiers);
void rounding_end(Modifiers modifiers);

#endif
