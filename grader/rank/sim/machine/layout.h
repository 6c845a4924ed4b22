/* Where a function's registers, constants and variables go while it is being decoded. */
#ifndef CLINIC_RANK_SIM_MACHINE_LAYOUT_H
#define CLINIC_RANK_SIM_MACHINE_LAYOUT_H

#include "rank/sim/machine/code.h"

typedef struct {
    uint64_t value;
    Operand operand;
} Constant;

typedef struct {
    Function *function;
    Operand *registers; /* by the PTX's index */
    Operand sink, carry;
    LIST(Constant) constants;
    uint32_t constant_bytes;
    bool refused; /* the current instruction has an operand that the simulator lacks */
} Layout;

/* What a name stands for: a register (or a constant zero) plus a number. */
typedef struct {
    Operand base;
    uint64_t offset;
} Address;

Layout layout_begin(Function *function, const uint8_t *register_bits, size_t registers);
void layout_end(Layout *layout);

Operand layout_constant(Layout *layout, uint64_t value, unsigned width);
/* A literal becomes a constant of `type`, in lanes of `width` bytes. */
Operand layout_source(Layout *layout, const PtxOperand *operand, PtxType type, unsigned width);
Operand layout_result(Layout *layout, const PtxOperand *operand);
Address layout_address(Layout *layout, const PtxOperand *operand);
void layout_uses_shared(Function *function, const PtxVariable *variable);

#endif
