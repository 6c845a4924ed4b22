#include "clinic/judge/authored.h"

#include "base/memory.h"
#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/pattern.h"
#include "clinic/system/trouble.h"

#define TYPE(name) (1U << JSON_##name)

/* A key has the same type wherever it stands. */
static const struct {
    const char *keys;
    unsigned types;
    const char *words;
} key_types[] = {
    {"name title measure kind at case file find replace instead_of stdin expected output", TYPE(STRING),
     "a text, in quotes"},
    {"ranks points limit line time_limit kernel_bytes operations thread_operations float_operations "
     "sharing_bytes "
     "magnification",
     TYPE(INTEGER), "a whole number, with no quotes or point"},
    {"tolerance", TYPE(INTEGER) | TYPE(REAL), "a number such as 1e-5, with no quotes"},
    {"any_order", TYPE(TRUE) | TYPE(FALSE), "true or false, with no quotes"},
    {"tuned", TYPE(OBJECT), "an object, in braces"},
};

json_t *read_authors_json(const char *path) {
    const char *text = read_plain_file(path, NULL);
    if (!text) fail("cannot read %s", path);
    json_error_t error;
    json_t *json = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    if (json) return json;
    bool is_syntax = json_error_code(&error) == json_error_invalid_syntax;
    fail("%s:%d: %s%s", path, error.line, error.text,
         is_syntax ? ". In JSON, texts and keys have double quotes, and commas stand between items but not "
                     "after the last"
                   : "");
}

const char *plain_json_error(json_t *object, const json_error_t *error) {
    Match named;
    if (!json_is_object(object)) return "it must be an object, in braces";
    if (pattern_find("left unpacked: (.*)$", error->text, &named))
        return format_text("nothing reads \"%s\" here. Check its spelling, and where it stands",
                           named.group[1]);
    if (pattern_find("^Object item not found: (.*)$", error->text, &named))
        return format_text("\"%s\" is missing", named.group[1]);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        for (size_t i = 0; i < COUNT_OF(key_types); i++)
            if (has_word(key_types[i].keys, key) && !(key_types[i].types >> json_typeof(value) & 1))
                return format_text("\"%s\" must be %s", key, key_types[i].words);
    }
    return format_text("%s", error->text);
}
