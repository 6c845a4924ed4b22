#include "rank/sim/ptx/lexer.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 64, LONGEST_QUOTE = 40 };

void lex_fail(Lexer *lexer, const char *format, ...) {
    char *error = lexer->module->error;
    size_t used = (size_t)snprintf(error, sizeof lexer->module->error, "line %u: ", lexer->line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error + used, sizeof lexer->module->error - used, format, arguments);
    va_end(arguments);
    for (char *c = error; *c; c++)
        if (!isprint((unsigned char)*c)) *c = '?';
    longjmp(lexer->on_error, 1);
}

void lex_expected(Lexer *lexer, const char *what) {
    Token found = lexer->token;
    if (found.kind == TOKEN_END) lex_fail(lexer, "expected %s but the text ends", what);
    lex_fail(lexer, "expected %s but found '%.*s'", what,
             (int)(found.length < LONGEST_QUOTE ? found.length : LONGEST_QUOTE), found.text);
}

static char peek(const Lexer *lexer, size_t ahead) {
    if ((size_t)(lexer->end - lexer->at) <= ahead) return '\0';
    return lexer->at[ahead];
}

static bool looking_at(const Lexer *lexer, const char pair[static 2]) {
    return peek(lexer, 0) == pair[0] && peek(lexer, 1) == pair[1];
}

static void skip_blanks(Lexer *lexer) {
    while (lexer->at < lexer->end) {
        if (isspace((unsigned char)*lexer->at)) {
            lexer->line += *lexer->at++ == '\n';
        } else if (looking_at(lexer, "//")) {
            while (lexer->at < lexer->end && *lexer->at != '\n') lexer->at++;
        } else if (looking_at(lexer, "/*")) {
            for (lexer->at += 2; !looking_at(lexer, "*/"); lexer->line += *lexer->at++ == '\n')
                if (lexer->at == lexer->end) lex_fail(lexer, "a comment is never closed");
            lexer->at += 2;
        } else {
            return;
        }
    }
}

static bool in_word(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$'; }

static void scan_word(Lexer *lexer, bool dotted) {
    for (lexer->at++;; lexer->at++) {
        if (looking_at(lexer, "::"))
            lexer->at++;
        else if (!in_word(peek(lexer, 0)) && !(dotted && peek(lexer, 0) == '.'))
            return;
    }
}

static void scan_number(Lexer *lexer) {
    bool decimal = !isalpha((unsigned char)peek(lexer, 1)) || tolower((unsigned char)peek(lexer, 1)) == 'e';
    scan_word(lexer, true);
    if (decimal && tolower((unsigned char)lexer->at[-1]) == 'e' &&
        (peek(lexer, 0) == '-' || peek(lexer, 0) == '+'))
        scan_word(lexer, false);
}

static void scan_string(Lexer *lexer) {
    for (lexer->at++; peek(lexer, 0) != '"'; lexer->at++) {
        if (peek(lexer, 0) == '\\') lexer->at++;
        if (peek(lexer, 0) == '\n' || peek(lexer, 0) == '\0') lex_fail(lexer, "a string is never closed");
    }
    lexer->at++;
}

static TokenKind scan(Lexer *lexer) {
    if (lexer->at == lexer->end) return TOKEN_END;
    char first = *lexer->at;
    if (isdigit((unsigned char)first)) {
        scan_number(lexer);
        return TOKEN_NUMBER;
    }
    if (first == '"') {
        scan_string(lexer);
        return TOKEN_STRING;
    }
    if (first == '.' || first == '%' || in_word(first)) {
        scan_word(lexer, first != '.');
        return first == '.' ? TOKEN_DIRECTIVE : TOKEN_NAME;
    }
    lexer->at++;
    return TOKEN_MARK;
}

Token lex_next(Lexer *lexer) {
    Token taken = lexer->token;
    skip_blanks(lexer);
    const char *start = lexer->at;
    TokenKind kind = scan(lexer);
    lexer->token = (Token){kind, start, (size_t)(lexer->at - start)};
    return taken;
}

bool token_is(Token token, const char *text) {
    size_t same = 0;
    while (same < token.length && text[same] && token.text[same] == text[same]) same++;
    return same == token.length && !text[same];
}

bool lex_accept(Lexer *lexer, const char *text) {
    if (!token_is(lexer->token, text)) return false;
    lex_next(lexer);
    return true;
}

void lex_expect(Lexer *lexer, const char *text) {
    if (lex_accept(lexer, text)) return;
    char quoted[LONGEST_QUOTE];
    snprintf(quoted, sizeof quoted, "'%s'", text);
    lex_expected(lexer, quoted);
}

Token lex_name(Lexer *lexer) {
    if (lexer->token.kind != TOKEN_NAME) lex_expected(lexer, "a name");
    return lex_next(lexer);
}

void lex_skip_past(Lexer *lexer, const char *text) {
    while (lexer->token.kind != TOKEN_END && !token_is(lexer->token, text)) lex_next(lexer);
    lex_expect(lexer, text);
}

static PtxOperand read_number(const char *text, char **rest) {
    int prefix = text[0] == '0' ? tolower((unsigned char)text[1]) : 0;
    if (prefix == 'f' || prefix == 'd')
        return (PtxOperand){.kind = prefix == 'f' ? PTX_FLOAT32 : PTX_FLOAT64,
                            .value = strtoull(text + 2, rest, 16)};
    if (prefix == 'b') return (PtxOperand){.kind = PTX_INTEGER, .value = strtoull(text + 2, rest, 2)};
    if (prefix == 'x' || !strpbrk(text, ".eE"))
        return (PtxOperand){.kind = PTX_INTEGER, .value = strtoull(text, rest, 0)};
    PtxOperand number = {.kind = PTX_FLOAT64};
    double value = strtod(text, rest);
    memcpy(&number.value, &value, sizeof value);
    return number;
}

PtxOperand lex_literal(Lexer *lexer) {
    bool negative = lex_accept(lexer, "-");
    char text[LONGEST_NUMBER + 1] = {0}, *rest = NULL;
    if (lexer->token.kind != TOKEN_NUMBER || lexer->token.length > LONGEST_NUMBER)
        lex_expected(lexer, "a number");
    memcpy(text, lexer->token.text, lexer->token.length);
    PtxOperand number = read_number(text, &rest);
    if (*rest && strcmp(rest, "U") != 0) lex_expected(lexer, "a number");
    lex_next(lexer);
    if (negative && number.kind == PTX_INTEGER) number.value = -number.value;
    if (negative && number.kind != PTX_INTEGER)
        number.value ^= (uint64_t)1 << (number.kind == PTX_FLOAT32 ? 31 : 63);
    return number;
}

uint64_t lex_count(Lexer *lexer, uint64_t most) {
    PtxOperand number = lex_literal(lexer);
    if (number.kind != PTX_INTEGER || number.value > most)
        lex_fail(lexer, "expected a whole number from 0 to %llu", (unsigned long long)most);
    return number.value;
}
