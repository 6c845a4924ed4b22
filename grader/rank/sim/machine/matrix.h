/* The tensor cores. A warp holds each matrix of D = A * B + C spread over its lanes' registers, in the layout
 * that the PTX ISA gives for mma. wmma's layout is not promised, and is the same here, as it is on the card.
 */
#ifndef CLINIC_RANK_SIM_MACHINE_MATRIX_H
#define CLINIC_RANK_SIM_MACHINE_MATRIX_H

#include "rank/sim/machine/machine.h"

typedef enum { MATRIX_A, MATRIX_B, MATRIX_C } MatrixRole;
typedef enum {
    ELEMENT_NONE,
    ELEMENT_F16,
    ELEMENT_BF16,
    ELEMENT_TF32,
    ELEMENT_F32,
    ELEMENT_F64,
    ELEMENT_S8,
    ELEMENT_U8,
    ELEMENT_S32
} ElementType;

typedef struct {
    uint8_t m, n, k;
} MatrixShape;

typedef struct {
    MatrixShape shape;
    uint8_t a, b, c, d; /* each an ElementType */
    bool saturates;
} MatrixProduct;

/* Each lane has runs of adjacent elements: along a row in A and C, and down a column in B. Lane 4 * g + t has
 * those that lane 0 has, moved g places across the runs and t runs along them. */
typedef struct {
    unsigned row, column;
} Position;

unsigned element_bytes(ElementType type);
unsigned run_length(MatrixRole role, ElementType type);
unsigned lane_elements(MatrixShape shape, MatrixRole role);
Position element_position(MatrixShape shape, MatrixRole role, ElementType type,
                          unsigned index); /* in lane 0 */

/* Its sources are the first registers of A, of B and of C, and then the MatrixProduct's bytes. D replaces C.
 */
void execute_matrix_product(Path *path);
bool is_part_of_matrix_instruction(const Instruction *instruction);
MatrixProduct matrix_product_of(const Instruction *instruction);
uint16_t matrix_operations(const Instruction *instruction); /* a lane's share */

#endif
