/* Moving data between registers and memory. Nothing here calls memcpy with a size that varies: the sanitizer
 * would take a kernel's access to managed memory for the host's. */
#include "rank/sim/machine/execute.h"

static inline uint64_t read_element(const uint8_t *at, unsigned size) {
    if (size == 4) return *(const uint32_t *)at;
    if (size == 8) return *(const uint64_t *)at;
    return size == 2 ? *(const uint16_t *)at : *at;
}

static inline void write_element(uint8_t *at, unsigned size, uint64_t value) {
    if (size == 4)
        *(uint32_t *)at = (uint32_t)value;
    else if (size == 8)
        *(uint64_t *)at = value;
    else if (size == 2)
        *(uint16_t *)at = (uint16_t)value;
    else
        *at = (uint8_t)value;
}

/* A register may be wider than what is loaded into it. */
static inline uint64_t load_element(const Instruction *instruction, const uint8_t *at) {
    uint64_t value = read_element(at, instruction->element_size);
    return instruction->mode.type.class == PTX_SIGNED ? extend(value, instruction->mode.type) : value;
}

#define DEFINE_WHOLE_WARP(bits)                                                                              \
    typedef struct {                                                                                         \
        uint##bits##_t lanes[LANES];                                                                         \
    } Row##bits;                                                                                             \
    static inline void gather##bits(Row##bits *restrict row, const uint8_t *restrict bytes,                  \
                                    const Access *access) {                                                  \
        if (access->contiguous && access->size == (bits) / 8)                                                \
            *row = *(const Row##bits *)(bytes + access->lowest);                                             \
        else                                                                                                 \
            for (unsigned lane = 0; lane < LANES; lane++)                                                    \
                row->lanes[lane] = *(const uint##bits##_t *)(bytes + access->offsets[lane]);                 \
    }

DEFINE_WHOLE_WARP(32)
DEFINE_WHOLE_WARP(64)

VECTORIZED static void load(const Access *access) {
    const Instruction *instruction = access->instruction;
    const Frame *frame = access->path->frame;
    const uint8_t *bytes = access->region->bytes;
    for (unsigned i = 0; i < instruction->mode.results; i++, bytes += instruction->element_size) {
        Operand result = instruction->results[i];
        if (access->lanes != frame->lanes || result.width != instruction->element_size) {
            FOR_LANES(lane, access->lanes)
            operand_set(frame, result, lane, load_element(instruction, bytes + access->offsets[lane]));
        } else if (result.width == 4) {
            gather32(operand_lanes(frame, result), bytes, access);
        } else {
            gather64(operand_lanes(frame, result), bytes, access);
        }
    }
}

static inline void store_lane(const Access *access, unsigned lane, uint8_t *bytes) {
    const Instruction *instruction = access->instruction;
    for (unsigned i = 1; i < instruction->mode.sources; i++, bytes += instruction->element_size)
        write_element(bytes, instruction->element_size,
                      operand_get(access->path->frame, instruction->sources[i], lane));
}

void access_stored_bytes(const Access *access, unsigned lane, uint8_t bytes[static 16]) {
    store_lane(access, lane, bytes);
}

VECTORIZED static void store(const Access *access) {
    Operand value = access->instruction->sources[1];
    const void *row = operand_lanes(access->path->frame, value);
    uint8_t *bytes = access->region->bytes;
    bool plain = access->size == value.width && access->instruction->mode.sources == 2;
    if (plain && access->contiguous && value.width == 4)
        *(Row32 *)(bytes + access->lowest) = *(const Row32 *)row;
    else if (plain && access->contiguous)
        *(Row64 *)(bytes + access->lowest) = *(const Row64 *)row;
    else
        FOR_LANES(lane, access->lanes) store_lane(access, lane, bytes + access->offsets[lane]);
}

static void update(const Access *access) {
    const Instruction *instruction = access->instruction;
    const Frame *frame = access->path->frame;
    Mode mode = instruction->mode;
    bool flushes =
        mode.type.class == PTX_FLOAT && mode.type.bits == 32 && access->region->space == PTX_GLOBAL;
    mode.modifiers = flushes ? MOD(FTZ) : 0;
    Lane values = {.mode = &mode};
    for (Mask left = access->lanes; left;) {
        unsigned lane = access->launch->reversed_warps ? last_lane(left) : first_lane(left);
        left &= ~lane_bit(lane);
        uint8_t *at = access->region->bytes + access->offsets[lane];
        values.in[0] = read_element(at, access->size);
        for (unsigned i = 1; i < mode.sources; i++)
            values.in[i] = operand_get(frame, instruction->sources[i], lane);
        write_element(at, access->size, instruction->lane_function(&values));
        if (mode.results) operand_set(frame, instruction->results[0], lane, values.in[0]);
    }
}

void transfer(const Access *access) {
    if (access->op == OP_LOAD)
        load(access);
    else if (access->op == OP_STORE)
        store(access);
    else
        update(access);
}

void transfer_value(const Access *access, uint64_t *value) {
    uint8_t *at = access->region->bytes + access->lowest;
    if (access->op == OP_LOAD)
        *value = read_element(at, access->size);
    else
        write_element(at, access->size, *value);
}

VECTORIZED void load_parameter(const Path *path, Mask lanes) {
    const Instruction *instruction = path->next;
    const uint8_t *bytes = path->warp->launch->parameters.bytes + instruction->displacement;
    for (unsigned i = 0; i < instruction->mode.results; i++, bytes += instruction->element_size) {
        Operand result = instruction->results[i];
        uint64_t value = load_element(instruction, bytes);
        void *row = operand_lanes(path->frame, result);
        if (lanes != path->frame->lanes)
            FOR_LANES(lane, lanes) operand_set(path->frame, result, lane, value);
        else if (result.width == 4)
            for (unsigned lane = 0; lane < LANES; lane++) ((uint32_t *)row)[lane] = (uint32_t)value;
        else
            for (unsigned lane = 0; lane < LANES; lane++) ((uint64_t *)row)[lane] = value;
    }
}
