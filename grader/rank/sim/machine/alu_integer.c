/* Integer arithmetic for one lane, done in 128 bits so that no case overflows. */
#include "rank/sim/machine/alu.h"

__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 UnsignedWide;

static Wide source(const Lane *lane, unsigned index) {
    uint64_t value = integer_source(lane, index);
    return lane->mode->from.class == PTX_SIGNED ? (Wide)(int64_t)value : (Wide)value;
}

static uint64_t saturated(const Lane *lane, Wide value) {
    if (!mode_has(lane->mode, MOD(SAT))) return (uint64_t)value;
    return (uint64_t)(value > INT32_MAX ? INT32_MAX : value < INT32_MIN ? INT32_MIN : value);
}

/* The carry flag is an extra source and an extra result. */
static uint64_t sum_with_carry(Lane *lane, uint64_t a, uint64_t b, uint64_t carry) {
    uint64_t mask = low_bits(lane->mode->type.bits);
    UnsignedWide total = (UnsignedWide)(a & mask) + (b & mask) + (carry & 1);
    lane->out[1] = (uint64_t)(total >> lane->mode->type.bits);
    return (uint64_t)total;
}

static uint64_t add_carry(Lane *lane) { return sum_with_carry(lane, lane->in[0], lane->in[1], lane->in[2]); }

static uint64_t subtract_borrow(Lane *lane) {
    uint64_t difference = sum_with_carry(lane, lane->in[0], ~lane->in[1], ~lane->in[2]);
    lane->out[1] ^= 1;
    return difference;
}

static uint64_t add(Lane *lane) {
    return mode_has(lane->mode, MOD(CC)) ? add_carry(lane)
                                         : saturated(lane, source(lane, 0) + source(lane, 1));
}

static uint64_t subtract(Lane *lane) {
    return mode_has(lane->mode, MOD(CC)) ? subtract_borrow(lane)
                                         : saturated(lane, source(lane, 0) - source(lane, 1));
}

static uint64_t multiply(Lane *lane) {
    UnsignedWide product = (UnsignedWide)source(lane, 0) * (UnsignedWide)source(lane, 1);
    return (uint64_t)(product >> (mode_has(lane->mode, MOD(HI)) ? lane->mode->type.bits : 0));
}

static uint64_t multiply_add(Lane *lane) {
    if (mode_has(lane->mode, MOD(WIDE))) return multiply(lane) + lane->in[2];
    if (mode_has(lane->mode, MOD(SAT))) return saturated(lane, (int32_t)multiply(lane) + source(lane, 2));
    return sum_with_carry(lane, multiply(lane), lane->in[2], lane->in[3]);
}

static uint64_t multiply24(Lane *lane) {
    PtxType narrow = {lane->mode->type.class, 24, false};
    uint64_t product = extend(lane->in[0], narrow) * extend(lane->in[1], narrow);
    return (product >> (mode_has(lane->mode, MOD(HI)) ? 16 : 0)) + lane->in[2];
}

static uint64_t divide(Lane *lane) {
    return source(lane, 1) ? (uint64_t)(source(lane, 0) / source(lane, 1)) : UINT64_MAX;
}

static uint64_t modulo(Lane *lane) {
    return source(lane, 1) ? (uint64_t)(source(lane, 0) % source(lane, 1)) : UINT64_MAX;
}

static uint64_t absolute(Lane *lane) { return source(lane, 0) < 0 ? -lane->in[0] : lane->in[0]; }
static uint64_t negate(Lane *lane) { return -lane->in[0]; }
static uint64_t minimum(Lane *lane) { return lane->in[source(lane, 1) < source(lane, 0)]; }
static uint64_t maximum(Lane *lane) { return lane->in[source(lane, 1) > source(lane, 0)]; }
static uint64_t rectified(const Lane *lane, uint64_t value) {
    return mode_has(lane->mode, MOD(RELU)) && (int64_t)extend(value, lane->mode->type) < 0 ? 0 : value;
}

