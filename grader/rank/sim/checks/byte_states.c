#include "rank/sim/checks/byte_states.h"

#include "base/pages.h"

#include <stdlib.h>
#include <string.h>

ByteStates *byte_states_renew(Region *region) {
    ByteStates *bytes = region->notes.byte_states;
    if (!bytes) {
        bytes = region->notes.byte_states = allocate(1, sizeof *bytes);
        bytes->extent = region_extent(region);
        bytes->states = pages_allocate(bytes->extent);
    }
    if (bytes->touched) memset(bytes->states, BYTE_NEVER_WRITTEN, bytes->extent);
    bytes->touched = bytes->prefix_frozen = false;
    bytes->defined_prefix = region->starts_defined ? bytes->extent : 0;
    bytes->generation = region->generation;
    return bytes;
}

void byte_states_free(Region *region) {
    ByteStates *bytes = region->notes.byte_states;
    if (bytes) pages_free(bytes->states, bytes->extent);
    free(bytes);
    region->notes.byte_states = NULL;
}

uint32_t bytes_alike(const ByteStates *bytes, uint32_t offset, uint32_t most) {
    uint8_t state = byte_state(bytes, offset);
    uint32_t count = offset < bytes->defined_prefix ? bytes->defined_prefix - offset : 1;
    if (state == BYTE_NEVER_WRITTEN && !bytes->touched) return most;
    while (count < most && bytes->states[offset + count] == state) count++;
    return count < most ? count : most;
}

static void fill(uint8_t *states, uint8_t state, uint32_t size) {
    if (size == 4) /* the usual size is worth sparing a call */
        memset(states, state, 4);
    else
        memset(states, state, size);
}

void bytes_set(ByteStates *bytes, uint32_t offset, uint32_t size, uint8_t state) {
    uint32_t prefix = bytes->defined_prefix;
    if (state == BYTE_DEFINED && offset + size <= prefix) return;
    if (state == BYTE_DEFINED && offset <= prefix && !bytes->prefix_frozen) {
        prefix = offset + size;
        while (bytes->touched && prefix < bytes->extent && bytes->states[prefix] == BYTE_DEFINED) prefix++;
        bytes->defined_prefix = prefix;
        return;
    }
    if (state != BYTE_DEFINED && offset < prefix) {
        memset(bytes->states + offset, BYTE_DEFINED, prefix - offset);
        bytes->defined_prefix = offset;
        bytes->prefix_frozen = bytes->touched = true;
    }
    if (state == BYTE_NEVER_WRITTEN && !bytes->touched) return;
    fill(bytes->states + offset, state, size);
    bytes->touched = true;
}
