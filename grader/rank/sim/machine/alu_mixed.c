/* Moves, comparisons and conversions for one lane: the instructions that take integers and floats alike. */
#include "rank/sim/machine/alu.h"
#include "rank/sim/machine/floats.h"
#include "rank/sim/machine/mbarrier.h"
#include "rank/sim/machine/memory.h"
#include "rank/sim/machine/textures.h"

#include <math.h>

/* Also packs several registers into one, or one into several. */
static uint64_t move(Lane *lane) {
    const Mode *mode = lane->mode;
    unsigned total = (unsigned)mode->type.bits << mode->type.paired;
    unsigned source_bits = total / mode->sources, result_bits = total / mode->results;
    uint64_t whole = 0;
    for (unsigned i = 0; i < mode->sources; i++)
        whole |= (lane->in[i] & low_bits(source_bits)) << (i * source_bits);
    for (unsigned i = 0; i < mode->results; i++)
        lane->out[i] = whole >> (i * result_bits) & low_bits(result_bits);
    return lane->out[0];
}

static uint64_t select_by_predicate(Lane *lane) { return lane->in[lane->in[2] & 1 ? 0 : 1]; }

static unsigned outcome(const Mode *mode, uint64_t a, uint64_t b) {
    if (type_is_float(mode->from)) {
        double x = float_unpack(a, mode->from, mode->modifiers),
               y = float_unpack(b, mode->from, mode->modifiers);
        return x < y ? LESS : x > y ? GREATER : x == y ? EQUAL : UNORDERED;
    }
    uint64_t bias = mode->from.class == PTX_SIGNED ? (uint64_t)1 << 63 : 0;
    uint64_t x = extend(a, mode->from) + bias, y = extend(b, mode->from) + bias;
    return x < y ? LESS : x > y ? GREATER : EQUAL;
}

static uint64_t select_by_sign(Lane *lane) {
    return lane->in[outcome(lane->mode, lane->in[2], 0) & (GREATER | EQUAL) ? 0 : 1];
}

static bool combined(const Lane *lane, bool truth) {
    bool other = (lane->in[2] & 1) != lane->mode->last_negated;
    if (mode_has(lane->mode, MOD(AND))) return truth && other;
    if (mode_has(lane->mode, MOD(OR))) return truth || other;
    return mode_has(lane->mode, MOD(XOR)) ? truth != other : truth;
}

static bool holds(const Lane *lane, unsigned shift) {
    return outcome(lane->mode, lane->in[0] >> shift, lane->in[1] >> shift) & lane->mode->comparison;
}

static uint64_t set_predicate(Lane *lane) {
    lane->out[1] = combined(lane, lane->mode->from.paired ? holds(lane, 16) : !holds(lane, 0));
    return combined(lane, holds(lane, 0));
}

static uint64_t set_value(Lane *lane) {
    const Mode *mode = lane->mode;
    uint64_t yes = type_is_float(mode->type) ? float_pack(1, mode->type, 0) : UINT64_MAX;
    uint64_t low = combined(lane, holds(lane, 0)) ? yes : 0;
    if (!mode->from.paired) return low;
    return (low & UINT16_MAX) | (combined(lane, holds(lane, 16)) ? yes << 16 : 0);
}

static uint64_t largest(PtxType type) { return low_bits(type.bits - (type.class == PTX_SIGNED)); }
static uint64_t smallest(PtxType type) { return type.class == PTX_SIGNED ? ~largest(type) : 0; }

static uint64_t integer_to_integer(uint64_t value, const Mode *mode) {
    if (!mode_has(mode, MOD(SAT))) return extend(value, mode->type);
    if (mode->from.class == PTX_SIGNED && (int64_t)value < 0)
        return (int64_t)value < (int64_t)smallest(mode->type) ? smallest(mode->type) : value;
    return value > largest(mode->type) ? largest(mode->type) : value;
}

