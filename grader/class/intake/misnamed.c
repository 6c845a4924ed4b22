#include "class/intake/misnamed.h"

#include "base/text.h"
#include "clinic/build/outline.h"
#include "clinic/system/pattern.h"

#include <stdlib.h>
#include <string.h>

static const char *const source_endings[] = {".cu", ".c", ".cpp", ".cc", ".cxx", ".cuda", NULL};
static const char *const header_endings[] = {".h",   ".cuh", ".hpp", ".hh",  ".hxx", ".inc",
                                             ".inl", ".def", ".ipp", ".tpp", NULL};

static bool has_ending(const char *name, const char *const *endings) {
    const char *own = strrchr(name, '.');
    for (; own && *endings; endings++)
        if (strcasecmp(own, *endings) == 0) return true;
    return false;
}

static bool is_plain_text(const char *name) {
    return !strchr(name, '.') || has_ending(name, (const char *const[]){".txt", NULL});
}

bool may_hold_code(const char *name) {
    return has_ending(name, source_endings) || has_ending(name, header_endings) || is_plain_text(name);
}

bool is_program_text(const char *name, const char *text) {
    if (name[0] == '.' || strcasestr(name, "diagnosis") || strcasestr(name, "readme")) return false;
    if (has_ending(name, source_endings)) return true;
    return is_plain_text(name) &&
           (strcasestr(name, ".cu.") || strcasestr(name, ".c.") ||
            pattern_find("^\\s*#\\s*include\\s*[\"<]", after_byte_order_mark(text), NULL));
}

bool is_renamed_copy(const char *name, const char *wanted) {
    const char *ending = strrchr(wanted, '.');
    if (!ending || strncasecmp(name, wanted, (size_t)(ending - wanted)) != 0) return false;
    Match match;
    return pattern_find("^( ?\\([0-9]+\\))?(\\.[^. (]+)( ?\\([0-9]+\\))?(\\.txt|\\.TXT)?$",
                        name + (ending - wanted), &match) &&
           strcasecmp(match.group[2], ending) == 0;
}

bool recalls_name(const char *name, const char *wanted) {
    char *stem = format_text("%.*s", (int)strcspn(wanted, "."), wanted);
    bool recalls = strcasestr(name, stem);
    free(stem);
    return recalls;
}

bool does_the_job_of(const char *text, const char *starter) {
    Symbols own = outline_of(text).defined, wanted = outline_of(starter).defined;
    for (size_t i = 0; i < wanted.count; i++)
        for (size_t j = 0; wanted.items[i].is_unique && j < own.count; j++)
            if (same_text(own.items[j].signature, wanted.items[i].signature)) return true;
    return false;
}
