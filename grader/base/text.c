#include "base/text.h"

#include <string.h>

bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

bool ends_with(const char *text, const char *end) {
    size_t length = strlen(text), end_length = strlen(end);
    return length >= end_length && strcmp(text + length - end_length, end) == 0;
}

bool same_text(const char *a, const char *b) { return a && b && strcmp(a, b) == 0; }

bool has_word(const char *text, const char *word) {
    char *rest = format_text("%s", text);
    for (const char *one; (one = strsep(&rest, " \t\r\n="));)
        if (strcmp(one, word) == 0) return true;
    return false;
}

const char *joined(const char *text, const char *separator, const char *more) {
    return text && *text ? format_text("%s%s%s", text, separator, more) : more;
}

const char *after_byte_order_mark(const char *text) {
    return starts_with(text, BYTE_ORDER_MARK) ? text + strlen(BYTE_ORDER_MARK) : text;
}

char *next_line(char **text) {
    if (!*text || !**text) return NULL;
    char *line = strsep(text, "\n");
    if (ends_with(line, "\r")) line[strlen(line) - 1] = '\0';
    return line;
}

Words text_lines(const char *text) {
    Words lines = {0};
    char *rest = format_text("%s", after_byte_order_mark(text));
    for (const char *line; (line = next_line(&rest));) LIST_ADD(lines, line);
    return lines;
}

char *join_lines(const Words *lines, const char *line_end) {
    size_t size = 1;
    for (size_t i = 0; i < lines->count; i++) size += strlen(lines->items[i]) + strlen(line_end);
    char *text = allocate(size, 1), *end = text;
    for (size_t i = 0; i < lines->count; i++) end = stpcpy(stpcpy(end, lines->items[i]), line_end);
    return text;
}
