/* Floating-point arithmetic for one lane, in every format. The approximate instructions give the nearest
 * value, which is within any error that PTX allows them. */
#include "rank/sim/machine/alu.h"
#include "rank/sim/machine/floats.h"

#include <math.h>

typedef double (*Formula)(double a, double b, double c);

static uint64_t evaluate(const Lane *lane, Formula formula) {
    PtxType type = lane->mode->type;
    Modifiers modifiers = lane->mode->modifiers;
    uint64_t result = 0;
    for (unsigned shift = 0; shift <= 16U * type.paired; shift += 16) {
        volatile double in[3] = {0}; /* volatile keeps the arithmetic between the two rounding calls */
        for (unsigned i = 0; i < 3; i++) in[i] = float_unpack(lane->in[i] >> shift, type, modifiers);
        rounding_begin(modifiers);
        volatile double value = formula(in[0], in[1], in[2]);
        rounding_end(modifiers);
        result |= float_pack(value, type, modifiers) << shift;
    }
    return result;
}

#define FORMULA(name, expression)                                                                            \
    static double name##_formula(double a, double b, double c) {                                             \
        (void)b, (void)c;                                                                                    \
        return expression;                                                                                   \
    }                                                                                                        \
    static uint64_t name(Lane *lane) { return evaluate(lane, name##_formula); }

FORMULA(add, a + b)
FORMULA(subtract, a - b)
FORMULA(multiply, (a * b))
FORMULA(divide_exactly, a / b)
FORMULA(divide_quickly, (fabs(b) > 0x1p126 ? a * copysign(0, b) : a / b))
FORMULA(fused_single, fmaf((float)a, (float)b, (float)c))
FORMULA(fused_double, fma(a, b, c))
FORMULA(absolute, fabs(a))
FORMULA(negate, -a)
FORMULA(minimum, isnan(a) || b < a || (b == a && signbit(b)) ? b : a)
FORMULA(maximum, isnan(a) || b > a || (b == a && !signbit(b)) ? b : a)
FORMULA(reciprocal, 1 / a)
FORMULA(square_root, sqrt(a))
FORMULA(reciprocal_root, 1 / sqrt(a))
FORMULA(sine, sin(a))
FORMULA(cosine, cos(a))
FORMULA(logarithm, log2(a))
FORMULA(power, exp2(a))
FORMULA(hyperbolic_tangent, tanh(a))

FORMULA(minimum_or_nan, isnan(a) || isnan(b) ? NAN : minimum_formula(a, b, c))
FORMULA(maximum_or_nan, isnan(a) || isnan(b) ? NAN : maximum_formula(a, b, c))

static uint64_t lesser(Lane *lane) {
    return mode_has(lane->mode, MOD(KEEPS_NAN)) ? minimum_or_nan(lane) : minimum(lane);
}
static uint64_t greater(Lane *lane) {
    return mode_has(lane->mode, MOD(KEEPS_NAN)) ? maximum_or_nan(lane) : maximum(lane);
}

static uint64_t divide(Lane *lane) {
    return mode_has(lane->mode, MOD(APPROX)) ? divide_quickly(lane) : divide_exactly(lane);
}

/* A bfloat16 sum may have more bits than a double. What is lost still decides a tie, so it is kept as the
 * last bit. */
static double fused_sticky_formula(double a, double b, double c) {
    double product = a * b, sum = product + c, part = sum - product,
           lost = (product - (sum - part)) + (c - part);
    return isfinite(sum) && lost != 0 ? nextafter(sum, copysign(INFINITY, lost)) : sum;
}

/* The one operation for which rounding to double first could change a float's last bit. */
static uint64_t fused(Lane *lane) {
    if (lane->mode->type.class == PTX_BFLOAT) return evaluate(lane, fused_sticky_formula);
    uint64_t through_double = fused_double(lane);
    bool flushed = mode_has(lane->mode, MOD(FTZ)) && !(through_double & INT32_MAX);
    return lane->mode->type.bits == 32 && !flushed ? fused_single(lane) : through_double;
}

static uint64_t copy_sign(Lane *lane) {
    uint64_t sign = (uint64_t)1 << (lane->mode->type.bits - 1);
    return (lane->in[0] & sign) | (lane->in[1] & ~sign);
}

static uint64_t classify(Lane *lane) {
    double value = float_unpack(lane->in[0], lane->mode->type, 0);
    bool subnormal = value != 0 && fabs(value) < float_smallest_normal(lane->mode->type);
    Modifiers classes = MOD(NUMBER) | MOD(FINITE) | (subnormal ? MOD(SUBNORMAL) : MOD(NORMAL));
    if (!isfinite(value)) classes = isnan(value) ? MOD(NOTANUMBER) : MOD(NUMBER) | MOD(INFINITE);
    return mode_has(lane->mode, classes);
}

#define EXACT (MOD_ROUNDING | MOD(FTZ) | MOD(SAT))
#define APPROXIMATE (MOD(APPROX) | MOD(FTZ))
#define CLASSES (MOD(FINITE) | MOD(INFINITE) | MOD(NUMBER) | MOD(NOTANUMBER) | MOD(NORMAL) | MOD(SUBNORMAL))

const Operation float_operations[] = {
    {"add", add, 2, EXACT, FLOW_MIX},
    {"sub", subtract, 2, EXACT, FLOW_MIX},
    {"mul", multiply, 2, EXACT, FLOW_MIX},
    {"fma", fused, 3, EXACT | MOD(RELU), FLOW_MIX},
    {"mad", fused, 3, EXACT, FLOW_MIX},
    {"div", divide, 2, EXACT | MOD(APPROX) | MOD(FULL), FLOW_MIX},
    {"abs", absolute, 1, MOD(FTZ), FLOW_MIX},
    {"neg", negate, 1, MOD(FTZ), FLOW_MIX},
    {"min", lesser, 2, MOD(FTZ) | MOD(KEEPS_NAN), FLOW_MIX},
    {"max", greater, 2, MOD(FTZ) | MOD(KEEPS_NAN), FLOW_MIX},
    {"rcp", reciprocal, 1, EXACT | MOD(APPROX), FLOW_MIX},
    {"sqrt", square_root, 1, EXACT | MOD(APPROX), FLOW_MIX},
    {"rsqrt", reciprocal_root, 1, APPROXIMATE, FLOW_MIX},
    {"sin", sine, 1, APPROXIMATE, FLOW_MIX},
    {"cos", cosine, 1, APPROXIMATE, FLOW_MIX},
    {"lg2", logarithm, 1, APPROXIMATE, FLOW_MIX},
    {"ex2", power, 1, APPROXIMATE, FLOW_MIX},
    {"tanh", hyperbolic_tangent, 1, APPROXIMATE, FLOW_MIX},
    {"copysign", copy_sign, 2, 0, FLOW_MIX},
    {"testp", classify, 1, CLASSES, FLOW_MIX},
    {0},
};
