/* Rewrites wmma, mma, ldmatrix and stmatrix. Each is a meeting of the warp, so each has a warp barrier. */
#include "rank/sim/machine/lowering.h"
#include "rank/sim/machine/matrix.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TYPES = 4, ROW_BYTES = 16 };

typedef struct {
    MatrixShape shape;
    ElementType types[MOST_TYPES]; /* in the opcode's order */
    unsigned type_count;
} MatrixOpcode;

static MatrixOpcode read_opcode(const char *opcode) {
    static const char *const names[] = {
        [ELEMENT_F16] = "f16", [ELEMENT_BF16] = "bf16", [ELEMENT_TF32] = "tf32", [ELEMENT_F32] = "f32",
        [ELEMENT_F64] = "f64", [ELEMENT_S8] = "s8",     [ELEMENT_U8] = "u8",     [ELEMENT_S32] = "s32"};
    MatrixOpcode read = {0};
    for (const char *dot = strchr(opcode, '.'); dot; dot = strchr(dot + 1, '.')) {
        char *rest = NULL;
        if (dot[1] == 'm' && dot[2] >= '1' && dot[2] <= '9') {
            read.shape.m = (uint8_t)strtoul(dot + 2, &rest, 10);
            read.shape.n = *rest == 'n' ? (uint8_t)strtoul(rest + 1, &rest, 10) : 0;
            read.shape.k = *rest == 'k' ? (uint8_t)strtoul(rest + 1, &rest, 10) : 0;
        }
        for (ElementType type = ELEMENT_F16; type <= ELEMENT_S32 && read.type_count < MOST_TYPES; type++)
            if (opcode_is(dot + 1, names[type])) read.types[read.type_count++] = type;
    }
    return read;
}

static bool fits(MatrixShape shape, MatrixRole role, ElementType type) {
    bool whole_tiles =
        shape.m && shape.n && shape.m % 8 == 0 && shape.n % 8 == 0 && shape.m <= 32 && shape.n <= 32;
    return type && whole_tiles && shape.k && shape.k <= 32 &&
           (role == MATRIX_C || shape.k % (4 * run_length(role, type)) == 0);
}

static uint8_t register_bits(ElementType type) { return type == ELEMENT_F64 ? 64 : 32; }

static unsigned registers_needed(MatrixShape shape, MatrixRole role, ElementType type) {
    return lane_elements(shape, role) * element_bytes(type) * 8 / register_bits(type);
}

static const char *move_of(ElementType type) { return type == ELEMENT_F64 ? "mov.b64" : "mov.b32"; }

typedef struct {
    MatrixShape shape;
    MatrixRole role;
    ElementType type;
    bool by_rows, stores;
    PtxOperand start, line_bytes; /* of this lane's first element, and from one row or column to the next */
} Tile;

static PtxOperand element_address(Lowering *lowering, const Tile *tile, unsigned index) {
    Position at = element_position(tile->shape, tile->role, tile->type, index);
    unsigned line = tile->by_rows ? at.row : at.column, within = tile->by_rows ? at.column : at.row;
    PtxOperand start =
        line ? VALUE(64, "mad.wide.u32", tile->line_bytes, literal(line), tile->start) : tile->start;
    return displaced(start, (int64_t)within * element_bytes(tile->type));
}

static void move_piece(Lowering *lowering, const Tile *tile, unsigned bits, PtxOperand value,
                       unsigned index) {
    const char *opcode =
        format_text("%s%s.b%u", tile->stores ? "st" : "ld", opcode_space(lowering->original->opcode), bits);
    PtxOperand address = element_address(lowering, tile, index);
    if (tile->stores)
        EMIT(opcode, address, value);
    else
        EMIT(opcode, value, address);
}

static void move_register(Lowering *lowering, const Tile *tile, PtxOperand whole, unsigned number) {
    unsigned bits = 8 * element_bytes(tile->type), count = register_bits(tile->type) / bits;
    if (count == 1 || tile->by_rows != (tile->role == MATRIX_B)) {
        move_piece(lowering, tile, count * bits, whole, number * count);
        return;
    }
    PtxOperand pieces[4];
    for (unsigned i = 0; i < count; i++) pieces[i] = new_register(lowering, 16);
    if (tile->stores) EMIT("mov.b32", operand_list(pieces, count), whole);
    for (unsigned i = 0; i < count; i++) move_piece(lowering, tile, bits, pieces[i], number * count + i);
    if (!tile->stores) EMIT("mov.b32", whole, operand_list(pieces, count));
}

