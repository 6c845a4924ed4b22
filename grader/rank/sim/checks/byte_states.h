/* Which bytes of a region hold a value. Memory is mostly written from its start onwards, so a count of the
 * leading bytes that are known good answers most questions, and the byte-by-byte map is seldom touched. */
#ifndef CLINIC_RANK_SIM_CHECKS_BYTE_STATES_H
#define CLINIC_RANK_SIM_CHECKS_BYTE_STATES_H

#include "rank/sim/checks/checkers.h"

/* Higher states stand for undefined values that came from somewhere else. */
enum { BYTE_NEVER_WRITTEN, BYTE_DEFINED, FIRST_ORIGIN_STATE };

typedef struct ByteStates {
    uint32_t defined_prefix, extent;
    uint64_t generation;
    uint8_t *states;    /* stale below the prefix */
    bool touched;       /* some of the map is not zero */
    bool prefix_frozen; /* it has had to shrink, and growing it again could take quadratic time */
} ByteStates;

ByteStates *byte_states_renew(Region *region);
void byte_states_free(Region *region);

static inline ByteStates *byte_states(Region *region) {
    ByteStates *bytes = region->notes.byte_states;
    return bytes && bytes->generation == region->generation ? bytes : byte_states_renew(region);
}

static inline uint8_t byte_state(const ByteStates *bytes, uint32_t offset) {
    return offset < bytes->defined_prefix ? BYTE_DEFINED : bytes->states[offset];
}

/* How many bytes from `offset` on, up to `most`, are in the same state as the first. */
uint32_t bytes_alike(const ByteStates *bytes, uint32_t offset, uint32_t most);
void bytes_set(ByteStates *bytes, uint32_t offset, uint32_t size, uint8_t state);

#endif
