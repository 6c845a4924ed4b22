/* Instructions that only compute. Each has one plain definition for a single lane, which covers all its types
 * and modes. The commonest spellings also have a loop over all 32 lanes, for speed. */
#ifndef CLINIC_RANK_SIM_MACHINE_ALU_H
#define CLINIC_RANK_SIM_MACHINE_ALU_H

#include "rank/sim/machine/mode.h"

enum { MOST_SOURCES = 5, MOST_RESULTS = 4 };

/* One lane's registers. Bits above a source's type are arbitrary. */
typedef struct {
    const Mode *mode;
    uint64_t in[MOST_SOURCES];
    uint64_t out[MOST_RESULTS]; /* the first is the function's return value */
} Lane;

typedef uint64_t (*LaneFunction)(Lane *lane);

/* How a result depends on its sources. */
typedef enum {
    FLOW_MIX,    /* on every bit of all of them */
    FLOW_COPY,   /* it is one source, or part of it */
    FLOW_PACK,   /* it is pieces of the first few, side by side */
    FLOW_SELECT, /* it is the first or the second, as the third says */
    FLOW_AND,    /* a zero source decides it alone */
    FLOW_OR      /* a source of all ones decides it alone */
} ValueFlow;

typedef struct {
    const char *name;
    LaneFunction function;
    uint8_t sources;     /* at least */
    Modifiers modifiers; /* those that it understands */
    ValueFlow flow;
} Operation;

/* Each table ends with an empty row. */
extern const Operation integer_operations[], bit_operations[], float_operations[], mixed_operations[];

/* NULL if there is none of that name for the mode's type. */
const Operation *operation_named(const char *opcode, const Mode *mode);

typedef void (*WarpFunction)(void *result, const void *a, const void *b, const void *c);

typedef struct {
    const char *opcode;
    WarpFunction function;
    uint8_t widths[4]; /* bytes in a lane of the result and of each source; 0 for no source */
} WarpOperation;

const WarpOperation *warp_operation_named(const char *opcode);

static inline uint64_t low_bits(unsigned count) {
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

/* An integer of the given type, extended to 64 bits as its sign demands. */
static inline uint64_t extend(uint64_t value, PtxType type) {
    unsigned spare = 64U - type.bits;
    return type.class == PTX_SIGNED ? (uint64_t)((int64_t)(value << spare) >> spare)
                                    : value & low_bits(type.bits);
}

static inline uint64_t integer_source(const Lane *lane, unsigned index) {
    return extend(lane->in[index], lane->mode->from);
}

static inline bool type_is_float(PtxType type) { return type.class == PTX_FLOAT || type.class == PTX_BFLOAT; }

#endif
