/* PTX tokens, one at a time. An error jumps straight out of the parse. */
#ifndef CLINIC_RANK_SIM_PTX_LEXER_H
#define CLINIC_RANK_SIM_PTX_LEXER_H

#include "rank/sim/ptx/ptx.h"

#include <setjmp.h>

typedef enum { TOKEN_END, TOKEN_NAME, TOKEN_DIRECTIVE, TOKEN_NUMBER, TOKEN_STRING, TOKEN_MARK } TokenKind;

/* A name includes its dotted parts, so "ld.global.f32" and "%tid.x" are one token each. */
typedef struct {
    TokenKind kind;
    const char *text;
    size_t length;
} Token;

typedef struct {
    Token token; /* the next one */
    const char *at, *end;
    unsigned line;
    PtxModule *module;
    jmp_buf on_error;
} Lexer;

_Noreturn void lex_fail(Lexer *lexer, const char *format, ...) __attribute__((format(printf, 2, 3)));
_Noreturn void lex_expected(Lexer *lexer, const char *what);

Token lex_next(Lexer *lexer);
bool token_is(Token token, const char *text);
bool lex_accept(Lexer *lexer, const char *text);
void lex_expect(Lexer *lexer, const char *text);
Token lex_name(Lexer *lexer);
void lex_skip_past(Lexer *lexer, const char *text);

PtxOperand lex_literal(Lexer *lexer);
uint64_t lex_count(Lexer *lexer, uint64_t most);

#endif