/* For the types that hold two numbers in a register. */
static uint64_t on_each_half(Lane *lane, LaneFunction function) {
    uint64_t low = rectified(lane, function(lane));
    if (!lane->mode->type.paired) return low;
    Lane high = {lane->mode, {lane->in[0] >> 16, lane->in[1] >> 16}, {0}};
    return (low & UINT16_MAX) | rectified(lane, function(&high)) << 16;
}

static uint64_t sum(Lane *lane) { return on_each_half(lane, add); }
static uint64_t lesser(Lane *lane) { return on_each_half(lane, minimum); }
static uint64_t greater(Lane *lane) { return on_each_half(lane, maximum); }
static uint64_t distance_add(Lane *lane) { return maximum(lane) - minimum(lane) + lane->in[2]; }

static uint64_t dot_product(const Lane *lane, unsigned terms, unsigned first_byte) {
    PtxType left = {lane->mode->type.class, (uint8_t)(32 / terms), false},
            right = {lane->mode->from.class, 8, false};
    uint64_t total = lane->in[2];
    for (unsigned i = 0; i < terms; i++)
        total += extend(lane->in[0] >> (i * left.bits), left) *
                 extend(lane->in[1] >> (8 * (first_byte + i)), right);
    return total;
}

static uint64_t dot4(Lane *lane) { return dot_product(lane, 4, 0); }
static uint64_t dot2(Lane *lane) { return dot_product(lane, 2, mode_has(lane->mode, MOD(HI)) ? 2 : 0); }

/* These exist only as atomics, whose first source is the value in memory. */
static uint64_t count_up(Lane *lane) { return source(lane, 0) >= source(lane, 1) ? 0 : lane->in[0] + 1; }
static uint64_t count_down(Lane *lane) {
    return source(lane, 0) == 0 || source(lane, 0) > source(lane, 1) ? lane->in[1] : lane->in[0] - 1;
}
static uint64_t exchange(Lane *lane) { return lane->in[1]; }
static uint64_t compare_swap(Lane *lane) { return lane->in[source(lane, 0) == source(lane, 1) ? 2 : 0]; }

#define HALVES (MOD(LO) | MOD(HI))

const Operation integer_operations[] = {
    {"add", sum, 2, MOD(SAT) | MOD(CC), FLOW_MIX},
    {"sub", subtract, 2, MOD(SAT) | MOD(CC), FLOW_MIX},
    {"addc", add_carry, 2, MOD(CC), FLOW_MIX},
    {"subc", subtract_borrow, 2, MOD(CC), FLOW_MIX},
    {"mul", multiply, 2, HALVES | MOD(WIDE), FLOW_AND},
    {"mad", multiply_add, 3, HALVES | MOD(WIDE) | MOD(SAT) | MOD(CC), FLOW_MIX},
    {"madc", multiply_add, 3, HALVES | MOD(CC), FLOW_MIX},
    {"mul24", multiply24, 2, HALVES, FLOW_AND},
    {"mad24", multiply24, 3, HALVES, FLOW_MIX},
    {"div", divide, 2, 0, FLOW_MIX},
    {"rem", modulo, 2, 0, FLOW_MIX},
    {"abs", absolute, 1, 0, FLOW_MIX},
    {"neg", negate, 1, 0, FLOW_MIX},
    {"min", lesser, 2, MOD(RELU), FLOW_MIX},
    {"max", greater, 2, MOD(RELU), FLOW_MIX},
    {"sad", distance_add, 3, 0, FLOW_MIX},
    {"dp4a", dot4, 3, 0, FLOW_MIX},
    {"dp2a", dot2, 3, HALVES, FLOW_MIX},
    {"inc", count_up, 2, 0, FLOW_MIX},
    {"dec", count_down, 2, 0, FLOW_MIX},
    {"exch", exchange, 2, 0, FLOW_COPY},
    {"cas", compare_swap, 3, 0, FLOW_MIX},
    {0},
};
