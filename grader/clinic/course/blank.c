#include "clinic/course/blank.h"

#include "base/memory.h"
#include "base/text.h"
#include "clinic/build/build.h"
#include "clinic/system/pattern.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char *after_line(const char *at) {
    for (; *at && *at != '\n'; at++)
        if (*at == '\\' && at[1]) at++;
    return at;
}

/* Past any spaces, comments and preprocessor lines. */
static const char *after_filler(const char *at) {
    for (;;) {
        const char *comment_end = starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
        if (comment_end)
            at = comment_end + 2;
        else if (*at == '#' || starts_with(at, "//"))
            at = after_line(at);
        else if (isspace((unsigned char)*at))
            at++;
        else
            return at;
    }
}

/* Past one character, one quoted text, or one pair of brackets with all that they hold. */
static const char *after_item(const char *at) {
    char first = *at++;
    if (first == '"' || first == '\'') {
        for (; *at && *at != first; at++)
            if (*at == '\\' && at[1]) at++;
    } else if (first == '(' || first == '{') {
        while (*(at = after_filler(at)) && *at != (first == '(' ? ')' : '}')) at = after_item(at);
    } else {
        return at;
    }
    return *at ? at + 1 : at;
}

/* `head` is all that comes before the parameters. */
static const char *return_statement(const char *name, const char *head) {
    Match match;
    if (pattern_find("\\bvoid\\s+(\\w+\\s*\\([^)]*\\)\\s*)?\\w+\\s*$", head, NULL)) return "";
    if (!ends_with(name, ".c") && !ends_with(name, ".h")) return "    return {};\n";
    if (!pattern_find("^((static|inline)\\s+)*(.*[^[:space:]])\\s*\\b\\w+\\s*$", head, &match)) return "";
    return format_text("    return (%s){0};\n", match.group[3]);
}

static bool is_promised(const char *head, const char *given) {
    Match name;
    if (pattern_find("\\b(static|inline|template|__global__|__device__)\\b", head, NULL) ||
        !pattern_find("(\\w+)\\s*$", head, &name))
        return false;
    return same_text(name.group[1], "main") ||
           pattern_find(format_text("\\b%s\\s*\\(", name.group[1]), given, NULL);
}

static void write_function(FILE *stream, const char *name, const char *start, const char *parameters,
                           const char *body, const char *given) {
    const char *head = format_text("%.*s", (int)(parameters - start), start);
    if (is_promised(head, given))
        fprintf(stream, "\n%.*s{\n    " BLANK_MARK "\n%s}\n", (int)(body - start), start,
                return_statement(name, head));
}

/* The student's own headers are blank too, so they are left out. */
static void write_includes(FILE *stream, const char *text, const Words *own_files) {
    Words lines = text_lines(text);
    Match include;
    for (size_t i = 0; i < lines.count; i++)
        if (pattern_find("^#\\s*include\\s*([<\"]([^>\"]*)[>\"])", lines.items[i], &include) &&
            !words_hold(own_files, include.group[2]))
            fprintf(stream, "#include %s\n", include.group[1]);
}

static bool opens_scope(const char *start, const char *brace) {
    return pattern_find("^(namespace\\b[^(]*|extern\\s*\"C\"\\s*)$",
                        format_text("%.*s", (int)(brace - start), start), NULL);
}

char *blank_source(const char *name, const char *text, const BlankContext *context) {
    char *blank = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&blank, &size);
    if (!stream) out_of_memory();
    fputs("/* Write this file from nothing. Add whatever kernels and helpers you need. */\n", stream);
    write_includes(stream, text, &context->own_files);
    const char *start = after_filler(text), *previous = start;
    for (const char *at = start; *at;) {
        bool is_body = *at == '{' && *previous == '(', is_scope = *at == '{' && opens_scope(start, at);
        const char *end = is_scope ? at + 1 : after_item(at);
        if (is_body) write_function(stream, name, start, previous, at, context->given);
        if (is_scope) fprintf(stream, "\n%.*s\n", (int)(end - start), start);
        if (*at == '}') fputs("\n}\n", stream);
        if (*at == ';' && starts_with(start, "using ")) fprintf(stream, "%.*s\n", (int)(end - start), start);
        previous = at;
        at = after_filler(end);
        if (is_body || is_scope || *previous == ';' || *previous == '}') start = at;
    }
    fclose(stream);
    return blank;
}
