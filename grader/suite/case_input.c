/* A key that is misspelt, or a number in quotes, would quietly give the suite's default: as a rule an empty
 * input, on which a buggy program passes. So each is an error of the manifest. */
#include "suite/case_input.h"

#include "suite/protocol.h"
#include "suite/suite.h"

#include <limits.h>
#include <stdarg.h>
#include <string.h>

/* The linker's bounds of the section that NOTE_INPUT_KEY fills. A suite that reads nothing has none. */
extern const InputKey __start_input_keys[] __attribute__((weak)), __stop_input_keys[] __attribute__((weak));

static json_t *current, *unread;
static const char *current_case;

static _Noreturn __attribute__((format(printf, 1, 2))) void refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", current_case);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    _Exit(SUITE_BAD_INPUT);
}

static const char *spelling(const json_t *value) { return json_dumps(value, JSON_ENCODE_ANY); }

static void require_type(const char *key, const json_t *value, bool is_number) {
    json_int_t number = json_integer_value(value);
    if (is_number && (!json_is_integer(value) || number < INT_MIN || number > INT_MAX))
        refuse(
            "in its input, \"%s\" must be a whole number that fits an int, with no quotes or point, not %s",
            key, spelling(value));
    if (!is_number && !json_is_string(value))
        refuse("in its input, \"%s\" must be a text in quotes, not %s", key, spelling(value));
}

static const json_t *read_key(const char *key, bool is_number) {
    const json_t *value = json_object_get(current, key);
    if (!value) return NULL;
    require_type(key, value, is_number);
    json_object_del(unread, key);
    return value;
}

int(case_number)(const char *name, int otherwise) {
    const json_t *value = read_key(name, true);
    return value ? (int)json_integer_value(value) : otherwise;
}

bool(case_says)(const char *name, const char *text) {
    const json_t *value = read_key(name, false);
    return value && strcmp(json_string_value(value), text) == 0;
}

void case_allows_one_of(const char *name, const char *const *texts) {
    const json_t *value = read_key(name, false);
    if (!value) return;
    json_t *allowed = json_array();
    for (; *texts; texts++) json_array_append_new(allowed, json_string(*texts));
    bool found = false;
    for (size_t i = 0; i < json_array_size(allowed); i++)
        found |= json_equal(json_array_get(allowed, i), value);
    if (!found)
        refuse("in its input, \"%s\" must be one of %s, not %s", name, spelling(allowed), spelling(value));
    json_decref(allowed);
}

void case_input_open(json_t *input, const char *where) {
    json_decref(unread);
    current = input;
    unread = json_copy(input);
    current_case = where;
}

static const InputKey *noted_key(const char *key) {
    for (const InputKey *noted = __start_input_keys; noted < __stop_input_keys; noted++)
        if (noted->name && strcmp(noted->name, key) == 0) return noted;
    return NULL;
}

static const char *noted_keys(void) {
    json_t *names = json_array();
    for (const InputKey *noted = __start_input_keys; noted < __stop_input_keys; noted++)
        if (noted->name && noted_key(noted->name) == noted)
            json_array_append_new(names, json_string(noted->name));
    return spelling(names);
}

/* A key may be read only when the answer is judged, or only inside a loop that this case leaves empty. */
void case_input_refuse_strays(void) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(unread, key, value) {
        const InputKey *noted = noted_key(key);
        if (!noted)
            refuse("its input has the key \"%s\", which the lab's suite never reads. It reads %s", key,
                   noted_keys());
        require_type(key, value, noted->is_number);
    }
}