static uint64_t float_to_integer(double value, const Mode *mode) {
    PtxType type = mode->type;
    if (isnan(value))
        return mode->from.bits == 64 || type.bits == 64 ? extend((uint64_t)1 << (type.bits - 1), type) : 0;
    if (value >= (double)largest(type)) return largest(type);
    if (value <= (double)(int64_t)smallest(type)) return smallest(type);
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

static double integer_to_float(uint64_t value, const Mode *mode) {
    bool negative = mode->from.class == PTX_SIGNED && (int64_t)value < 0;
    uint64_t magnitude = negative ? -value : value;
    /* For a narrower result, keep the bits that a double would lose as one sticky bit: then it rounds once.
     */
    if (mode->type.bits < 64 && magnitude >> 53)
        magnitude = (magnitude & ~UINT64_C(2047)) | (magnitude & 2047 ? 2048 : 0);
    volatile double high = ldexp((double)(magnitude >> 32), 32), low = (double)(uint32_t)magnitude;
    rounding_begin(mode->modifiers);
    volatile double sum = negative ? -high - low : high + low;
    rounding_end(mode->modifiers);
    return sum;
}

/* In a conversion, .ftz concerns only the side that is f32. */
static Modifiers modifiers_for(const Mode *mode, PtxType side) {
    return side.bits == 32 ? mode->modifiers : mode->modifiers & ~MOD(FTZ);
}

static uint64_t convert_one(Lane *lane) {
    const Mode *mode = lane->mode;
    double value = 0;
    if (type_is_float(mode->from))
        value = float_unpack(lane->in[0], mode->from, modifiers_for(mode, mode->from));
    else if (type_is_float(mode->type))
        value = integer_to_float(integer_source(lane, 0), mode);
    else
        return integer_to_integer(integer_source(lane, 0), mode);
    if (mode_has(mode, MOD_TO_INTEGER)) value = float_round_to_integer(value, mode->modifiers);
    if (!type_is_float(mode->type)) return float_to_integer(value, mode);
    return float_pack(value, mode->type, modifiers_for(mode, mode->type));
}

/* TF32 is a float with 10 bits of fraction. */
static uint64_t to_tf32(const Lane *lane) {
    enum { DROPPED = 0x1fff, HALF = 0x1000, EXPONENT = 0x7f800000 };
    uint32_t bits = (uint32_t)lane->in[0];
    if ((bits & INT32_MAX) > EXPONENT) return INT32_MAX & ~DROPPED;
    if (mode_has(lane->mode, MOD(RELU)) && bits >> 31) return 0;
    if (mode_has(lane->mode, MOD(RNA))) bits += HALF;
    if (mode_has(lane->mode, MOD(RN))) bits += HALF - 1 + (bits / (DROPPED + 1) & 1);
    return bits & ~(uint32_t)DROPPED;
}

/* Of two sources, the first goes in the upper half. */
static uint64_t convert(Lane *lane) {
    if (mode_has(lane->mode, MOD(TF32))) return to_tf32(lane);
    if (!lane->mode->type.paired) return convert_one(lane);
    uint64_t high = convert_one(lane);
    lane->in[0] = lane->in[1];
    return high << 16 | convert_one(lane);
}

static uint64_t first_source(Lane *lane) { return lane->in[0]; }

static uint64_t in_space(Lane *lane) {
    uint64_t address = lane->in[0];
    if (in_window(address, SHARED_WINDOW)) return lane->mode->space == PTX_SHARED;
    if (in_window(address, LOCAL_WINDOW)) {
        bool parameter = (uint32_t)address >> LOCAL_SLOT_BITS == KERNEL_PARAMETER_SLOT;
        return lane->mode->space == (parameter ? PTX_PARAMETER : PTX_LOCAL);
    }
    const Region *region = memory_find(address, 0);
    return lane->mode->space == (region ? region->space : PTX_GLOBAL);
}

#define COMPARING (MOD_LOGIC | MOD(FTZ) | MOD(LO) | MOD(HI))

const Operation mixed_operations[] = {
    {"mov", move, 1, 0, FLOW_PACK},
    {"selp", select_by_predicate, 3, 0, FLOW_SELECT},
    {"slct", select_by_sign, 3, MOD(FTZ), FLOW_MIX},
    {"setp", set_predicate, 2, COMPARING, FLOW_MIX},
    {"set", set_value, 2, COMPARING, FLOW_MIX},
    {"cvt", convert, 1,
     MOD_ROUNDING | MOD_TO_INTEGER | MOD(FTZ) | MOD(SAT) | MOD(RELU) | MOD(RNA) | MOD(TF32), FLOW_COPY},
    {"isspacep", in_space, 1, 0, FLOW_MIX},
    /* The rest are the simulator's own: see lowering.h. */
    {"first_of", first_source, 2, 0, FLOW_MIX},
    {"mbarrier_update", mbarrier_updated, 3, 0, FLOW_MIX},
    {"surface_address", surface_address, 5, 0, FLOW_MIX},
    {0},
};

static const Operation *find(const Operation *table, const char *opcode) {
    while (table->name && !opcode_is(opcode, table->name)) table++;
    return table->name ? table : NULL;
}

const Operation *operation_named(const char *opcode, const Mode *mode) {
    const Operation *operation = find(mixed_operations, opcode);
    if (operation || !mode->type.bits) return operation;
    if (type_is_float(mode->type)) return find(float_operations, opcode);
    operation = find(integer_operations, opcode);
    return operation ? operation : find(bit_operations, opcode);
}
