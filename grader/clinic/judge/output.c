#include "clinic/judge/output.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ANY_NUMBER "{}"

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

/* Where a text with {} for numbers ends, if the line has it at `at`; or NULL. */
static const char *pattern_end(const char *pattern, const char *line, const char *at) {
    for (OutputToken wanted = token_after(pattern, pattern); *wanted.start;
         wanted = token_after(pattern, wanted.end)) {
        OutputToken found = token_after(line, at);
        size_t length = (size_t)(wanted.end - wanted.start);
        bool is_blank = starts_with(wanted.start, ANY_NUMBER);
        if (is_blank ? !found.is_number
                     : (size_t)(found.end - found.start) != length ||
                           strncasecmp(found.start, wanted.start, length) != 0)
            return NULL;
        if (is_blank) wanted.end = wanted.start + strlen(ANY_NUMBER);
        at = found.end;
    }
    return at;
}

static const char *without_ignored(const char *line, const char *ignored) {
    if (!strstr(ignored, ANY_NUMBER)) return strcasestr(line, ignored) ? "" : line;
    char *rest = format_text("%s", line);
    for (OutputToken token = token_after(line, line); *token.start; token = token_after(line, token.end)) {
        const char *end = pattern_end(ignored, line, token.start);
        if (!end) continue;
        memset(rest + (token.start - line), ' ', (size_t)(end - token.start));
        token.end = end;
    }
    return rest;
}

static bool is_blank_line(const char *line) { return !*token_after(line, line).start; }

static const char *counted_part(const char *line, const OutputRules *rules) {
    for (size_t i = 0; i < rules->ignored.count; i++) line = without_ignored(line, rules->ignored.items[i]);
    return line;
}

static Words counted_lines(const char *text, const OutputRules *rules) {
    Words lines = text_lines(text);
    size_t kept = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const char *part = counted_part(lines.items[i], rules);
        if (!is_blank_line(part)) lines.items[kept++] = part;
    }
    lines.count = kept;
    return lines;
}

static double tolerance_on(const char *expected, const OutputRules *rules) {
    for (size_t i = 0; i < rules->exact.count; i++)
        if (strcasestr(expected, rules->exact.items[i])) return 0;
    return rules->tolerance;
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
static void pair_lines(Words *expected, Words *actual, const OutputRules *rules) {
    if (!expected->count || !actual->count) return;
    qsort(expected->items, expected->count, sizeof *expected->items, by_tokens);
    qsort(actual->items, actual->count, sizeof *actual->items, by_tokens);
    for (size_t i = 0; i < expected->count; i++) {
        size_t partner = i;
        while (partner < actual->count && compare_lines(expected->items[i], actual->items[partner],
                                                        tolerance_on(expected->items[i], rules))
                                              .order)
            partner++;
        if (partner >= actual->count) return;
        const char *line = actual->items[partner];
        actual->items[partner] = actual->items[i];
        actual->items[i] = line;
    }
}

Mismatch compare_output(const char *expected, const char *actual, const OutputRules *rules) {
    Words wanted = counted_lines(expected, rules), given = counted_lines(actual, rules);
    if (rules->any_order) pair_lines(&wanted, &given, rules);
    size_t same = 0;
    while (
        same < wanted.count && same < given.count &&
        !compare_lines(wanted.items[same], given.items[same], tolerance_on(wanted.items[same], rules)).order)
        same++;
    const char *lacking = same < wanted.count ? wanted.items[same] : NULL,
               *extra = same < given.count ? given.items[same] : NULL;
    if (lacking && extra && (!rules->any_order || wanted.count == given.count))
        return differing_lines(lacking, extra, tolerance_on(lacking, rules));
    if (lacking)
        return (Mismatch){format_text("the output lacks the line %s", quoted(lacking, lacking)), false};
    return (Mismatch){extra ? format_text("the output has a line too many: %s", quoted(extra, extra)) : NULL,
                      false};
}

/* Whether a whole number could be off by one, or a small one be 0. */
static bool is_blurred(const char *line, double tolerance) {
    for (OutputToken token = token_after(line, line); *token.start; token = token_after(line, token.end)) {
        long double size = fabsl(token.value);
        bool is_whole = token.start + strspn(token.start, "+-0123456789") >= token.end;
        if (token.is_number && (is_whole ? tolerance * size >= 1 : size > 0 && size <= tolerance))
            return true;
    }
    return false;
}

Words blind_spots(const char *expected, const OutputRules *rules) {
    Words lines = text_lines(expected), spots = {0};
    const char *blurred = NULL;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *part = counted_part(line, rules);
        if (is_blank_line(part) && !is_blank_line(line))
            WORDS_ADD(&spots, format_text("\"ignore\" drops all of the line %s", quoted(line, line)));
        if (!blurred && is_blurred(part, tolerance_on(part, rules))) blurred = line;
    }
    if (blurred)
        WORDS_ADD(&spots,
                  format_text("\"tolerance\" lets a count be off by one, or a tiny number be 0, in %s. "
                              "If that matters, use \"exact\"",
                              quoted(blurred, blurred)));
    return spots;
}
