/* What the parts of the parser share. Everything that a parse owns hangs from here or from the module, so
 * that the jump on an error leaks nothing. */
#ifndef CLINIC_RANK_SIM_PTX_PARSER_H
#define CLINIC_RANK_SIM_PTX_PARSER_H

#include "base/map.h"
#include "rank/sim/ptx/lexer.h"

/* A name in scope. With a count it stands for the registers name0, name1, ... */
typedef struct {
    Token name;
    uint32_t count;
    PtxOperand meaning;
} ScopedName;

typedef struct {
    Token name;
    uint32_t scope;
    PtxOperand meaning; /* a label, or the list of a .branchtargets */
} Label;

typedef struct {
    PtxOperand *operand;
    uint32_t scope;
} LabelUse;

typedef struct {
    Lexer lexer;
    PtxModule *module;
    LIST(ScopedName) symbols; /* innermost last */
    LIST(PtxOperand) pending; /* the items of the lists being read */

    PtxFunction *function;
    LIST(uint32_t) scope_parents;
    uint32_t scope;
    LIST(Label) labels;
    LIST(LabelUse) label_uses;
    const PtxLocation *location;
    bool forbids_unrolling; /* for the next instruction */
    Map locations;          /* the latest one at each position */
} Parser;

enum { PARSER_DEEPEST = 64 };

const char *parser_text(Parser *parser, Token token);
void parser_declare(Parser *parser, Token name, uint32_t count, PtxOperand meaning);

PtxOperand parse_operand(Parser *parser, unsigned depth);
/* Reads operands up to and including `closer`. */
PtxOperand parse_list(Parser *parser, const char *closer, unsigned depth);
/* Reads one variable, from its state space on. */
PtxVariable *parse_variable(Parser *parser);
/* Reads a function's statements, from after its opening brace. */
void parse_body(Parser *parser);

#endif
