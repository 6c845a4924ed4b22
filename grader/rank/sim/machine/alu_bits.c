/* Logic, shifts and bit fields for one lane. Positions and lengths are always unsigned 32-bit sources. */
#include "rank/sim/machine/alu.h"

static unsigned width(const Lane *lane) { return lane->mode->type.bits; }
static uint64_t bits(const Lane *lane, unsigned index) { return lane->in[index] & low_bits(width(lane)); }
static bool is_signed(const Lane *lane) { return lane->mode->type.class == PTX_SIGNED; }

static uint64_t bit_and(Lane *lane) { return bits(lane, 0) & bits(lane, 1); }
static uint64_t bit_or(Lane *lane) { return bits(lane, 0) | bits(lane, 1); }
static uint64_t bit_xor(Lane *lane) { return bits(lane, 0) ^ bits(lane, 1); }
static uint64_t bit_not(Lane *lane) { return bits(lane, 0) ^ low_bits(width(lane)); }
static uint64_t logical_not(Lane *lane) { return !bits(lane, 0); }

static uint64_t truth_table(Lane *lane) {
    uint64_t result = 0, a = lane->in[0], b = lane->in[1], c = lane->in[2];
    for (unsigned row = 0; row < 8; row++)
        if (lane->in[3] >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

static uint64_t shift_left(Lane *lane) {
    uint32_t by = (uint32_t)lane->in[1];
    return by < width(lane) ? lane->in[0] << by : 0;
}

static uint64_t shift_right(Lane *lane) {
    uint32_t by = (uint32_t)lane->in[1];
    if (is_signed(lane)) return (uint64_t)((int64_t)integer_source(lane, 0) >> (by < 63 ? by : 63));
    return by < width(lane) ? bits(lane, 0) >> by : 0;
}

/* A count of bits, wrapped or clamped to a 32-bit word. */
static unsigned word_count(const Lane *lane, unsigned index) {
    uint32_t count = (uint32_t)lane->in[index];
    return mode_has(lane->mode, MOD(WRAP)) ? count % 32 : count < 32 ? count : 32;
}

static uint64_t word_pair(const Lane *lane) { return lane->in[1] << 32 | (uint32_t)lane->in[0]; }

static uint64_t funnel_shift(Lane *lane) {
    unsigned by = word_count(lane, 2);
    return mode_has(lane->mode, MOD(L)) ? word_pair(lane) << by >> 32 : word_pair(lane) >> by;
}

static uint64_t bit_mask(Lane *lane) { return low_bits(word_count(lane, 1)) << word_count(lane, 0); }

static uint64_t extend_from(Lane *lane) {
    unsigned length = word_count(lane, 1);
    return length ? extend(lane->in[0], (PtxType){lane->mode->type.class, (uint8_t)length, false}) : 0;
}

static uint64_t permute(Lane *lane) {
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++) {
        unsigned choice = lane->in[2] >> (4 * i) & 15;
        uint64_t byte = word_pair(lane) >> (8 * (choice & 7)) & 255;
        result |= (choice & 8 ? (byte >> 7) * 255 : byte) << (8 * i);
    }
    return result;
}

static unsigned bit_length(uint64_t value) { return value ? 64 - (unsigned)__builtin_clzll(value) : 0; }
static uint64_t population(Lane *lane) { return (uint64_t)__builtin_popcountll(bits(lane, 0)); }
static uint64_t leading_zeros(Lane *lane) { return width(lane) - bit_length(bits(lane, 0)); }

static uint64_t find_highest(Lane *lane) {
    uint64_t value = integer_source(lane, 0);
    unsigned length = bit_length(is_signed(lane) && (int64_t)value < 0 ? ~value : value);
    if (!length) return UINT32_MAX;
    return mode_has(lane->mode, MOD(SHIFTAMT)) ? width(lane) - length : length - 1;
}

static uint64_t find_nth_set(Lane *lane) {
    int64_t offset = (int32_t)lane->in[2], step = offset < 0 ? -1 : 1, left = offset * step;
    for (int64_t at = (uint32_t)lane->in[1]; at >= 0 && at < 32; at += step) {
        if ((lane->in[0] >> at & 1) && --left <= 0) return (uint64_t)at;
        if (!offset) break;
    }
    return UINT32_MAX;
}

static uint64_t reverse(Lane *lane) {
    uint64_t result = 0;
    for (unsigned i = 0; i < width(lane); i++) result = result << 1 | (lane->in[0] >> i & 1);
    return result;
}

static uint64_t extract_field(Lane *lane) {
    unsigned start = lane->in[1] & 255, length = lane->in[2] & 255;
    if (!length) return 0;
    Lane shift = {.mode = lane->mode, .in = {lane->in[0], start}};
    return extend(shift_right(&shift),
                  (PtxType){lane->mode->type.class, (uint8_t)(length < 64 ? length : 64), false});
}

static uint64_t insert_field(Lane *lane) {
    unsigned start = lane->in[2] & 255, length = lane->in[3] & 255;
    if (start >= width(lane)) return lane->in[1];
    uint64_t field = low_bits(length) << start;
    return (lane->in[1] & ~field) | (lane->in[0] << start & field);
}

#define OVERFLOW_RULE (MOD(WRAP) | MOD(CLAMP))

const Operation bit_operations[] = {
    {"and", bit_and, 2, 0, FLOW_AND},
    {"or", bit_or, 2, 0, FLOW_OR},
    {"xor", bit_xor, 2, 0, FLOW_MIX},
    {"not", bit_not, 1, 0, FLOW_MIX},
    {"cnot", logical_not, 1, 0, FLOW_MIX},
    {"lop3", truth_table, 4, 0, FLOW_MIX},
    {"shl", shift_left, 2, 0, FLOW_MIX},
    {"shr", shift_right, 2, 0, FLOW_MIX},
    {"shf", funnel_shift, 3, MOD(L) | MOD(R) | OVERFLOW_RULE, FLOW_MIX},
    {"bmsk", bit_mask, 2, OVERFLOW_RULE, FLOW_MIX},
    {"szext", extend_from, 2, OVERFLOW_RULE, FLOW_MIX},
    {"prmt", permute, 3, 0, FLOW_PACK},
    {"popc", population, 1, 0, FLOW_MIX},
    {"clz", leading_zeros, 1, 0, FLOW_MIX},
    {"bfind", find_highest, 1, MOD(SHIFTAMT), FLOW_MIX},
    {"fns", find_nth_set, 3, 0, FLOW_MIX},
    {"brev", reverse, 1, 0, FLOW_MIX},
    {"bfe", extract_field, 3, 0, FLOW_MIX},
    {"bfi", insert_field, 4, 0, FLOW_PACK},
    {0},
};
