#include "clinic/build/outline.h"

#include "base/text.h"
#include "clinic/system/pattern.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_SCOPE = 64 };

typedef struct {
    const char *text; /* a name, one sign, or a quotation mark for a whole literal */
    bool is_conditional;
} SourceToken;

typedef struct {
    Outline outline;
    LIST(SourceToken) tokens;
    int conditions; /* the #if lines that are open */
    int dead_from;  /* which of them is an #if 0, or 0 */
} OutlineReader;

/* A namespace, a class or an extern "C" block. */
typedef struct {
    const char *name;
    bool is_private;
    int depth;
} Scope;

/* The tokens from `first` up to, and without, `end`. */
typedef struct {
    size_t first, end;
} TokenSpan;

static const char plain_types[] = "void bool char short int long unsigned float double size_t";

static bool is_name_letter(char letter) { return isalnum((unsigned char)letter) || letter == '_'; }

static const char *after_literal(const char *at) {
    for (char quote = *at++; *at && *at != '\n'; at++) {
        if (*at == quote) return at + 1;
        if (*at == '\\' && at[1]) at++;
    }
    return at;
}

/* Also joins the lines that end in a backslash. */
static char *without_comments(const char *at) {
    char *plain = allocate(strlen(at) + 1, 1), *to = plain;
    while (*at) {
        if (starts_with(at, "\\\n") || starts_with(at, "\\\r\n")) {
            at = strchr(at, '\n') + 1;
        } else if (starts_with(at, "//")) {
            at += strcspn(at, "\n");
        } else if (starts_with(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : "";
            *to++ = ' ';
        } else {
            for (const char *end = *at == '"' || *at == '\'' ? after_literal(at) : at + 1; at < end;)
                *to++ = *at++;
        }
    }
    return plain;
}

static const char *cut_token(const char **at) {
    const char *start = *at + strspn(*at, " \t\r\f\v"), *end = start;
    if (!*start) return NULL;
    bool is_literal = *start == '"' || *start == '\'';
    while (is_name_letter(*end)) end++;
    if (end == start) end += starts_with(start, "::") ? 2 : 1;
    *at = is_literal ? after_literal(start) : end;
    return format_text("%.*s", (int)(end - start), start);
}

static void read_directive(OutlineReader *reader, const char *line) {
    const char *word = cut_token(&line);
    Match match;
    if (!word) return;
    if (starts_with(word, "if")) {
        reader->conditions++;
        if (!reader->dead_from && same_text(word, "if") && pattern_find("^\\s*0\\s*$", line, NULL))
            reader->dead_from = reader->conditions;
    } else if (starts_with(word, "el") || same_text(word, "endif")) {
        if (reader->dead_from == reader->conditions) reader->dead_from = 0;
        if (same_text(word, "endif") && reader->conditions > 0) reader->conditions--;
    } else if (reader->dead_from) {
        return;
    } else if (same_text(word, "include") && pattern_find("^\\s*[\"<]([^\">]+)", line, &match)) {
        WORDS_ADD(&reader->outline.includes, format_text("%s", match.group[1]));
    } else {
        while ((word = cut_token(&line))) WORDS_ADD(&reader->outline.used, word);
    }
}

/* A device lambda has __device__, or a macro for it, straight after its captures, as in `[=] __device__ (int
 * i)`. Hardly anything else puts a name or a parenthesis after a closing bracket. */
static bool has_name_after_bracket(const char *plain) {
    for (const char *at = plain; (at = strchr(at, ']')); at++) {
        char next = at[1 + strspn(at + 1, " \t\r\n")];
        if (is_name_letter(next) || next == '(') return true;
    }
    return false;
}

static void read_tokens(OutlineReader *reader, const char *text) {
    char *plain = without_comments(after_byte_order_mark(text)), *rest = plain;
    reader->outline.may_have_device_lambda = has_name_after_bracket(plain);
    for (const char *line; (line = next_line(&rest));) {
        line += strspn(line, " \t");
        if (*line == '#') {
            read_directive(reader, line + 1);
            continue;
        }
        for (const char *token; !reader->dead_from && (token = cut_token(&line));)
            LIST_ADD(reader->tokens, (SourceToken){token, reader->conditions > 0});
    }
    free(plain);
}

static const char *token_at(const OutlineReader *reader, size_t at) {
    return at < reader->tokens.count ? reader->tokens.items[at].text : "?";
}

/* `choices` has spaces between them. */
static bool is_one_of(const OutlineReader *reader, size_t at, const char *choices) {
    const char *token = token_at(reader, at);
    size_t length = strlen(token);
    for (const char *found = choices; (found = strstr(found, token)); found++)
        if ((found == choices || found[-1] == ' ') && (!found[length] || found[length] == ' ')) return true;
    return false;
}

static bool span_has(const OutlineReader *reader, TokenSpan span, const char *choices) {
    for (size_t at = span.first; at < span.end; at++)
        if (is_one_of(reader, at, choices)) return true;
    return false;
}

/* The bracket that closes the one at `at`, or the end of the file. */
static size_t closing(const OutlineReader *reader, size_t at) {
    for (int depth = 0; at < reader->tokens.count; at++) {
        depth += is_one_of(reader, at, "( [ {") - is_one_of(reader, at, ") ] }");
        if (depth <= 0) break;
    }
    return at;
}

/* Where the name of the function is, if the statement is about one; or else its end. */
static size_t function_name(const OutlineReader *reader, TokenSpan statement) {
    int template_depth = 0;
    for (size_t at = statement.first; at < statement.end; at++) {
        if (is_one_of(reader, at, "operator")) return at;
        template_depth += is_one_of(reader, at, "<") - is_one_of(reader, at, ">");
        if (template_depth == 0 && is_one_of(reader, at, "=")) break;
        if (!is_one_of(reader, at, "( [")) continue;
        if (is_one_of(reader, at, "(") && at > statement.first && template_depth == 0 &&
            !is_one_of(reader, at - 1, "__attribute__ __launch_bounds__ __align__ alignas decltype"))
            return at - 1;
        at = closing(reader, at);
    }
    return statement.end;
}

static Symbol function_at(const OutlineReader *reader, Scope scope, TokenSpan statement, size_t name) {
    bool is_destructor = is_one_of(reader, name - 1, "~");
    size_t before = name - 1 - is_destructor;
    const char *owner = is_one_of(reader, before, "::") ? token_at(reader, before - 1) : scope.name;
    const char *signature = format_text("%s::%s%s", owner, is_destructor ? "~" : "", token_at(reader, name));
    for (size_t at = name + 1, end = closing(reader, name + 1); at <= end; at++)
        if (is_one_of(reader, at, ",") ||
            (is_one_of(reader, at, plain_types) && !is_one_of(reader, at, "void")))
            signature = joined(signature, " ", token_at(reader, at));
    TokenSpan head = {statement.first, name};
    bool is_device_only = span_has(reader, head, "__device__") && !span_has(reader, head, "__host__");
    bool is_shared = !scope.is_private && !is_device_only && !span_has(reader, head, "static");
    return (Symbol){token_at(reader, name), signature, is_shared,
                    is_shared && !reader->tokens.items[name].is_conditional &&
                        !span_has(reader, head, "inline __forceinline__ constexpr template operator")};
}

static void read_variables(OutlineReader *reader, Scope scope, TokenSpan statement) {
    bool is_declaration = span_has(reader, statement, "extern") && !span_has(reader, statement, "=");
    bool is_shared = !scope.is_private && !span_has(reader, statement, "static");
    for (size_t at = statement.first + 1; at < statement.end; at++) {
        const char *name = token_at(reader, at);
        if (!is_name_letter(*name) || !is_one_of(reader, at + 1, "= , [ ;")) continue;
        Symbols *symbols = is_declaration ? &reader->outline.declared : &reader->outline.defined;
        LIST_ADD(*symbols, (Symbol){name, name, is_shared, false});
    }
}

/* A statement that ends in a semicolon. */
static void read_declaration(OutlineReader *reader, Scope scope, TokenSpan statement) {
    if (span_has(reader, statement, "typedef using __shared__")) return;
    size_t name = function_name(reader, statement);
    if (name == statement.end)
        read_variables(reader, scope, statement);
    else
        LIST_ADD(reader->outline.declared, function_at(reader, scope, statement, name));
}

/* A function's body may declare a function or a variable of another file, too. */
static void read_body(OutlineReader *reader, TokenSpan body) {
    for (size_t at = body.first, first = at; at < body.end; at++) {
        if (is_name_letter(*token_at(reader, at))) WORDS_ADD(&reader->outline.used, token_at(reader, at));
        if (!is_one_of(reader, at, "; { }")) continue;
        TokenSpan statement = {first, at};
        if (is_one_of(reader, first, "extern") ||
            (is_one_of(reader, first, plain_types) && function_name(reader, statement) < at))
            read_declaration(reader, (Scope){.name = ""}, statement);
        first = at + 1;
    }
}

/* Whether the brace after `head` opens a scope, and which. */
static bool opens_scope(const OutlineReader *reader, TokenSpan head, Scope outer, Scope *inner) {
    *inner = (Scope){outer.name, outer.is_private, outer.depth + 1};
    if (inner->depth > DEEPEST_SCOPE || function_name(reader, head) < head.end ||
        span_has(reader, head, "enum"))
        return false;
    for (size_t at = head.end; at-- > head.first;) {
        if (is_one_of(reader, at, "=")) return false;
        if (!is_one_of(reader, at, "namespace struct class union")) continue;
        inner->name = token_at(reader, at + 1);
        inner->is_private |= !is_one_of(reader, at, "namespace") || at + 1 == head.end;
        return true;
    }
    return is_one_of(reader, head.end - 1, "\"");
}

static void read_scope(OutlineReader *reader, Scope scope, TokenSpan span) {
    for (size_t at = span.first, first = at; at < span.end; at++) {
        TokenSpan head = {first, at};
        if (is_one_of(reader, at, ";")) {
            read_declaration(reader, scope, head);
            first = at + 1;
        } else if (is_one_of(reader, at, "{")) {
            TokenSpan inside = {at + 1, closing(reader, at)};
            size_t name = function_name(reader, head);
            Scope inner;
            if (opens_scope(reader, head, scope, &inner))
                read_scope(reader, inner, inside);
            else
                read_body(reader, inside);
            if (name < head.end)
                LIST_ADD(reader->outline.defined, function_at(reader, scope, head, name));
            else if (span_has(reader, head, "="))
                read_variables(reader, scope, head);
            at = inside.end;
            first = at + 1;
        }
    }
}

Outline outline_of(const char *text) {
    OutlineReader reader = {0};
    read_tokens(&reader, text);
    read_scope(&reader, (Scope){.name = ""}, (TokenSpan){0, reader.tokens.count});
    free(reader.tokens.items);
    return reader.outline;
}
