#include "clinic/judge/printed.h"

#include "base/text.h"
#include "clinic/system/pattern.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LINES = 2000 };

static const double rounding = 1e-4;
static const char tells_time[] = "[Tt]ime|TIME|[Ee]lapsed|took|[Ss]peed|[Bb]andwidth|/s\\>|FLOP|[Ff]lop|[0-9 "
                                 "(](ns|us|ms|s|secs?|[a-z]*seconds?)\\>";

typedef struct {
    double value, last_digit; /* what one in the last place is worth; 0 for a whole number */
} Number;

typedef struct {
    const char *text;
    char *shape; /* the text less its numbers and spaces */
    LIST(Number) numbers;
    bool is_paired;
} Line;

typedef LIST(Line) PrintedLines;

static Number read_number(const char *text, char **end) {
    Number number = {strtod(text, end), 0};
    const char *point = memchr(text, '.', (size_t)(*end - text));
    if (!point) return number;
    size_t digits = strspn(point + 1, "0123456789");
    long exponent = point + 1 + digits < *end ? strtol(point + 2 + digits, NULL, 10) : 0;
    number.last_digit = pow(10, (double)exponent - (double)digits);
    return number;
}

static Line read_line(const char *text) {
    Line line = {.text = text, .shape = allocate(strlen(text) + 1, 1)};
    for (char *at = (char *)text, *to = line.shape; *at;) {
        if (isdigit((unsigned char)at[*at == '-']))
            LIST_ADD(line.numbers, read_number(at, &at));
        else if (*at++ != ' ')
            *to++ = at[-1];
    }
    return line;
}

static PrintedLines read_lines(const char *printed) {
    Words texts = text_lines(printed);
    PrintedLines lines = {0};
    for (size_t i = 0; i < texts.count && texts.count <= MOST_LINES; i++)
        if (!pattern_find(tells_time, texts.items[i], NULL)) LIST_ADD(lines, read_line(texts.items[i]));
    return lines;
}

/* A tiny number, such as an error, may be all rounding. */
static bool are_near(Number a, Number b) {
    double gap = fabs(a.value - b.value), digit = fmax(a.last_digit, b.last_digit),
           size = fmax(fabs(a.value), fabs(b.value));
    return gap == 0 || (digit > 0 && (gap <= 1.5 * digit || gap <= rounding * size || size < rounding));
}

static bool agree(const Line *a, const Line *b) {
    bool same = same_text(a->shape, b->shape) && a->numbers.count == b->numbers.count;
    for (size_t i = 0; same && i < a->numbers.count; i++)
        same = are_near(a->numbers.items[i], b->numbers.items[i]);
    return same;
}

static double sum_of(const Line *line) {
    double sum = 0;
    for (size_t i = 0; i < line->numbers.count; i++) sum += line->numbers.items[i].value;
    return sum;
}

/* Sums that cancel can lose many digits, so fractions that differ by under a hundredth may still be only
 * rounding. */
static bool are_far(const Line *a, const Line *b) {
    bool has_fractions = false;
    for (size_t i = 0; i < a->numbers.count && i < b->numbers.count; i++) {
        Number x = a->numbers.items[i], y = b->numbers.items[i];
        if (x.value == y.value) continue;
        if (x.last_digit == 0 || fabs(x.value - y.value) > 0.01 * fabs(x.value))
            return sum_of(a) != sum_of(b);
        has_fractions = true;
    }
    return !has_fractions && sum_of(a) != sum_of(b);
}

static size_t count_of_shape(const PrintedLines *lines, const char *shape) {
    size_t count = 0;
    for (size_t i = 0; i < lines->count; i++) count += same_text(lines->items[i].shape, shape);
    return count;
}

Difference printed_difference(const char *first, const char *second) {
    PrintedLines a = read_lines(first), b = read_lines(second);
    size_t unpaired = a.count;
    for (Line *one = a.items; one < a.items + a.count; one++)
        for (Line *other = b.items; other < b.items + b.count && !one->is_paired; other++)
            if (!other->is_paired && agree(one, other)) one->is_paired = other->is_paired = true, unpaired--;

    Difference found = {0};
    for (const Line *one = a.items; one < a.items + a.count && !found.is_answer; one++) {
        for (const Line *other = b.items; other < b.items + b.count && !one->is_paired && !found.is_answer;
             other++) {
            bool alike = same_text(one->shape, other->shape);
            if (other->is_paired || !(alike || (unpaired == 1 && a.count == b.count))) continue;
            bool stands_alone = count_of_shape(&a, one->shape) == 1 && count_of_shape(&b, other->shape) == 1;
            bool is_answer = stands_alone && (!alike || are_far(one, other));
            if (!found.first || is_answer) found = (Difference){one->text, other->text, is_answer};
        }
    }
    return found;
}
