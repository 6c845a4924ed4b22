/* The top level of a PTX module: variables, function headers and file names. */
#include "rank/sim/ptx/parser.h"

#include <stdlib.h>
#include <string.h>

static const uint64_t largest_variable = (uint64_t)1 << 32;

static void parse_qualifier(Lexer *lexer, PtxVariable *variable) {
    PtxType type = ptx_type_named(lexer->token.text + 1, lexer->token.length - 1);
    PtxSpace space = ptx_space_named(lexer->token.text + 1, lexer->token.length - 1);
    if (type.bits || space) {
        if (type.bits) variable->type = type;
        if (!variable->space) variable->space = space; /* a later one is what a .ptr points to */
        lex_next(lexer);
    } else if (lex_accept(lexer, ".align")) {
        uint64_t alignment = lex_count(lexer, UINT16_MAX);
        if (!variable->type.bits) variable->alignment = alignment; /* likewise */
    } else if (lex_accept(lexer, ".attribute")) {
        lex_expect(lexer, "(");
        variable->managed = token_is(lexer->token, ".managed");
        lex_skip_past(lexer, ")");
    } else if (!lex_accept(lexer, ".ptr")) {
        lex_expected(lexer, "a declaration");
    }
}

static void parse_initializer(Parser *parser, PtxVariable *variable, uint64_t element, bool unsized) {
    PtxOperand initial = parse_operand(parser, 0);
    if (initial.kind == PTX_LABEL) lex_fail(&parser->lexer, "'%.60s' is not declared", initial.name);
    if (initial.kind != PTX_LIST) {
        PtxOperand *only = arena_allocate(&parser->module->arena, 1, sizeof *only);
        *only = initial;
        initial = (PtxOperand){.kind = PTX_LIST, .index = 1, .items = only};
    }
    if (unsized) variable->size = initial.index * element;
    if (initial.index * element > variable->size)
        lex_fail(&parser->lexer, "too many values for %.60s", variable->name);
    variable->initial = initial;
}

PtxVariable *parse_variable(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    PtxVariable *variable = arena_allocate(&parser->module->arena, 1, sizeof *variable);
    while (lexer->token.kind == TOKEN_DIRECTIVE) parse_qualifier(lexer, variable);
    if (!variable->space || variable->type.bits < 8) lex_expected(lexer, "a state space and a type");
    Token name = lex_name(lexer);
    uint64_t element = (uint64_t)(variable->type.bits / 8) << variable->type.paired;
    variable->name = parser_text(parser, name);
    variable->size = element;
    if (!variable->alignment) variable->alignment = element;
    while (lex_accept(lexer, "[")) {
        variable->size *= token_is(lexer->token, "]") ? 0 : lex_count(lexer, largest_variable - 1);
        if (variable->size >= largest_variable) lex_fail(lexer, "%.60s is 4 GiB or more", variable->name);
        lex_expect(lexer, "]");
    }
    parser_declare(parser, name, 0, (PtxOperand){.kind = PTX_VARIABLE, .variable = variable});
    if (lex_accept(lexer, "=")) parse_initializer(parser, variable, element, variable->size == 0);
    return variable;
}

static void parse_parameters(Parser *parser, PtxFunction *function) {
    if (!lex_accept(&parser->lexer, "(") || lex_accept(&parser->lexer, ")")) return;
    do {
        PtxVariable *parameter = parse_variable(parser);
        LIST_ADD(function->parameters, parameter);
    } while (lex_accept(&parser->lexer, ","));
    lex_expect(&parser->lexer, ")");
}

static void parse_tuning(Lexer *lexer, PtxFunction *function) {
    while (lexer->token.kind == TOKEN_DIRECTIVE) {
        Token directive = lex_next(lexer);
        uint64_t product = 1;
        if (token_is(directive, ".pragma")) lex_skip_past(lexer, ";");
        for (bool more = lexer->token.kind == TOKEN_NUMBER; more; more = lex_accept(lexer, ","))
            product *= lex_count(lexer, UINT16_MAX);
        if (token_is(directive, ".maxntid") || token_is(directive, ".reqntid"))
            function->most_threads = product;
        function->needs_cluster |= token_is(directive, ".reqnctapercluster") && product > 1;
    }
}

/* A definition takes over its earlier declaration, to which calls already point. */
static PtxFunction *function_named(Parser *parser, Token name) {
    PtxModule *module = parser->module;
    for (size_t i = 0; i < module->functions.count; i++)
        if (token_is(name, module->functions.items[i]->name)) return module->functions.items[i];
    PtxFunction *function = arena_allocate(&module->arena, 1, sizeof *function);
    function->name = parser_text(parser, name);
    LIST_ADD(module->functions, function);
    return function;
}

