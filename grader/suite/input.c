/* Remembers the types of a case's arrays, so that its input can be shown to the student. */
#include "suite/evidence.h"
#include "suite/suite.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { CHARACTERS_FOR_A_NUMBER = 7 };

static void print_double(FILE *stream, const void *item) { fprintf(stream, "%.7g", *(const double *)item); }
static void print_float(FILE *stream, const void *item) { fprintf(stream, "%.7g", *(const float *)item); }
static void print_int(FILE *stream, const void *item) { fprintf(stream, "%d", *(const int *)item); }
static void print_int64(FILE *stream, const void *item) {
    fprintf(stream, "%" PRId64, *(const int64_t *)item);
}
static void print_char(FILE *stream, const void *item) {
    unsigned char character = *(const unsigned char *)item;
    if (character == '\n')
        fputs("\\n", stream);
    else
        fputc(isprint(character) ? character : ' ', stream);
}

typedef struct {
    const char *name, *separator;
    size_t size, per_value;
    void (*print)(FILE *stream, const void *item);
} ItemType;

static const ItemType printable[] = {
    {"double", " ", sizeof(double), 1, print_double},
    {"float", " ", sizeof(float), 1, print_float},
    {"int", " ", sizeof(int), 1, print_int},
    {"int64_t", " ", sizeof(int64_t), 1, print_int64},
    {"char", "", sizeof(char), CHARACTERS_FOR_A_NUMBER, print_char},
};

/* Each case is judged in a process of its own, so there these are the arrays of one input. */
static struct {
    const void *items;
    const ItemType *type;
} typed[ARRAYS_MOST];
static int typed_count;

void *arrays_add_typed(Arrays *set, const char *name, const char *type, size_t bytes) {
    void *items = arrays_add(set, name, bytes);
    for (size_t i = 0; i < sizeof printable / sizeof *printable && typed_count < ARRAYS_MOST; i++) {
        if (strcmp(printable[i].name, type) != 0) continue;
        typed[typed_count].items = items;
        typed[typed_count++].type = &printable[i];
    }
    return items;
}

static json_t *describe_array(const Array *array, const ItemType *type, size_t shown) {
    char *text = NULL;
    size_t length = 0, count = array->bytes / type->size;
    FILE *stream = open_memstream(&text, &length);
    if (!stream) return NULL;
    fprintf(stream, "%s = %s", array->name, count ? "" : "(empty)");
    for (size_t i = 0; i < count && i < shown; i++) {
        fputs(i ? type->separator : "", stream);
        type->print(stream, (const char *)array->items + i * type->size);
    }
    if (count > shown) fprintf(stream, " ... (%zu in all)", count);
    fclose(stream);
    json_t *line = json_string(text);
    free(text);
    return line;
}

json_t *describe_input(const Arrays *input, size_t values) {
    json_t *lines = json_array();
    for (int i = 0; i < input->count; i++)
        for (int j = 0; j < typed_count; j++)
            if (typed[j].items == input->arrays[i].items)
                json_array_append_new(lines, describe_array(&input->arrays[i], typed[j].type,
                                                            values * typed[j].type->per_value));
    return lines;
}
