/* Operands, and the names that they refer to. A name that is not in scope is taken for a label. */
#include "rank/sim/ptx/parser.h"

#include <ctype.h>
#include <string.h>

const char *parser_text(Parser *parser, Token token) {
    return arena_text(&parser->module->arena, token.text, token.length);
}

void parser_declare(Parser *parser, Token name, uint32_t count, PtxOperand meaning) {
    LIST_ADD(parser->symbols, (ScopedName){name, count, meaning});
}

static bool symbol_covers(const ScopedName *symbol, Token name, uint32_t *number) {
    size_t stem = symbol->name.length;
    if (symbol->count ? name.length <= stem || name.length > stem + 9 : name.length != stem) return false;
    *number = 0;
    for (size_t i = stem; i < name.length; i++) {
        if (!isdigit((unsigned char)name.text[i])) return false;
        *number = *number * 10 + (uint32_t)(name.text[i] - '0');
    }
    return (!symbol->count || *number < symbol->count) && memcmp(name.text, symbol->name.text, stem) == 0;
}

static PtxOperand look_up(Parser *parser, Token name) {
    for (size_t i = parser->symbols.count; i-- > 0;) {
        uint32_t number = 0;
        if (!symbol_covers(&parser->symbols.items[i], name, &number)) continue;
        PtxOperand meaning = parser->symbols.items[i].meaning;
        meaning.index += number;
        return meaning;
    }
    if (token_is(name, "_")) return (PtxOperand){.kind = PTX_NOTHING};
    if (token_is(name, "WARP_SZ")) return (PtxOperand){.kind = PTX_INTEGER, .value = 32};
    return (PtxOperand){.kind = name.text[0] == '%' ? PTX_SPECIAL : PTX_LABEL,
                        .name = parser_text(parser, name)};
}

static PtxOperand close_list(Parser *parser, size_t first) {
    size_t count = parser->pending.count - first;
    PtxOperand *items = arena_allocate(&parser->module->arena, count, sizeof *items);
    for (size_t i = 0; i < count; i++) {
        items[i] = parser->pending.items[first + i];
        if (items[i].kind != PTX_LABEL) continue;
        if (!parser->function) lex_fail(&parser->lexer, "'%.60s' is not declared", items[i].name);
        LIST_ADD(parser->label_uses, (LabelUse){&items[i], parser->scope});
    }
    parser->pending.count = first;
    return (PtxOperand){.kind = PTX_LIST, .index = (uint32_t)count, .items = items};
}

/* Not inside LIST_ADD: reading an operand may itself grow the list. */
static void add_pending(Parser *parser, PtxOperand item) { LIST_ADD(parser->pending, item); }

PtxOperand parse_list(Parser *parser, const char *closer, unsigned depth) {
    size_t first = parser->pending.count;
    if (!token_is(parser->lexer.token, closer)) {
        do add_pending(parser, parse_operand(parser, depth + 1));
        while (lex_accept(&parser->lexer, ","));
    }
    lex_expect(&parser->lexer, closer);
    return close_list(parser, first);
}

static PtxOperand parse_single(Parser *parser, const char *closer, unsigned depth) {
    PtxOperand list = parse_list(parser, closer, depth);
    return list.index == 1 && list.items[0].kind != PTX_LABEL ? list.items[0] : list;
}

static PtxOperand parse_named(Parser *parser, unsigned depth) {
    Lexer *lexer = &parser->lexer;
    bool negated = lex_accept(lexer, "!");
    Token name = lex_name(lexer);
    PtxOperand operand = token_is(name, "generic") && lex_accept(lexer, "(")
                             ? parse_single(parser, ")", depth)
                             : look_up(parser, name);
    operand.negated = negated;
    if (lex_accept(lexer, "+") || token_is(lexer->token, "-")) operand.value += lex_literal(lexer).value;
    if (!lex_accept(lexer, "|")) return operand;
    size_t first = parser->pending.count;
    add_pending(parser, operand);
    add_pending(parser, look_up(parser, lex_name(lexer)));
    return close_list(parser, first);
}

PtxOperand parse_operand(Parser *parser, unsigned depth) {
    Lexer *lexer = &parser->lexer;
    if (depth > PARSER_DEEPEST) lex_fail(lexer, "brackets are nested more than %d deep", PARSER_DEEPEST);
    if (lex_accept(lexer, "{")) return parse_list(parser, "}", depth);
    if (lex_accept(lexer, "(")) return parse_list(parser, ")", depth);
    if (lex_accept(lexer, "[")) return parse_single(parser, "]", depth);
    if (lexer->token.kind == TOKEN_NUMBER || token_is(lexer->token, "-")) return lex_literal(lexer);
    if (lexer->token.kind != TOKEN_NAME && !token_is(lexer->token, "!")) lex_expected(lexer, "an operand");
    return parse_named(parser, depth);
}
