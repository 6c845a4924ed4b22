#include "class/basics/text.h"

#include "base/text.h"
#include "clinic/system/pattern.h"

#include <ctype.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

/* One byte of Windows-1252, such as its euro sign, may take three in UTF-8. */
enum { WIDEST_GROWTH = 3 };

char *valid_text(const char *bytes) {
    char *text = format_text("%s", bytes);
    for (char *at = text; *at;) {
        utf8proc_int32_t character = 0;
        utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)at, -1, &character);
        if (length < 1) *at = '?';
        at += length < 1 ? 1 : length;
    }
    return text;
}

const char *utf16_of(ParcelFile file) {
    return starts_with(file.bytes, "\xFF\xFE")   ? "UTF-16LE"
           : starts_with(file.bytes, "\xFE\xFF") ? "UTF-16BE"
                                                 : NULL;
}

ParcelFile recoded(ParcelFile file, const char *from, const char *to) {
    size_t room = WIDEST_GROWTH * file.size, left = room;
    char *bytes = allocate(room + 1, 1), *out = bytes, *in = (char *)file.bytes;
    iconv_t converter = iconv_open(to, from);
    bool done = iconv(converter, &in, &file.size, &out, &left) != (size_t)-1;
    iconv_close(converter);
    return (ParcelFile){.name = file.name, .bytes = done ? bytes : NULL, .size = room - left};
}

char *readable_text(ParcelFile file) {
    const char *text = utf16_of(file) ? recoded(file, utf16_of(file), "UTF-8").bytes : NULL;
    return valid_text(after_byte_order_mark(text ? text : file.bytes));
}

char *typed_text(const char *bytes) {
    char *text = allocate(WIDEST_GROWTH * strlen(bytes) + 1, 1), *to = text;
    while (*bytes) {
        utf8proc_int32_t character = 0;
        utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)bytes, -1, &character);
        ParcelFile letter = {.bytes = bytes, .size = length < 1 ? 1 : (size_t)length};
        bytes += letter.size;
        if (length < 1) letter = recoded(letter, "WINDOWS-1252", "UTF-8");
        to = letter.bytes ? mempcpy(to, letter.bytes, letter.size) : stpcpy(to, "?");
    }
    return text;
}

static char *mapped(const char *text, utf8proc_option_t options) {
    char *valid = valid_text(text), *plain = NULL;
    if (utf8proc_map((const utf8proc_uint8_t *)valid, 0, (utf8proc_uint8_t **)&plain,
                     UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                         UTF8PROC_IGNORE | options) < 0)
        return valid;
    free(valid);
    return plain;
}

char *caseless(const char *text) { return mapped(text, 0); }

char *folded(const char *text) {
    char *plain = mapped(text, UTF8PROC_STRIPMARK), *to = plain;
    for (const char *from = plain; *from; from++) {
        if (!isascii(*from) || isalnum(*from))
            *to++ = *from;
        else if (to > plain && to[-1] != ' ')
            *to++ = ' ';
    }
    if (to > plain && to[-1] == ' ') to--;
    *to = '\0';
    return plain;
}

char *squeezed(const char *text) {
    char *plain = folded(text), *to = plain;
    for (const char *from = plain; *from; from++)
        if (*from != ' ') *to++ = *from;
    *to = '\0';
    return plain;
}

const char *whole_id(const char *id) {
    int digits = (int)strspn(id, "0123456789");
    const char *rest = id + digits;
    /* Three zeros could be thousands. */
    bool has_zeros =
        (*rest == '.' || *rest == ',') && (same_text(rest + 1, "0") || same_text(rest + 1, "00"));
    return digits && has_zeros ? format_text("%.*s", digits, id) : id;
}

const char *folded_id(const char *id) {
    const char *key = folded(whole_id(id));
    return key[strspn(key, "0123456789")] ? key : key + strspn(key, "0");
}

static int compare_words(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

char *folded_name(const char *name) {
    Words words = {0};
    for (char *rest = folded(name); rest;) LIST_ADD(words, strsep(&rest, " "));
    if (words.count > 1) qsort(words.items, words.count, sizeof(char *), compare_words);
    const char *sorted = "";
    for (size_t i = 0; i < words.count; i++) sorted = joined(sorted, " ", words.items[i]);
    free(words.items);
    return format_text("%s", sorted);
}

char *trimmed(const char *text) {
    static const char no_break_space[] = "\xC2\xA0";
    while (isspace((unsigned char)*text) || starts_with(text, no_break_space))
        text += isspace((unsigned char)*text) ? 1 : strlen(no_break_space);
    char *copy = format_text("%s", text);
    for (size_t length = strlen(copy); length > 0; copy[length] = '\0') {
        if (isspace((unsigned char)copy[length - 1]))
            length--;
        else if (ends_with(copy, no_break_space))
            length -= strlen(no_break_space);
        else
            break;
    }
    return copy;
}

/* As in "1,000.00" and "1.000,00", where the decimals show which sign is which. */
static char *without_thousands_sign(char *text) {
    char *sign = text + strspn(text, "0123456789");
    if (strchr(text, ',') && strchr(text, '.') &&
        pattern_find("^[0-9]{1,3}[.,][0-9]{3}[.,][0-9]+$", text, NULL))
        memmove(sign, sign + 1, strlen(sign));
    return text;
}

bool read_number(const char *text, double *number) {
    char *plain = without_thousands_sign(trimmed(text)), *comma = strchr(plain, ',');
    if (comma) *comma = '.';
    bool may_be_thousands = comma && plain[0] != '0' && strlen(comma + 1) == strlen("000");
    bool is_number = !may_be_thousands && !strchr(plain, '\n') &&
                     pattern_find("^([0-9]{1,9}(\\.[0-9]+)?|[0-9](\\.[0-9]+)?[Ee][+-]0[0-8])$", plain, NULL);
    if (is_number) *number = strtod(plain, NULL);
    free(plain);
    return is_number;
}

bool same_value(const char *a, const char *b) {
    double one = 0, other = 0;
    return a && b && (same_text(a, b) || (read_number(a, &one) && read_number(b, &other) && one == other));
}

char *number_text(double number) {
    char *text = format_text("%.2f", number), *end = text + strlen(text) - 1;
    while (*end == '0') *end-- = '\0';
    if (*end == '.') *end = '\0';
    return text;
}

char *hash_parcel(const Parcel *parcel) {
    const char *list = "";
    for (const ParcelFile *file = parcel->items; file < parcel->items + parcel->count; file++)
        list = hash_text(format_text("%s %s %s", list, hash_bytes(file->bytes, file->size), file->name));
    return hash_text(list);
}
