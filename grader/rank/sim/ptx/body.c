/* A function's body: registers, source locations, labels and instructions, in nested scopes. */
#include "rank/sim/ptx/parser.h"

#include <string.h>

enum { MOST_REGISTERS = 1 << 20 };

static void parse_registers(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    PtxFunction *function = parser->function;
    PtxType type = {0};
    if (lexer->token.kind == TOKEN_DIRECTIVE)
        type = ptx_type_named(lexer->token.text + 1, lexer->token.length - 1);
    if (!type.bits) lex_expected(lexer, "a register type");
    lex_next(lexer);
    do {
        Token name = lex_name(lexer);
        uint32_t count = 0, first = (uint32_t)function->register_bits.count;
        if (lex_accept(lexer, "<")) {
            count = (uint32_t)lex_count(lexer, MOST_REGISTERS);
            lex_expect(lexer, ">");
        }
        if (first + count > MOST_REGISTERS) lex_fail(lexer, "more than %d registers", MOST_REGISTERS);
        parser_declare(parser, name, count, (PtxOperand){.kind = PTX_REGISTER, .index = first});
        for (uint32_t i = 0; i < count || i == 0; i++)
            LIST_ADD(function->register_bits, (uint8_t)(type.bits << type.paired));
    } while (lex_accept(lexer, ","));
    lex_expect(lexer, ";");
}

static PtxLocation parse_position(Lexer *lexer) {
    PtxLocation position = {.file = (uint32_t)lex_count(lexer, UINT16_MAX - 1)};
    position.line = (uint32_t)lex_count(lexer, INT32_MAX);
    position.column = (uint32_t)lex_count(lexer, INT32_MAX);
    return position;
}

static uint64_t position_key(PtxLocation position) {
    return (uint64_t)position.file << 48 | (uint64_t)position.line << 16 | (position.column & UINT16_MAX);
}

static const PtxLocation *remember(Parser *parser, PtxLocation position) {
    PtxLocation *kept = arena_allocate(&parser->module->arena, 1, sizeof *kept);
    *kept = position;
    map_slot(&parser->locations, position_key(position))->pointer = kept;
    return kept;
}

/* `inlined_at` gives only the call's position. That call's own callers are in the latest .loc for it. */
static void parse_location(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    PtxLocation position = parse_position(lexer);
    while (lex_accept(lexer, ",")) {
        if (lex_accept(lexer, "inlined_at")) {
            PtxLocation call = parse_position(lexer);
            position.inlined_at = map_get(&parser->locations, position_key(call)).pointer;
            if (!position.inlined_at) position.inlined_at = remember(parser, call);
        } else {
            lex_expect(lexer, "function_name");
            lex_name(lexer);
            if (lex_accept(lexer, "+")) lex_literal(lexer);
        }
    }
    const PtxLocation *location = remember(parser, position);
    if (position.line) parser->location = location; /* line 0 is code that the compiler made up */
}

static void parse_label(Parser *parser, Token name) {
    Lexer *lexer = &parser->lexer;
    PtxOperand meaning = {.kind = PTX_LABEL, .index = (uint32_t)parser->function->instructions.count};
    if (lex_accept(lexer, ".branchtargets"))
        meaning = parse_list(parser, ";", 0);
    else if (lex_accept(lexer, ".callprototype") || lex_accept(lexer, ".calltargets"))
        lex_skip_past(lexer, ";");
    LIST_ADD(parser->labels, (Label){name, parser->scope, meaning});
}

static void parse_instruction(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    PtxInstruction instruction = {.location = parser->location};
    if (lex_accept(lexer, "@")) {
        instruction.guard = parse_operand(parser, 0);
        if (instruction.guard.kind != PTX_REGISTER) lex_fail(lexer, "a guard must be a declared register");
    }
    if (lexer->token.kind != TOKEN_NAME) lex_expected(lexer, "an instruction");
    Token name = lex_next(lexer);
    if (lex_accept(lexer, ":")) {
        parse_label(parser, name);
        return;
    }
    PtxOperand operands = parse_list(parser, ";", 0);
    instruction.opcode = parser_text(parser, name);
    instruction.operands = operands.items;
    instruction.operand_count = operands.index;
    instruction.forbids_unrolling = parser->forbids_unrolling;
    parser->forbids_unrolling = false;
    LIST_ADD(parser->function->instructions, instruction);
}

static void parse_directive(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    if (lex_accept(lexer, ".loc")) {
        parse_location(parser);
    } else if (lex_accept(lexer, ".reg")) {
        parse_registers(parser);
    } else if (lex_accept(lexer, ".pragma")) {
        parser->forbids_unrolling |= token_is(lexer->token, "\"nounroll\"");
        lex_skip_past(lexer, ";");
    } else {
        PtxVariable *variable = parse_variable(parser);
        LIST_ADD(parser->function->variables, variable);
        lex_expect(lexer, ";");
    }
}

static void parse_scope(Parser *parser, unsigned depth) {
    Lexer *lexer = &parser->lexer;
    if (depth > PARSER_DEEPEST) lex_fail(lexer, "braces are nested more than %d deep", PARSER_DEEPEST);
    size_t outer_symbols = parser->symbols.count;
    uint32_t outer = parser->scope;
    parser->scope = (uint32_t)parser->scope_parents.count;
    LIST_ADD(parser->scope_parents, outer);
    while (!lex_accept(lexer, "}")) {
        if (lex_accept(lexer, "{"))
            parse_scope(parser, depth + 1);
        else if (lexer->token.kind == TOKEN_DIRECTIVE)
            parse_directive(parser);
        else if (!lex_accept(lexer, ";"))
            parse_instruction(parser);
    }
    parser->symbols.count = outer_symbols;
    parser->scope = outer;
}

static PtxOperand label_meaning(Parser *parser, LabelUse use) {
    for (uint32_t scope = use.scope;; scope = parser->scope_parents.items[scope]) {
        for (size_t i = 0; i < parser->labels.count; i++) {
            const Label *label = &parser->labels.items[i];
            if (label->scope == scope && token_is(label->name, use.operand->name)) return label->meaning;
        }
        if (scope == 0)
            lex_fail(&parser->lexer, "'%.40s' is not declared in %.60s", use.operand->name,
                     parser->function->name);
    }
}

void parse_body(Parser *parser) {
    parser->scope = 0;
    parser->scope_parents.count = parser->labels.count = parser->label_uses.count = 0;
    parser->location = NULL;
    parse_scope(parser, 0);
    for (size_t i = 0; i < parser->label_uses.count; i++)
        *parser->label_uses.items[i].operand = label_meaning(parser, parser->label_uses.items[i]);
    map_free(&parser->locations);
}
