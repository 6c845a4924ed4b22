/* PTX text as a syntax tree with every name resolved. The parser knows no opcode, so an instruction that the
 * simulator lacks is only an error for a program that reaches it. */
#ifndef CLINIC_RANK_SIM_PTX_PTX_H
#define CLINIC_RANK_SIM_PTX_PTX_H

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    PTX_UNTYPED,
    PTX_BITS,
    PTX_UNSIGNED,
    PTX_SIGNED,
    PTX_FLOAT,
    PTX_BFLOAT,
    PTX_PREDICATE
} PtxClass;

typedef struct {
    uint8_t class; /* a PtxClass */
    uint8_t bits;  /* of one element */
    bool paired;   /* two elements in one register, as in f16x2 */
} PtxType;

/* `name` has no dot. The class is PTX_UNTYPED if it names no type. */
PtxType ptx_type_named(const char *name, size_t length);

typedef enum { PTX_GENERIC, PTX_GLOBAL, PTX_CONSTANT, PTX_SHARED, PTX_LOCAL, PTX_PARAMETER } PtxSpace;

PtxSpace ptx_space_named(const char *name, size_t length);

/* A source position and, for inlined code, the call that it was inlined at. */
typedef struct PtxLocation {
    uint32_t file, line, column;
    const struct PtxLocation *inlined_at;
} PtxLocation;

typedef struct PtxVariable PtxVariable;
typedef struct PtxFunction PtxFunction;

typedef enum {
    PTX_NOTHING, /* an absent guard, or the sink `_` */
    PTX_REGISTER,
    PTX_SPECIAL, /* %tid.x and its kind */
    PTX_INTEGER,
    PTX_FLOAT32,
    PTX_FLOAT64,
    PTX_VARIABLE,
    PTX_FUNCTION,
    PTX_LABEL,
    PTX_LIST /* {a, b}, (a, b) or a|b */
} PtxOperandKind;

typedef struct PtxOperand {
    PtxOperandKind kind;
    bool negated;
    uint32_t index; /* of a register; of a label's instruction; a list's length */
    uint64_t value; /* a literal's bits, or the offset added to a name */
    union {
        const char *name; /* of a special register or a label */
        const PtxVariable *variable;
        const PtxFunction *function;
        struct PtxOperand *items;
    };
} PtxOperand;

struct PtxVariable {
    const char *name;
    PtxSpace space;
    PtxType type;
    bool external, visible, managed; /* a visible one is the same variable in every file */
    bool is_reserved;                /* the shared memory that the card keeps for libraries */
    uint64_t size, alignment;
    PtxOperand initial; /* a list of the leading elements; the rest are zero */
};

typedef struct {
    const char *opcode; /* with its modifiers: "ld.global.f32" */
    PtxOperand guard;
    PtxOperand *operands; /* an address [a+4] is the operand a with the value 4 */
    uint32_t operand_count;
    const PtxLocation *location;
    const char *lowered_from; /* the opcode of a larger instruction that this is a part of, or NULL */
    bool forbids_unrolling;   /* it is the first of a loop that has .pragma "nounroll" */
} PtxInstruction;

typedef LIST(PtxVariable *) PtxVariables;

struct PtxFunction {
    const char *name;
    bool kernel, defined, needs_cluster;
    uint64_t most_threads;   /* from __launch_bounds__, or 0 */
    PtxVariables parameters; /* the results first */
    PtxVariables variables;  /* declared in the body */
    LIST(uint8_t) register_bits;
    LIST(PtxInstruction) instructions;
};

typedef struct {
    uint32_t number;
    const char *path;
} PtxFile;

typedef struct {
    LIST(PtxFunction *) functions;
    PtxVariables variables;
    LIST(PtxFile) files;
    char error[160]; /* "line 12: expected ';' but found '}'", or empty */
    Arena arena;
} PtxModule;

/* Never NULL: look at `error`. */
PtxModule *ptx_parse(const char *text, size_t length);
void ptx_free(PtxModule *module);
const char *ptx_file_path(const PtxModule *module, uint32_t number);

#endif
