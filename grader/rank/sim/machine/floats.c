#include "rank/sim/machine/floats.h"

#include <fenv.h>
#include <math.h>
#include <string.h>

typedef struct {
    int fraction_bits, bias;
} Format;

static Format half_format(PtxType type) {
    return type.class == PTX_BFLOAT ? (Format){7, 127} : (Format){10, 15};
}

static Format format_of(PtxType type) {
    if (type.bits < 32) return half_format(type);
    return type.bits == 32 ? (Format){23, 127} : (Format){52, 1023};
}

double float_smallest_normal(PtxType type) { return ldexp(1, 1 - format_of(type).bias); }

static double flushed(double value, PtxType type, Modifiers modifiers) {
    return modifiers & MOD(FTZ) && fabs(value) < float_smallest_normal(type) ? copysign(0, value) : value;
}

static double unpack_half(uint64_t bits, Format format) {
    int exponent = (int)((bits & 0x7fff) >> format.fraction_bits), one = 1 << format.fraction_bits;
    int fraction = (int)bits & (one - 1);
    double magnitude =
        ldexp(exponent ? one + fraction : 2 * fraction, exponent - format.bias - format.fraction_bits);
    if (exponent > 2 * format.bias) magnitude = fraction ? NAN : INFINITY;
    return bits & 0x8000 ? -magnitude : magnitude;
}

double float_unpack(uint64_t bits, PtxType type, Modifiers modifiers) {
    double value = 0;
    if (type.bits == 64) {
        memcpy(&value, &bits, sizeof value);
    } else if (type.bits == 32) {
        float single = 0;
        memcpy(&single, &bits, sizeof single);
        value = single;
    } else {
        value = unpack_half(bits, half_format(type));
    }
    return flushed(value, type, modifiers);
}

double float_round_to_integer(double value, Modifiers modifiers) {
    if (modifiers & (MOD(RZ) | MOD(RZI))) return trunc(value);
    if (modifiers & (MOD(RM) | MOD(RMI))) return floor(value);
    return modifiers & (MOD(RP) | MOD(RPI)) ? ceil(value) : nearbyint(value);
}

static uint64_t pack_half(double value, Format format, Modifiers modifiers) {
    uint64_t sign = signbit(value) ? 0x8000 : 0, infinity = (uint64_t)(2 * format.bias + 1)
                                                            << format.fraction_bits;
    if (isinf(value) || value == 0) return sign | (value == 0 ? 0 : infinity);
    int exponent = ilogb(value) > 1 - format.bias ? ilogb(value) : 1 - format.bias;
    double units = fabs(float_round_to_integer(ldexp(value, format.fraction_bits - exponent), modifiers));
    uint64_t magnitude = ((uint64_t)(exponent + format.bias - 1) << format.fraction_bits) + (uint64_t)units;
    bool toward_zero = modifiers & (MOD(RZ) | (sign ? MOD(RP) : MOD(RM)));
    return sign | (magnitude < infinity ? magnitude : infinity - toward_zero);
}

static uint64_t pack_single(double value, Modifiers modifiers) {
    volatile double wide = value; /* volatile keeps the conversion between the two calls */
    rounding_begin(modifiers);
    volatile float narrow = (float)wide;
    rounding_end(modifiers);
    float single = narrow;
    uint32_t bits = 0;
    memcpy(&bits, &single, sizeof bits);
    return bits;
}

static uint64_t pack(double value, PtxType type, Modifiers modifiers) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    if (type.bits == 64) return bits;
    if (isnan(value)) return type.bits == 32 ? INT32_MAX : INT16_MAX;
    return type.bits == 32 ? pack_single(value, modifiers) : pack_half(value, half_format(type), modifiers);
}

uint64_t float_pack(double value, PtxType type, Modifiers modifiers) {
    if (modifiers & MOD(RELU) && signbit(value) && !isnan(value)) value = 0;
    if (modifiers & MOD(SAT)) value = value > 1 ? 1 : value > 0 ? value : 0;
    /* A result is flushed if it is subnormal when rounded to full precision, which doubling it shows. */
    if (modifiers & MOD(FTZ) &&
        fabs(float_unpack(pack(2 * value, type, modifiers), type, 0)) < 2 * float_smallest_normal(type))
        value = copysign(0, value);
    return pack(value, type, modifiers);
}

void rounding_begin(Modifiers modifiers) {
    if (modifiers & MOD(RZ)) fesetround(FE_TOWARDZERO);
    if (modifiers & MOD(RM)) fesetround(FE_DOWNWARD);
    if (modifiers & MOD(RP)) fesetround(FE_UPWARD);
}

void rounding_end(Modifiers modifiers) {
    if (modifiers & (MOD(RZ) | MOD(RM) | MOD(RP))) fesetround(FE_TONEAREST);
}
