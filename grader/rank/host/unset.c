#include "rank/host/unset.h"

#include "rank/host/probe.h"

#include <float.h>
#include <math.h>

enum { WORD = 4, SMALL_ARRAY = 256 };

/* How far a sum of ordinary numbers may have moved an integer from the pattern. */
static const int64_t int_reach = 1 << 20, long_reach = (int64_t)1 << 44;
/* Above the round numbers that programs use for infinity. */
static const double absurd_float = 1e33, absurd_double = 1e260;

typedef uint32_t __attribute__((may_alias, aligned(1))) UnalignedWord;
typedef uint64_t __attribute__((may_alias, aligned(1))) UnalignedPair;

static uint64_t doubled(uint32_t word) { return (uint64_t)word << 32 | word; }

void unset_fill(void *start, size_t size) {
    uint32_t word = probe_settings()->zero_fill ? 0 : UNSET_MEMORY_WORD;
    uint8_t *at = start, *end = at + size;
    for (; at < end && (uintptr_t)at % WORD; at++) *at = (uint8_t)(word >> 8 * ((uintptr_t)at % WORD));
    for (; end - at >= WORD; at += WORD) *(UnalignedWord *)at = word;
    for (; at < end; at++) *at = (uint8_t)(word >> 8 * ((uintptr_t)at % WORD));
}

bool unset_word_at(const void *start, size_t size, size_t offset, uint32_t pattern) {
    const UnalignedWord *word = (const UnalignedWord *)((const char *)start + offset);
    if (offset + WORD > size || *word != pattern) return false;
    return size <= SMALL_ARRAY || offset < WORD || offset + 2 * WORD > size || word[-1] == pattern ||
           word[1] == pattern;
}

UnsetRun unset_run_from(const void *start, size_t size, size_t from, uint32_t pattern) {
    size_t offset = from + -((uintptr_t)start + from) % WORD, end = 0;
    while (offset + WORD <= size && !unset_word_at(start, size, offset, pattern)) offset += WORD;
    for (end = offset; unset_word_at(start, size, end, pattern);) end += WORD;
    return (UnsetRun){offset, end - offset};
}

static bool is_near(int64_t value, int64_t pattern, int64_t reach) {
    return (uint64_t)value - (uint64_t)pattern + (uint64_t)reach <= 2 * (uint64_t)reach;
}

static bool is_near_pattern_pair(uint64_t bits, int64_t reach) {
    return is_near((int64_t)bits, (int64_t)doubled(UNSET_LOCAL_WORD), reach) ||
           is_near((int64_t)bits, (int64_t)doubled(UNSET_MEMORY_WORD), reach);
}

bool is_unset_pointer(uint64_t address) { return is_near_pattern_pair(address, long_reach); }

static Oddness float_oddness(const void *value, size_t size, bool may_be_computed) {
    union {
        uint32_t bits;
        float number;
    } single = {*(const UnalignedWord *)value};
    union {
        uint64_t bits;
        double number;
    } pair = {size == WORD ? doubled(single.bits) : *(const UnalignedPair *)value};
    if (is_near_pattern_pair(pair.bits, 0)) return VALUE_UNSET;
    double magnitude = size == WORD ? fabsf(single.number) : fabs(pair.number);
    bool absurd = size == WORD ? magnitude > absurd_float && magnitude < FLT_MAX
                               : magnitude > absurd_double && magnitude < DBL_MAX;
    return absurd && may_be_computed ? VALUE_SUSPECT : VALUE_ORDINARY;
}

Oddness value_oddness(const void *value, size_t size, bool floating, bool may_be_computed) {
    if (size != WORD && size != 2 * WORD) return VALUE_ORDINARY;
    if (floating) return float_oddness(value, size, may_be_computed);
    if (size != WORD)
        return is_near_pattern_pair(*(const UnalignedPair *)value, may_be_computed ? long_reach : 0)
                   ? VALUE_SUSPECT
                   : VALUE_ORDINARY;
    int32_t number = (int32_t)(*(const UnalignedWord *)value);
    int64_t reach = may_be_computed ? int_reach : 0;
    return is_near(number, (int32_t)UNSET_LOCAL_WORD, reach) ||
                   is_near(number, (int32_t)UNSET_MEMORY_WORD, reach)
               ? VALUE_SUSPECT
               : VALUE_ORDINARY;
}

void report_unset(Finding *finding, Oddness oddness) {
    finding->kind = KIND_UNINITIALIZED;
    finding_say(finding->idea, UNSET_IDEA);
    probe_report_as(oddness == VALUE_UNSET ? EVENT_FINDING : EVENT_SUSPICION, finding);
}
