#include "base/fields.h"

#include <stdlib.h>

const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

int int_at(const json_t *object, const char *key) {
    return (int)json_integer_value(json_object_get(object, key));
}

uint64_t count_at(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

bool flag_at(const json_t *object, const char *key) { return json_is_true(json_object_get(object, key)); }

Words words_at(const json_t *object, const char *key) {
    const json_t *array = json_object_get(object, key);
    Words words = {0};
    for (size_t i = 0; i < json_array_size(array); i++)
        WORDS_ADD(&words, json_string_value(json_array_get(array, i)));
    return words;
}

json_t *json_lenient_string(const char *text) {
    json_t *string = json_string(text);
    if (string) return string;
    char *ascii = format_text("%s", text);
    for (char *c = ascii; *c; c++)
        if ((unsigned char)*c > 127) *c = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

json_t *words_to_json(const Words *words) {
    json_t *array = json_array();
    for (size_t i = 0; i < words->count; i++)
        json_array_append_new(array, json_lenient_string(words->items[i]));
    return array;
}
