#include "rank/sim/machine/matrix.h"

#include "rank/sim/machine/execute.h"
#include "rank/sim/machine/floats.h"

#include <string.h>

enum { LONGEST_SIDE = 32 };
typedef double Matrix[LONGEST_SIDE][LONGEST_SIDE];

static const PtxType half_type = {PTX_FLOAT, 16, false}, single_type = {PTX_FLOAT, 32, false},
                     double_type = {PTX_FLOAT, 64, false};

unsigned element_bytes(ElementType type) {
    if (type == ELEMENT_S8 || type == ELEMENT_U8) return 1;
    return type == ELEMENT_F16 || type == ELEMENT_BF16 ? 2 : type == ELEMENT_F64 ? 8 : 4;
}

static unsigned in_one_register(ElementType type) {
    return type == ELEMENT_F64 ? 1 : 4 / element_bytes(type);
}
unsigned run_length(MatrixRole role, ElementType type) {
    return role == MATRIX_C ? 2 : in_one_register(type);
}

unsigned lane_elements(MatrixShape shape, MatrixRole role) {
    return (unsigned)(role == MATRIX_B ? shape.k : shape.m) * (role == MATRIX_A ? shape.k : shape.n) / LANES;
}

Position element_position(MatrixShape shape, MatrixRole role, ElementType type, unsigned index) {
    unsigned length = run_length(role, type), run = index / length, within = index % length;
    unsigned runs_down = role == MATRIX_B ? shape.k / (4 * length) : shape.m / 8U;
    if (role == MATRIX_B) return (Position){run % runs_down * 4 * length + within, run / runs_down * 8};
    return (Position){run % runs_down * 8, run / runs_down * 4 * length + within};
}

static float single_from(uint32_t bits) {
    union {
        uint32_t bits;
        float value;
    } number = {bits};
    return number.value;
}

/* A half's bits are a float's with another bias, except for infinity and NaN. */
static double value_of(uint64_t bits, ElementType type) {
    switch (type) {
    case ELEMENT_F16:
        if ((bits & 0x7c00) == 0x7c00) return float_unpack(bits, half_type, 0);
        return (double)single_from((uint32_t)((bits & 0x8000) << 16 | (bits & 0x7fff) << 13)) * 0x1p112;
    case ELEMENT_BF16:
        return single_from((uint32_t)bits << 16);
    case ELEMENT_TF32:
        return single_from((uint32_t)bits & ~0x1fffU);
    case ELEMENT_F32:
        return single_from((uint32_t)bits);
    case ELEMENT_F64:
        return float_unpack(bits, double_type, 0);
    case ELEMENT_S8:
        return (int8_t)bits;
    case ELEMENT_U8:
        return (uint8_t)bits;
    default:
        return (int32_t)bits;
    }
}

static uint64_t bits_of(double value, const MatrixProduct *product) {
    if (product->d != ELEMENT_S32)
        return float_pack(value,
                          product->d == ELEMENT_F16   ? half_type
                          : product->d == ELEMENT_F32 ? single_type
                                                      : double_type,
                          0);
    if (product->saturates) value = value > INT32_MAX ? INT32_MAX : value < INT32_MIN ? INT32_MIN : value;
    return (uint32_t)(int64_t)value;
}

static Operand register_holding(Operand first, ElementType type, unsigned index) {
    first.offset += index / in_one_register(type) * LANES * first.width;
    return first;
}

static double *cell_of(Matrix matrix, MatrixRole role, Position at, unsigned length, unsigned lane) {
    unsigned across = lane / 4, along = lane % 4 * length;
    return role == MATRIX_B ? &matrix[at.row + along][at.column + across]
                            : &matrix[at.row + across][at.column + along];
}

static void gather(const Path *path, MatrixShape shape, MatrixRole role, ElementType type, Matrix matrix) {
    unsigned length = run_length(role, type);
    for (unsigned index = 0; index < lane_elements(shape, role); index++) {
        Operand holder = register_holding(path->next->sources[role], type, index);
        Position at = element_position(shape, role, type, index);
        unsigned shift = index % in_one_register(type) * 8 * element_bytes(type);
        for (unsigned lane = 0; lane < LANES; lane++)
            *cell_of(matrix, role, at, length, lane) =
                value_of(operand_get(path->frame, holder, lane) >> shift, type);
    }
}

static void scatter(const Path *path, const MatrixProduct *product, Matrix matrix) {
    for (unsigned index = 0; index < lane_elements(product->shape, MATRIX_C); index++) {
        Operand holder = register_holding(path->next->sources[MATRIX_C], product->d, index);
        Position at = element_position(product->shape, MATRIX_C, product->d, index);
        bool is_upper_half = index % in_one_register(product->d);
        for (unsigned lane = 0; lane < LANES; lane++) {
            uint64_t bits = bits_of(*cell_of(matrix, MATRIX_C, at, 2, lane), product);
            operand_set(path->frame, holder, lane,
                        is_upper_half ? operand_get(path->frame, holder, lane) | bits << 16 : bits);
        }
    }
}

/* Narrow types are summed in doubles and rounded once. A card keeps fewer bits, so its last one may differ.
 */
VECTORIZED_FMA static void multiply(MatrixShape shape, Matrix a, Matrix b, Matrix c) {
    for (unsigned row = 0; row < shape.m; row++)
        for (unsigned k = 0; k < shape.k; k++)
            for (unsigned column = 0; column < shape.n; column++)
                c[row][column] = __builtin_fma(a[row][k], b[k][column], c[row][column]);
}

bool is_part_of_matrix_instruction(const Instruction *instruction) {
    const char *whole = instruction->ptx ? instruction->ptx->lowered_from : NULL;
    return whole && (opcode_is(whole, "wmma") || opcode_is(whole, "mma") || opcode_is(whole, "ldmatrix") ||
                     opcode_is(whole, "stmatrix"));
}

MatrixProduct matrix_product_of(const Instruction *instruction) {
    MatrixProduct product;
    memcpy(&product, &instruction->ptx->operands[3].value, sizeof product);
    return product;
}

uint16_t matrix_operations(const Instruction *instruction) {
    MatrixShape shape = matrix_product_of(instruction).shape;
    return (uint16_t)(2 * shape.m * shape.n * shape.k / LANES);
}

void execute_matrix_product(Path *path) {
    enum { COST_OF_PRODUCT = 200 };
    if (path->lanes != ALL_LANES) {
        fault_launch((Fault){.kind = FAULT_PARTIAL_WARP, .path = path, .lanes = path->lanes});
        return;
    }
    MatrixProduct product = matrix_product_of(path->next);
    static Matrix a, b, c; /* only one warp runs at a time */
    gather(path, product.shape, MATRIX_A, product.a, a);
    gather(path, product.shape, MATRIX_B, product.b, b);
    gather(path, product.shape, MATRIX_C, product.c, c);
    multiply(product.shape, a, b, c);
    scatter(path, &product, c);
    path->warp->launch->steps += COST_OF_PRODUCT;
    path->next++;
}
