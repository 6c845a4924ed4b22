#include "clinic/judge/output.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_BYTES = 100, SHOWN_BEFORE = 40 };
static const long double absurd_factor = 1e6L;

/* A number, a word, or one mark of punctuation. At the end of a line it is empty. */
typedef struct {
    const char *start, *end;
    bool is_number;
    long double value;
} OutputToken;

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte > 127;
}

static OutputToken token_after(const char *line, const char *at) {
    while (isspace((unsigned char)*at)) at++;
    OutputToken token = {.start = at, .end = at + (*at != '\0')};
    const char *digits = at + ((*at == '-' || *at == '+') && (at == line || !is_word_byte(at[-1])));
    token.is_number = isdigit((unsigned char)digits[*digits == '.']);
    char *end = NULL;
    if (token.is_number) token.value = strtold(at, &end), token.end = end;
    while (!token.is_number && is_word_byte(*at) && is_word_byte(*token.end)) token.end++;
    return token;
}

static int compare_tokens(OutputToken expected, OutputToken actual, double tolerance) {
    if (expected.is_number != actual.is_number) return expected.is_number - actual.is_number;
    if (expected.is_number &&
        fabsl(actual.value - expected.value) <= tolerance * fmaxl(1, fabsl(expected.value)))
        return 0;
    if (expected.is_number) return (expected.value > actual.value) - (expected.value < actual.value);
    size_t length = (size_t)(expected.end - expected.start), other = (size_t)(actual.end - actual.start);
    return length != other ? (length > other) - (length < other)
                           : memcmp(expected.start, actual.start, length);
}

/* The first pair of tokens that differ. */
typedef struct {
    int order; /* 0 if none do */
    OutputToken expected, actual;
} Parting;

static Parting compare_lines(const char *expected, const char *actual, double tolerance) {
    Parting parting = {.expected.end = expected, .actual.end = actual};
    do {
        parting.expected = token_after(expected, parting.expected.end);
        parting.actual = token_after(actual, parting.actual.end);
        parting.order = compare_tokens(parting.expected, parting.actual, tolerance);
    } while (!parting.order && *parting.expected.start);
    return parting;
}

static Words counted_lines(const char *text, const OutputRules *rules) {
    Words lines = text_lines(text);
    size_t kept = 0;
    for (size_t i = 0; i < lines.count; i++) {
        bool counts = *token_after(lines.items[i], lines.items[i]).start;
        for (size_t j = 0; j < rules->ignored.count; j++)
            counts &= !strstr(lines.items[i], rules->ignored.items[j]);
        if (counts) lines.items[kept++] = lines.items[i];
    }
    lines.count = kept;
    return lines;
}

char *counted_output(const char *text, const OutputRules *rules) {
    Words lines = counted_lines(text, rules);
    return join_lines(&lines, "\n");
}

/* Of a long line, the part around `place`. */
static const char *quoted(const char *line, const char *place) {
    const char *from =
        strlen(line) > SHOWN_BYTES && place - line > SHOWN_BEFORE ? place - SHOWN_BEFORE : line;
    return format_text("\"%s%.*s%s\"", from > line ? "..." : "", SHOWN_BYTES, from,
                       strlen(from) > SHOWN_BYTES ? "..." : "");
}

static Mismatch differing_lines(const char *expected, const char *actual, double tolerance) {
    Parting parting = compare_lines(expected, actual, tolerance);
    bool is_huge = parting.actual.is_number
                       ? fabsl(parting.actual.value) > absurd_factor * (1 + fabsl(parting.expected.value))
                       : strstr(actual, "nan") || strstr(actual, "inf");
    return (Mismatch){format_text("the output has %s, where %s is expected",
                                  quoted(actual, parting.actual.start),
                                  quoted(expected, parting.expected.start)),
                      parting.expected.is_number && is_huge};
}

static int by_tokens(const void *a, const void *b) {
    return compare_lines(*(const char *const *)a, *(const char *const *)b, 0).order;
}

/* Puts each line opposite one that it matches, as far as there are such. Sorted lines nearly always are
 * already. */
static void pair_lines(Words *expected, Words *actual, double tolerance) {
    if (!expected->count || !actual->count) return;
    qsort(expected->items, expected->count, sizeof *expected->items, by_tokens);
    qsort(actual->items, actual->count, sizeof *actual->items, by_tokens);
    for (size_t i = 0; i < expected->count; i++) {
        size_t partner = i;
        while (partner < actual->count &&
               compare_lines(expected->items[i], actual->items[partner], tolerance).order)
            partner++;
        if (partner >= actual->count) return;
        const char *line = actual->items[partner];
        actual->items[partner] = actual->items[i];
        actual->items[i] = line;
    }
}

Mismatch compare_output(const char *expected, const char *actual, const OutputRules *rules) {
    Words wanted = counted_lines(expected, rules), given = counted_lines(actual, rules);
    if (rules->any_order) pair_lines(&wanted, &given, rules->tolerance);
    size_t same = 0;
    while (same < wanted.count && same < given.count &&
           !compare_lines(wanted.items[same], given.items[same], rules->tolerance).order)
        same++;
    const char *lacking = same < wanted.count ? wanted.items[same] : NULL,
               *extra = same < given.count ? given.items[same] : NULL;
    if (lacking && extra && (!rules->any_order || wanted.count == given.count))
        return differing_lines(lacking, extra, rules->tolerance);
    if (lacking)
        return (Mismatch){format_text("the output lacks the line %s", quoted(lacking, lacking)), false};
    return (Mismatch){extra ? format_text("the output has a line too many: %s", quoted(extra, extra)) : NULL,
                      false};
}