static void locate_lane(Lowering *lowering, Tile *tile, PtxOperand address, PtxOperand stride) {
    PtxOperand bytes = literal(element_bytes(tile->type)), lane = special_value(lowering, "%laneid");
    PtxOperand across = VALUE(32, "shr.u32", lane, literal(2));
    PtxOperand along = VALUE(32, "mul.lo.u32", VALUE(32, "and.b32", lane, literal(3)),
                             literal(run_length(tile->role, tile->type)));
    bool runs_lie_in_lines = tile->by_rows != (tile->role == MATRIX_B);
    PtxOperand element = VALUE(32, "mad.lo.u32", runs_lie_in_lines ? across : along, stride,
                               runs_lie_in_lines ? along : across);
    tile->start = VALUE(64, "mad.wide.u32", element, bytes, address_register(lowering, address));
    tile->line_bytes = VALUE(32, "mul.lo.u32", stride, bytes);
    require_alignment(lowering, VALUE(64, "cvt.u64.u32", tile->line_bytes), ROW_BYTES);
}

bool lower_tile_transfer(Lowering *lowering) {
    const PtxInstruction *original = lowering->original;
    const char *opcode = original->opcode;
    MatrixOpcode read = read_opcode(opcode);
    MatrixRole role = opcode_has(opcode, "a") ? MATRIX_A : opcode_has(opcode, "b") ? MATRIX_B : MATRIX_C;
    Tile tile = {.shape = read.shape,
                 .role = role,
                 .type = read.types[0],
                 .by_rows = opcode_has(opcode, "row"),
                 .stores = opcode_has(opcode, "store")};
    if (!fits(tile.shape, role, tile.type) || original->operand_count < 2) return false;
    const PtxOperand *registers = &original->operands[tile.stores];
    unsigned needed = registers_needed(tile.shape, role, tile.type);
    if (item_count(registers) < needed) return false;

    unsigned rows = role == MATRIX_B ? tile.shape.k : tile.shape.m,
             columns = role == MATRIX_A ? tile.shape.k : tile.shape.n;
    EMIT("bar.warp.sync", literal(-1));
    locate_lane(lowering, &tile, original->operands[!tile.stores],
                original->operand_count > 2 ? original->operands[2] : literal(tile.by_rows ? columns : rows));
    for (unsigned i = 0; i < needed; i++) move_register(lowering, &tile, *item(registers, i), i);
    /* A fragment of halves has more registers than it needs, and holds its elements again in the rest. */
    for (unsigned i = needed; i < item_count(registers) && !tile.stores; i++)
        EMIT("mov.b32", *item(registers, i), *item(registers, i - needed));
    if (tile.stores) EMIT("bar.warp.sync", literal(-1));
    return true;
}

static MatrixProduct read_product(const char *opcode) {
    MatrixOpcode read = read_opcode(opcode);
    const ElementType *types = read.types;
    bool saturates = opcode_has(opcode, "satfinite");
    if (read.type_count == MOST_TYPES)
        return (MatrixProduct){read.shape, types[1], types[2], types[3], types[0], saturates};
    /* wmma names only the types of D and C where A and B are halves. Narrower numbers than bytes are not
     * supported. */
    bool of_halves = opcode_is(opcode, "wmma") && read.type_count == 2 && types[0] != ELEMENT_S32;
    return of_halves ? (MatrixProduct){read.shape, ELEMENT_F16, ELEMENT_F16, types[1], types[0], saturates}
                     : (MatrixProduct){0};
}

/* Copies a matrix into a run of `room` new registers, and returns the first. */
static PtxOperand stage(Lowering *lowering, const PtxOperand *registers, ElementType type, unsigned count,
                        unsigned room) {
    PtxOperand first = new_register(lowering, register_bits(type));
    for (unsigned i = 1; i < room; i++) new_register(lowering, register_bits(type));
    for (unsigned i = 0; i < count; i++)
        EMIT(move_of(type), {.kind = PTX_REGISTER, .index = first.index + i}, *item(registers, i));
    return first;
}

