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

static void write_function(FILE *stream, const char *name, const char *start, const char *parameters,
                           const char *body) {
    const char *head = format_text("%.*s", (int)(parameters - start), start);
    /* A planted bug may lie outside the bodies, and this one would stop the program from linking. */
    if (!is_source_file(name) &&
        !pattern_find("\\b(static|inline|__forceinline__|template|constexpr)\\b", head, NULL))
        fputs("static inline ", stream);
    fprintf(stream, "%.*s{\n    " BLANK_MARK "\n%s}", (int)(body - start), start,
            return_statement(name, head));
}

static bool opens_scope(const char *start, const char *brace) {
    return pattern_find("^(namespace\\b[^(]*|extern\\s*\"C\"\\s*)$",
                        format_text("%.*s", (int)(brace - start), start), NULL);
}

char *blank_source(const char *name, const char *text) {
    char *blank = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&blank, &size);
    if (!stream) out_of_memory();
    const char *copied = text, *start = after_filler(text), *previous = start;
    for (const char *at = start; *at;) {
        bool is_body = *at == '{' && *previous == '(', is_scope = *at == '{' && opens_scope(start, at);
        const char *end = is_scope ? at + 1 : after_item(at);
        if (is_body) {
            fwrite(copied, 1, (size_t)(start - copied), stream);
            write_function(stream, name, start, previous, at);
            copied = end;
        }
        previous = at;
        at = after_filler(end);
        if (is_body || is_scope || *previous == ';' || *previous == '}') start = at;
    }
    fputs(copied, stream);
    fclose(stream);
    return blank;
}