static void parse_function(Parser *parser, bool kernel) {
    Lexer *lexer = &parser->lexer;
    size_t outer_symbols = parser->symbols.count;
    PtxVariable *result = NULL;
    if (lex_accept(lexer, "(")) {
        result = parse_variable(parser);
        lex_expect(lexer, ")");
    }
    Token name = lex_name(lexer);
    PtxFunction *function = function_named(parser, name);
    PtxOperand meaning = {.kind = PTX_FUNCTION, .function = function};
    if (function->defined) lex_fail(lexer, "%.60s is defined twice", function->name);
    function->kernel = kernel;
    function->parameters.count = 0;
    if (result) LIST_ADD(function->parameters, result);
    parse_parameters(parser, function);
    parse_tuning(lexer, function);
    if (!lex_accept(lexer, ";")) {
        lex_expect(lexer, "{");
        parser_declare(parser, name, 0, meaning);
        function->defined = true;
        parser->function = function;
        parse_body(parser);
        parser->function = NULL;
    }
    parser->symbols.count = outer_symbols;
    parser_declare(parser, name, 0, meaning);
}

/* Bytes outside ASCII come as octal escapes. */
static const char *unquote(Parser *parser, Token string) {
    char *text = arena_allocate(&parser->module->arena, string.length, 1), *to = text;
    for (const char *from = string.text + 1, *end = string.text + string.length - 1; from < end; from++) {
        from += *from == '\\';
        bool octal = from[-1] == '\\' && end - from >= 3 && *from >= '0' && *from <= '3';
        *to++ = (char)(octal ? (from[0] & 7) << 6 | (from[1] & 7) << 3 | (from[2] & 7) : *from);
        from += octal ? 2 : 0;
    }
    return text;
}

static void parse_file(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    PtxFile file = {.number = (uint32_t)lex_count(lexer, UINT16_MAX)};
    if (lexer->token.kind != TOKEN_STRING) lex_expected(lexer, "a file name");
    file.path = unquote(parser, lex_next(lexer));
    while (lex_accept(lexer, ",")) lex_literal(lexer);
    LIST_ADD(parser->module->files, file);
}

static void parse_declaration(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    bool external = lex_accept(lexer, ".extern");
    bool visible = false;
    while (lex_accept(lexer, ".visible") || lex_accept(lexer, ".weak") || lex_accept(lexer, ".common"))
        visible = true;
    bool kernel = lex_accept(lexer, ".entry");
    if (kernel || lex_accept(lexer, ".func")) {
        parse_function(parser, kernel);
        return;
    }
    PtxVariable *variable = parse_variable(parser);
    variable->external = external;
    variable->visible = visible;
    LIST_ADD(parser->module->variables, variable);
    lex_expect(lexer, ";");
}

static void parse_module(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    lex_next(lexer);
    lex_expect(lexer, ".version");
    lex_literal(lexer);
    lex_expect(lexer, ".target");
    do lex_name(lexer);
    while (lex_accept(lexer, ","));
    lex_expect(lexer, ".address_size");
    lex_expect(lexer, "64");
    while (lexer->token.kind != TOKEN_END) {
        if (lex_accept(lexer, ".file"))
            parse_file(parser);
        else if (lex_accept(lexer, ".section"))
            lex_skip_past(lexer, "}");
        else if (lex_accept(lexer, ".pragma"))
            lex_skip_past(lexer, ";");
        else
            parse_declaration(parser);
    }
}

PtxModule *ptx_parse(const char *text, size_t length) {
    Parser *parser = allocate(1, sizeof *parser);
    parser->module = allocate(1, sizeof *parser->module);
    parser->lexer = (Lexer){.at = text, .end = text + length, .line = 1, .module = parser->module};
    if (setjmp(parser->lexer.on_error) == 0) parse_module(parser);
    PtxModule *module = parser->module;
    free(parser->symbols.items);
    free(parser->pending.items);
    free(parser->scope_parents.items);
    free(parser->labels.items);
    free(parser->label_uses.items);
    map_free(&parser->locations);
    free(parser);
    return module;
}

void ptx_free(PtxModule *module) {
    for (size_t i = 0; i < module->functions.count; i++) {
        PtxFunction *function = module->functions.items[i];
        free(function->parameters.items);
        free(function->variables.items);
        free(function->register_bits.items);
        free(function->instructions.items);
    }
    free(module->functions.items);
    free(module->variables.items);
    free(module->files.items);
    arena_free(&module->arena);
    free(module);
}

const char *ptx_file_path(const PtxModule *module, uint32_t number) {
    for (size_t i = 0; i < module->files.count; i++)
        if (module->files.items[i].number == number) return module->files.items[i].path;
    return NULL;
}