bool lower_matrix_product(Lowering *lowering) {
    const PtxInstruction *original = lowering->original;
    MatrixProduct product = read_product(original->opcode);
    const ElementType types[] = {product.a, product.b, product.c};
    unsigned counts[COUNT_OF(types)];
    for (MatrixRole role = MATRIX_A; role <= MATRIX_C; role++) {
        if (original->operand_count != 4 || !fits(product.shape, role, types[role])) return false;
        counts[role] = registers_needed(product.shape, role, types[role]);
        if (item_count(&original->operands[1 + role]) < counts[role]) return false;
    }
    unsigned results = registers_needed(product.shape, MATRIX_C, product.d);
    if (item_count(original->operands) != results) return false;

    PtxOperand firsts[COUNT_OF(types)], description = literal(0);
    for (MatrixRole role = MATRIX_A; role <= MATRIX_C; role++)
        firsts[role] = stage(lowering, &original->operands[1 + role], types[role], counts[role],
                             role == MATRIX_C ? lane_elements(product.shape, role) : counts[role]);
    memcpy(&description.value, &product, sizeof product);
    EMIT("bar.warp.sync", literal(-1));
    EMIT("matrix_product.b64", firsts[MATRIX_A], firsts[MATRIX_B], firsts[MATRIX_C], description);
    /* A result is undefined if its own part of C is, or this lane's part of its row of A. */
    for (unsigned i = 0; i < results; i++) {
        Position at = element_position(product.shape, MATRIX_C, product.d,
                                       i * lane_elements(product.shape, MATRIX_C) / results);
        PtxOperand result = {.kind = PTX_REGISTER, .index = firsts[MATRIX_C].index + i},
                   row = {.kind = PTX_REGISTER, .index = firsts[MATRIX_A].index + at.row / 8};
        EMIT(product.d == ELEMENT_F64 ? "first_of.b64" : "first_of.b32", *item(original->operands, i), result,
             row, row);
    }
    return true;
}

/* Where row `row` of the 8 x 8 matrix `number` starts, as the lane that names it says. */
static PtxOperand row_address(Lowering *lowering, PtxOperand own, PtxOperand row, uint32_t number) {
    PtxOperand from = VALUE(32, "add.s32", row, literal(8 * (int64_t)number));
    return VALUE(32, "shfl.sync.idx.b32", own, from, literal(31), literal(-1));
}

/* Eight lanes each name a row of halves, and lane 4 * g + t takes elements 2t and 2t + 1 of row g, or of
 * column g. */
bool lower_matrix_rows(Lowering *lowering) {
    const PtxInstruction *original = lowering->original;
    bool stores = opcode_is(original->opcode, "stmatrix");
    if (original->operand_count != 2 || !opcode_has(original->opcode, "m8n8") ||
        !opcode_has(original->opcode, "b16"))
        return false;
    const PtxOperand *registers = &original->operands[stores];
    EMIT("bar.warp.sync", literal(-1));
    /* The low half of a generic address in shared memory is its shared address. */
    PtxOperand own = VALUE(32, "cvt.u32.u64", address_register(lowering, original->operands[!stores])),
               lane = special_value(lowering, "%laneid");
    PtxOperand across = VALUE(32, "shr.u32", lane, literal(2)),
               along = VALUE(32, "shl.b32", VALUE(32, "and.b32", lane, literal(3)), literal(1));
    bool transposes = opcode_has(original->opcode, "trans");
    for (uint32_t i = 0; i < item_count(registers); i++) {
        PtxOperand halves[] = {new_register(lowering, 16), new_register(lowering, 16)};
        if (transposes && stores) EMIT("mov.b32", operand_list(halves, 2), *item(registers, i));
        for (int half = 0; half <= transposes; half++) {
            PtxOperand row = row_address(lowering, own,
                                         transposes ? VALUE(32, "add.s32", along, literal(half)) : across, i);
            require_alignment(lowering, VALUE(64, "cvt.u64.u32", row), ROW_BYTES);
            PtxOperand address = VALUE(32, "mad.lo.u32", transposes ? across : along, literal(2), row),
                       value = transposes ? halves[half] : *item(registers, i);
            if (stores)
                EMIT(transposes ? "st.shared.b16" : "st.shared.b32", address, value);
            else
                EMIT(transposes ? "ld.shared.b16" : "ld.shared.b32", value, address);
        }
        if (transposes && !stores) EMIT("mov.b32", *item(registers, i), operand_list(halves, 2));
    }
    if (stores) EMIT("bar.warp.sync", literal(-1));
    return true;
}
